// Making programs and asking about them.
#include "dropin/opencl/program.hpp"

#include <algorithm>
#include <numeric>

#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

cl_program create_with_source(cl_context context, cl_uint count, const char** strings, const std::size_t* lengths) {
  const auto program = std::make_shared<Program>(Context::from(context));
  require(count != 0 && strings != nullptr, CL_INVALID_VALUE, "there is no source");
  std::string& text = program->source.emplace();
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr, CL_INVALID_VALUE, "one of the strings is null");
    // A length often takes in the terminator.
    text.append(strings[i], ::strnlen(strings[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : SSIZE_MAX));
  }
  return program->hand_out();
}

cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const std::size_t* lengths, const unsigned char** binaries, cl_int* statuses) {
  const auto program = std::make_shared<Program>(Context::from(context));
  require(count != 0 && lengths != nullptr && binaries != nullptr, CL_INVALID_VALUE, "there is no binary");
  check_devices(count, devices);
  for (cl_uint i = 0; i < count; ++i) {
    cl_int unwanted = 0;
    cl_int& status = statuses != nullptr ? statuses[i] : unwanted;
    require(lengths[i] != 0 && binaries[i] != nullptr, status = CL_INVALID_VALUE, "a binary is empty");
    status = CL_INVALID_BINARY;
    try {
      program->binary = read_object_file({reinterpret_cast<const char*>(binaries[i]), lengths[i]}, "the binary");
    } catch (const Error& error) {
      throw Refusal(status, error.what());
    }
    require(program->binary->units.front().language == Language::opencl, status, "the binary is of CUDA C++");
    status = CL_SUCCESS;
  }
  return program->hand_out();
}

cl_program create_with_built_in_kernels(cl_context context, cl_uint count, const cl_device_id* devices,
                                        const char* /*names*/) {
  Context::from(context);
  check_devices(count, devices);
  refuse(CL_INVALID_VALUE, "the device has no built-in kernels");
}

std::string binary_of(const Program& program) { return program.binary ? write_object_file(*program.binary) : ""; }

/// The answer is a list of pointers that the program has filled in.
void reply_with_binary(const Reply& reply, const Program& program) {
  reply.measure(sizeof(char*));
  char* room = reply.target != nullptr ? *static_cast<char**>(reply.target) : nullptr;
  if (room != nullptr) std::ranges::copy(binary_of(program), room);
}

std::string kernel_names(const Executable& executable) {
  std::string names;
  for (const Signature& signature : executable.signatures()) names += (names.empty() ? "" : ";") + signature.name;
  return names;
}

void program_info(cl_program handle, cl_program_info name, std::size_t room, void* target, std::size_t* length) {
  const auto program = Program::from(handle);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return reply.value<cl_uint>(program->references());
    case CL_PROGRAM_CONTEXT: return reply.value<cl_context>(program->context->handle());
    case CL_PROGRAM_NUM_DEVICES: return reply.value<cl_uint>(1);
    case CL_PROGRAM_DEVICES: return reply.value<cl_device_id>(the_device());
    case CL_PROGRAM_SOURCE: return reply.text(program->source.value_or(""));
    case CL_PROGRAM_IL: return reply.list<char>(program->spirv);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return reply.value<cl_bool>(CL_FALSE);
    case CL_PROGRAM_BINARY_SIZES: return reply.value<std::size_t>(binary_of(*program).size());
    case CL_PROGRAM_BINARIES: return reply_with_binary(reply, *program);
    case CL_PROGRAM_NUM_KERNELS: return reply.value<std::size_t>(program->built().signatures().size());
    case CL_PROGRAM_KERNEL_NAMES: return reply.text(kernel_names(program->built()));
    default: Reply::unknown(name);
  }
}

cl_program_binary_type binary_type(const Program& program) {
  if (!program.binary) return CL_PROGRAM_BINARY_TYPE_NONE;
  switch (program.binary->kind) {
    case ObjectFile::Kind::object: return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    case ObjectFile::Kind::library: return CL_PROGRAM_BINARY_TYPE_LIBRARY;
    case ObjectFile::Kind::executable: break;
  }
  return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

std::size_t variable_bytes(const Program& program) {
  if (!program.executable) return 0;
  const auto& all = program.executable->variables();
  return std::transform_reduce(all.begin(), all.end(), std::size_t{0}, std::plus(), std::mem_fn(&DeviceVariable::size));
}

void build_info(cl_program handle, cl_device_id device, cl_program_build_info name, std::size_t room, void* target,
                std::size_t* length) {
  const auto program = Program::from(handle);
  check_device(device);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return reply.value<cl_build_status>(program->status);
    case CL_PROGRAM_BUILD_OPTIONS: return reply.text(program->options);
    case CL_PROGRAM_BUILD_LOG: return reply.text(program->log);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: return reply.value<std::size_t>(variable_bytes(*program));
    case CL_PROGRAM_BINARY_TYPE: return reply.value<cl_program_binary_type>(binary_type(*program));
    default: Reply::unknown(name);
  }
}

}  // namespace

const detail::KernelState& Executable::kernel(const Signature& signature) {
  if (const auto known = kernels_.find(&signature); known != kernels_.end()) return known->second;
  return kernels_[&signature] = {simulation().state(), loaded_->kernel(signature), signature};
}

Executable& Program::built() const {
  require(executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
  return *executable;
}

void add_program_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateProgramWithSource, create_with_source);
  SIMGPU_ENTRY(clCreateProgramWithBinary, create_with_binary);
  SIMGPU_ENTRY(clCreateProgramWithBuiltInKernels, create_with_built_in_kernels);
  SIMGPU_ENTRY(clRetainProgram, Program::retain_entry);
  SIMGPU_ENTRY(clReleaseProgram, Program::release_entry);
  SIMGPU_ENTRY(clGetProgramInfo, program_info);
  SIMGPU_ENTRY(clGetProgramBuildInfo, build_info);
}

}  // namespace simgpu::icd
