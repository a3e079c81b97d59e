#include "opencl/loader.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"

namespace simgpu::opencl {
namespace {

struct Meaning {
  cl_int status;
  std::string_view name;
  Errc code = Errc::driver_failed;
  std::string_view remedy = "see the OpenCL specification of that call";
};

constexpr std::string_view free_memory = "free some buffers, or stop another program that uses the device";
constexpr std::string_view crashed =
    "a kernel may have crashed, or the device lacks the resources; run it with SIMGPU_BACKEND=sim to find a defect's "
    "line";
constexpr std::string_view smaller_group = "the kernel cannot have this group on this device; use a smaller one";
constexpr std::string_view match_argument = "pass the type that the kernel declares";

#define NAMED(status) status, #status
constexpr std::array meanings{
    Meaning{NAMED(CL_DEVICE_NOT_AVAILABLE), Errc::unavailable, "another process may hold the device"},
    Meaning{NAMED(CL_COMPILER_NOT_AVAILABLE), Errc::unavailable, "install the driver's compiler"},
    Meaning{NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), Errc::out_of_memory, free_memory},
    Meaning{NAMED(CL_OUT_OF_HOST_MEMORY), Errc::out_of_memory, free_memory},
    Meaning{NAMED(CL_INVALID_BUFFER_SIZE), Errc::out_of_memory, "use smaller buffers"},
    Meaning{NAMED(CL_OUT_OF_RESOURCES), Errc::device_lost, crashed},
    Meaning{NAMED(CL_INVALID_COMMAND_QUEUE), Errc::device_lost, crashed},
    Meaning{NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), Errc::device_lost, crashed},
    Meaning{-9999, "NVIDIA's error -9999", Errc::device_lost, crashed},
    Meaning{NAMED(CL_PROFILING_INFO_NOT_AVAILABLE), Errc::unsupported, "make the queue with CL_QUEUE_PROFILING_ENABLE"},
    Meaning{NAMED(CL_INVALID_WORK_GROUP_SIZE), Errc::invalid_launch, smaller_group},
    Meaning{NAMED(CL_INVALID_WORK_ITEM_SIZE), Errc::invalid_launch, smaller_group},
    Meaning{NAMED(CL_INVALID_GLOBAL_WORK_SIZE), Errc::invalid_launch, "split the launch"},
    Meaning{NAMED(CL_INVALID_GLOBAL_OFFSET), Errc::invalid_launch, "use a smaller offset"},
    Meaning{NAMED(CL_INVALID_ARG_SIZE), Errc::invalid_argument, match_argument},
    Meaning{NAMED(CL_INVALID_ARG_VALUE), Errc::invalid_argument, match_argument},
    Meaning{NAMED(CL_INVALID_SAMPLER), Errc::invalid_argument, match_argument},
    Meaning{NAMED(CL_INVALID_MEM_OBJECT), Errc::invalid_argument, "pass a buffer that is alive"},
    Meaning{NAMED(CL_INVALID_BUILD_OPTIONS), Errc::unsupported, "check the standard and the include paths"},
    Meaning{NAMED(CL_BUILD_PROGRAM_FAILURE), Errc::compile_failed, "see the log"},
    Meaning{NAMED(CL_DEVICE_NOT_FOUND)},
    Meaning{NAMED(CL_MEM_COPY_OVERLAP)},
    Meaning{NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET)},
    Meaning{NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)},
    Meaning{NAMED(CL_INVALID_VALUE)},
    Meaning{NAMED(CL_INVALID_PLATFORM)},
    Meaning{NAMED(CL_INVALID_DEVICE)},
    Meaning{NAMED(CL_INVALID_CONTEXT)},
    Meaning{NAMED(CL_INVALID_QUEUE_PROPERTIES)},
    Meaning{NAMED(CL_INVALID_BINARY)},
    Meaning{NAMED(CL_INVALID_PROGRAM)},
    Meaning{NAMED(CL_INVALID_PROGRAM_EXECUTABLE)},
    Meaning{NAMED(CL_INVALID_KERNEL_NAME)},
    Meaning{NAMED(CL_INVALID_KERNEL_DEFINITION)},
    Meaning{NAMED(CL_INVALID_KERNEL)},
    Meaning{NAMED(CL_INVALID_ARG_INDEX)},
    Meaning{NAMED(CL_INVALID_KERNEL_ARGS)},
    Meaning{NAMED(CL_INVALID_WORK_DIMENSION)},
    Meaning{NAMED(CL_INVALID_EVENT_WAIT_LIST)},
    Meaning{NAMED(CL_INVALID_EVENT)},
    Meaning{NAMED(CL_INVALID_OPERATION)},
    Meaning{NAMED(CL_INVALID_PROPERTY)},
};
#undef NAMED

}  // namespace

// Never destroyed, since a handle in a static variable may be destroyed at any point of the exit.
const Loader& cl() {
  static const Loader& instance = *new Loader;
  return instance;
}

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  const auto known = std::ranges::find(meanings, status, &Meaning::status);
  const std::string number = fmt::format("OpenCL error {}", status);
  const Meaning meaning = known != meanings.end() ? *known : Meaning{status, number};
  fail(meaning.code, "{} failed with {}; {}", action, meaning.name, meaning.remedy);
}

}  // namespace simgpu::opencl
