// The platform, and what the loader looks up by name.
#include "dropin/opencl/platform.hpp"

#include <cstdlib>
#include <string_view>

#include <simgpu/sim.hpp>
#include "dropin/opencl/reply.hpp"

simgpu::Device simgpu::dropin::open_device() { return sim::open(); }

namespace simgpu::icd {
namespace {

bool has_opened = false;

/// Runs before the destructors of the libraries that the simulator uses.
void drain_at_exit() {
  if (!simulation().is_own_process()) return;
  const Call scope("exit");
  Object::begin_exit();
  simulation().drain();
}

/// Runs after the program's static destructors, which may release objects.
__attribute__((destructor)) void finish_at_exit() {
  if (!has_opened || !simulation().is_own_process()) return;
  const Call scope("exit");
  if (simulation().device().wants_leaks()) Object::report_leaks();
}

void platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  require(platforms != nullptr ? room != 0 : count != nullptr, CL_INVALID_VALUE, "there is no room for the answer");
  if (platforms != nullptr) *platforms = the_platform();
  if (count != nullptr) *count = 1;
}

void platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room, void* target,
                   std::size_t* length) {
  if (platform != nullptr) check_platform(platform);
  const Reply reply{room, target, length};
  reply.give(name == CL_PLATFORM_ICD_SUFFIX_KHR ? sim::text_answer(vendor_name) : sim::platform_answer(name), name);
}

/// The loader's first call. If the simulator cannot open, which it then reports, there is no platform.
cl_int CL_API_CALL open_platform(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (dropin::Simulation::get() == nullptr) {
    if (count != nullptr) *count = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
  }
  static const bool is_registered = std::atexit(drain_at_exit) == 0 && std::at_quick_exit(drain_at_exit) == 0;
  has_opened = is_registered;
  return dispatch_table()->clGetPlatformIDs(room, platforms, count);
}

void* CL_API_CALL function_named(const char* name) {
  const std::string_view wanted = name != nullptr ? name : "";
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(open_platform);
  const cl_icd_dispatch& table = *dispatch_table();
  if (wanted == "clCreateCommandQueueWithPropertiesKHR")
    return reinterpret_cast<void*>(table.clCreateCommandQueueWithProperties);
  if (wanted == "clCreateProgramWithILKHR") return reinterpret_cast<void*>(table.clCreateProgramWithIL);
  if (wanted == "clGetKernelSubGroupInfoKHR") return reinterpret_cast<void*>(table.clGetKernelSubGroupInfo);
  return wanted == "clGetPlatformInfo" ? reinterpret_cast<void*>(table.clGetPlatformInfo) : nullptr;
}

}  // namespace

cl_platform_id the_platform() {
  static Cell cell;
  return reinterpret_cast<cl_platform_id>(&cell);
}

void check_platform(cl_platform_id platform) {
  require(platform == the_platform(), CL_INVALID_PLATFORM, "the platform is not the simulator's");
}

void add_platform_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clGetPlatformIDs, platform_ids);
  SIMGPU_ENTRY(clGetPlatformInfo, platform_info);
  SIMGPU_ENTRY(clUnloadPlatformCompiler, check_platform);
  table.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
  table.clGetExtensionFunctionAddress = function_named;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    return platform == the_platform() ? function_named(name) : nullptr;
  };
}

}  // namespace simgpu::icd

extern "C" {

SIMGPU_API void* CL_API_CALL clGetExtensionFunctionAddress(const char* func_name) {
  return simgpu::icd::function_named(func_name);
}

SIMGPU_API cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id* platforms,
                                                     cl_uint* num_platforms) {
  return simgpu::icd::open_platform(num_entries, platforms, num_platforms);
}
}
