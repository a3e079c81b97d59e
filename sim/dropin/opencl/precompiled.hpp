#include <CL/cl_icd.h>
#include <fmt/format.h>
#include <simgpu/simgpu.hpp>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <unordered_map>
