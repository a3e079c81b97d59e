#include <fmt/format.h>
#include <simgpu/simgpu.hpp>

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>
