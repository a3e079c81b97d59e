#pragma once

#include <array>
#include <string>

namespace simgpu {

/// The name of one of OpenCL 1.2's error codes, or the number of any other.
inline std::string opencl_error_name(int code) {
  constexpr std::array from_minus_1{"DEVICE_NOT_FOUND",
                                    "DEVICE_NOT_AVAILABLE",
                                    "COMPILER_NOT_AVAILABLE",
                                    "MEM_OBJECT_ALLOCATION_FAILURE",
                                    "OUT_OF_RESOURCES",
                                    "OUT_OF_HOST_MEMORY",
                                    "PROFILING_INFO_NOT_AVAILABLE",
                                    "MEM_COPY_OVERLAP",
                                    "IMAGE_FORMAT_MISMATCH",
                                    "IMAGE_FORMAT_NOT_SUPPORTED",
                                    "BUILD_PROGRAM_FAILURE",
                                    "MAP_FAILURE",
                                    "MISALIGNED_SUB_BUFFER_OFFSET",
                                    "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
                                    "COMPILE_PROGRAM_FAILURE",
                                    "LINKER_NOT_AVAILABLE",
                                    "LINK_PROGRAM_FAILURE",
                                    "DEVICE_PARTITION_FAILED",
                                    "KERNEL_ARG_INFO_NOT_AVAILABLE"};
  constexpr std::array from_minus_30{"VALUE",
                                     "DEVICE_TYPE",
                                     "PLATFORM",
                                     "DEVICE",
                                     "CONTEXT",
                                     "QUEUE_PROPERTIES",
                                     "COMMAND_QUEUE",
                                     "HOST_PTR",
                                     "MEM_OBJECT",
                                     "IMAGE_FORMAT_DESCRIPTOR",
                                     "IMAGE_SIZE",
                                     "SAMPLER",
                                     "BINARY",
                                     "BUILD_OPTIONS",
                                     "PROGRAM",
                                     "PROGRAM_EXECUTABLE",
                                     "KERNEL_NAME",
                                     "KERNEL_DEFINITION",
                                     "KERNEL",
                                     "ARG_INDEX",
                                     "ARG_VALUE",
                                     "ARG_SIZE",
                                     "KERNEL_ARGS",
                                     "WORK_DIMENSION",
                                     "WORK_GROUP_SIZE",
                                     "WORK_ITEM_SIZE",
                                     "GLOBAL_OFFSET",
                                     "EVENT_WAIT_LIST",
                                     "EVENT",
                                     "OPERATION",
                                     "GL_OBJECT",
                                     "BUFFER_SIZE",
                                     "MIP_LEVEL",
                                     "GLOBAL_WORK_SIZE",
                                     "PROPERTY",
                                     "IMAGE_DESCRIPTOR",
                                     "COMPILER_OPTIONS",
                                     "LINKER_OPTIONS",
                                     "DEVICE_PARTITION_COUNT"};
  if (code <= -1 && code > -1 - std::ssize(from_minus_1)) return std::string("CL_") + from_minus_1.at(-1 - code);
  if (code <= -30 && code > -30 - std::ssize(from_minus_30))
    return std::string("CL_INVALID_") + from_minus_30.at(-30 - code);
  return "OpenCL error " + std::to_string(code);
}

}  // namespace simgpu
