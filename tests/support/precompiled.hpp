// Precompiled for the tests.

#include <fmt/format.h>
#include <boost/test/unit_test.hpp>
#include <simgpu/sim.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>
#include <span>
