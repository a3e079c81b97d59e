#include "opencl/loader.hpp"

#include <algorithm>
#include <array>

#include "core/opencl_codes.hpp"
#include "support/fail.hpp"

namespace simgpu::opencl {
namespace {

struct Meaning {
  cl_int status;
  Errc code = Errc::driver_failed;
  std::string_view remedy = "see the OpenCL specification of that call";
};

constexpr std::string_view free_memory = "free some buffers, or stop another program that uses the device";
constexpr std::string_view crashed =
    "a kernel may have crashed, or the device lacks the resources; run it with SIMGPU_BACKEND=sim to find a defect's "
    "line";
constexpr std::string_view smaller_group = "the kernel cannot have this group on this device; use a smaller one";
constexpr std::string_view match_argument = "pass the type that the kernel declares";

constexpr std::array meanings{
    Meaning{CL_DEVICE_NOT_AVAILABLE, Errc::unavailable, "another process may hold the device"},
    Meaning{CL_COMPILER_NOT_AVAILABLE, Errc::unavailable, "install the driver's compiler"},
    Meaning{CL_MEM_OBJECT_ALLOCATION_FAILURE, Errc::out_of_memory, free_memory},
    Meaning{CL_OUT_OF_HOST_MEMORY, Errc::out_of_memory, free_memory},
    Meaning{CL_INVALID_BUFFER_SIZE, Errc::out_of_memory, "use smaller buffers"},
    Meaning{CL_OUT_OF_RESOURCES, Errc::device_lost, crashed},
    Meaning{CL_INVALID_COMMAND_QUEUE, Errc::device_lost, crashed},
    Meaning{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, Errc::device_lost, crashed},
    Meaning{-9999, Errc::device_lost, crashed},  // NVIDIA's own
    Meaning{CL_PROFILING_INFO_NOT_AVAILABLE, Errc::unsupported, "make the queue with CL_QUEUE_PROFILING_ENABLE"},
    Meaning{CL_INVALID_WORK_GROUP_SIZE, Errc::invalid_launch, smaller_group},
    Meaning{CL_INVALID_WORK_ITEM_SIZE, Errc::invalid_launch, smaller_group},
    Meaning{CL_INVALID_GLOBAL_WORK_SIZE, Errc::invalid_launch, "split the launch"},
    Meaning{CL_INVALID_GLOBAL_OFFSET, Errc::invalid_launch, "use a smaller offset"},
    Meaning{CL_INVALID_ARG_SIZE, Errc::invalid_argument, match_argument},
    Meaning{CL_INVALID_ARG_VALUE, Errc::invalid_argument, match_argument},
    Meaning{CL_INVALID_SAMPLER, Errc::invalid_argument, match_argument},
    Meaning{CL_INVALID_MEM_OBJECT, Errc::invalid_argument, "pass a buffer that is alive"},
    Meaning{CL_INVALID_BUILD_OPTIONS, Errc::unsupported, "check the standard and the include paths"},
    Meaning{CL_BUILD_PROGRAM_FAILURE, Errc::compile_failed, "see the log"},
};

}  // namespace

// Never destroyed, since a handle in a static variable may be destroyed at any point of the exit.
const Loader& cl() {
  static const Loader& instance = *new Loader;
  return instance;
}

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  const auto known = std::ranges::find(meanings, status, &Meaning::status);
  const Meaning meaning = known != meanings.end() ? *known : Meaning{status};
  fail(meaning.code, "{} failed with {}; {}", action, opencl_error_name(status), meaning.remedy);
}

}  // namespace simgpu::opencl
