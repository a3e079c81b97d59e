// Setting a kernel's arguments.
#include "dropin/opencl/kernel.hpp"
#include "dropin/opencl/sampler.hpp"
#include "host/stack_trace.hpp"

namespace simgpu::icd {
namespace {

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// What one parameter of a kernel is given.
class Given {
 public:
  Given(const Kernel& kernel, cl_uint index, std::size_t size, const void* value)
      : kernel_(kernel), parameter_(kernel.parameter(index)), index_(index), size_(size), value_(value) {}

  [[nodiscard]] Kernel::Argument argument() const {
    switch (parameter_.kind) {
      case Parameter::Kind::local_pointer: return local_memory();
      case Parameter::Kind::value: return value();
      case Parameter::Kind::sampler: return sampler();
      case Parameter::Kind::image: return image();
      default: return buffer();
    }
  }

  [[nodiscard]] Kernel::Argument address() const {
    expect(parameter_.kind == Parameter::Kind::global_pointer || parameter_.kind == Parameter::Kind::constant_pointer,
           CL_INVALID_ARG_VALUE, "is no pointer to global or constant memory");
    return {true, value_ != nullptr ? bytes_of(value_) : ""};
  }

 private:
  [[nodiscard]] std::string name() const {
    return fmt::format("argument {} of kernel {} (`{} {}`)", index_, kernel_.signature.name, parameter_.opencl_type,
                       parameter_.name);
  }

  void expect(bool holds, cl_int code, std::string_view cause) const {
    if (!holds) refuse(code, "{} {}", name(), cause);
  }

  template <class Handle>
  [[nodiscard]] Handle handle() const {
    expect(size_ == sizeof(Handle), CL_INVALID_ARG_SIZE, "takes a handle, such as a cl_mem");
    Handle given = nullptr;
    if (value_ != nullptr) std::memcpy(static_cast<void*>(&given), value_, size_);
    return given;
  }

  [[nodiscard]] Kernel::Argument local_memory() const {
    expect(value_ == nullptr, CL_INVALID_ARG_VALUE, "is local memory, which takes a size and no value");
    expect(size_ != 0, CL_INVALID_ARG_SIZE, "is local memory of size 0");
    return {.is_set = true, .local_bytes = size_};
  }

  [[nodiscard]] Kernel::Argument value() const {
    expect(value_ != nullptr, CL_INVALID_ARG_VALUE, "needs a value");
    if (size_ != parameter_.type.size)
      expect(false, CL_INVALID_ARG_SIZE, fmt::format("has {} bytes, and was given {}", parameter_.type.size, size_));
    return {true, {static_cast<const char*>(value_), size_}};
  }

  [[nodiscard]] Kernel::Argument sampler() const {
    auto* given = handle<cl_sampler>();
    expect(value_ != nullptr, CL_INVALID_ARG_VALUE, "needs a sampler");
    return {true, bytes_of(Sampler::from(given)->flags())};
  }

  [[nodiscard]] std::shared_ptr<Buffer> memory_object() const {
    auto object = Buffer::from(handle<cl_mem>());
    expect(object->context == kernel_.program->context, CL_INVALID_MEM_OBJECT, "is of another context");
    return object;
  }

  [[nodiscard]] Kernel::Argument buffer() const {
    if (handle<cl_mem>() == nullptr) return {true};
    const auto given = memory_object();
    expect(!given->image, CL_INVALID_MEM_OBJECT, "takes a buffer, and was given an image");
    return {.is_set = true, .buffer = given, .buffer_id = given->id};
  }

  [[nodiscard]] Kernel::Argument image() const {
    expect(value_ != nullptr || size_ != sizeof(cl_mem), CL_INVALID_ARG_VALUE, "needs an image");
    const auto given = memory_object();
    const ImageShape& shape = given->shape();
    if (shape.type_name() != parameter_.type.name)
      expect(false, CL_INVALID_MEM_OBJECT, fmt::format("was given an {}", shape.type_name()));
    const cl_mem_flags forbidding = given->flags & ((parameter_.opencl_access != "read_only" ? CL_MEM_READ_ONLY : 0) |
                                                    (parameter_.opencl_access != "write_only" ? CL_MEM_WRITE_ONLY : 0));
    // Few drivers refuse this, so programs that have it do not look at the code.
    if (forbidding != 0) {
      Finding finding{
          .kind = Finding::Kind::access_flags,
          .message = fmt::format("{} is {}, and was given {}, which is {}", name(), parameter_.opencl_access,
                                 given->description(), to_string(static_cast<MemoryFlags>(forbidding))),
          .subject = name()};
      sim::StackTrace::here().place(finding);
      simulation().report(finding);
      throw Refusal(CL_INVALID_ARG_VALUE, finding.message);
    }
    return {.is_set = true, .value = bytes_of(shape.argument()), .buffer = given, .buffer_id = given->id};
  }

  const Kernel& kernel_;
  const Parameter& parameter_;
  cl_uint index_;
  std::size_t size_;
  const void* value_;
};

void set_argument(cl_kernel handle, cl_uint index, std::size_t size, const void* value) {
  const auto kernel = Kernel::from(handle);
  Kernel::Argument argument = Given(*kernel, index, size, value).argument();
  kernel->arguments[index] = std::move(argument);
}

void set_svm_argument(cl_kernel handle, cl_uint index, const void* pointer) {
  const auto kernel = Kernel::from(handle);
  Kernel::Argument argument = Given(*kernel, index, sizeof pointer, pointer).address();
  kernel->arguments[index] = std::move(argument);
}

/// A kernel here reaches all shared virtual memory, whether it is listed or not.
void set_execution_info(cl_kernel handle, cl_kernel_exec_info name, std::size_t size, const void* value) {
  Kernel::from(handle);
  require(value != nullptr || (size == 0 && name == CL_KERNEL_EXEC_INFO_SVM_PTRS), CL_INVALID_VALUE,
          "the value is null");
  if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
    return require(size % sizeof(void*) == 0, CL_INVALID_VALUE, "the size is no list's of pointers");
  require(name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof(cl_bool), CL_INVALID_VALUE,
          "the name is unknown, or its value has another size");
  require(*static_cast<const cl_bool*>(value) == CL_FALSE, CL_INVALID_OPERATION,
          "kernels cannot use the host's own memory");
}

}  // namespace

void add_argument_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clSetKernelArg, set_argument);
  SIMGPU_ENTRY(clSetKernelArgSVMPointer, set_svm_argument);
  SIMGPU_ENTRY(clSetKernelExecInfo, set_execution_info);
}

}  // namespace simgpu::icd
