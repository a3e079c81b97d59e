#include "opencl/program.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/fail.hpp"
#include "module/bundle.hpp"
#include "module/digest.hpp"
#include "module/workspace.hpp"
#include "opencl/interface.hpp"
#include "opencl/queue.hpp"

namespace simgpu::opencl {
namespace {

/// Drivers split their options in different ways, so the macros go in the text.
std::string main_text(const Source& source) {
  std::string text = source.options.contract ? "" : "#pragma OPENCL FP_CONTRACT OFF\n";
  for (const auto& [name, value] : source.options.defines) text += fmt::format("#define {} {}\n", name, value);
  // A driver's cache may look at this text alone.
  for (const auto& [name, header] : headers_of(source)) text += fmt::format("// {}\n", digest(header));
  return text + with_file_name(source.options.name, source.text);
}

/// NVIDIA's log ignores `#line`, and so counts the lines that were `added` before the source.
std::string with_source_lines(std::string log, const std::string& name, std::ptrdiff_t added) {
  constexpr std::string_view unnamed = "<kernel>:";
  for (std::size_t at = log.find(unnamed); at != std::string::npos; at = log.find(unnamed, at + 1)) {
    std::ptrdiff_t line = 0;
    const char* end = std::from_chars(&log[at + unnamed.size()], &log[log.size()], line).ptr;
    if (line > added) log.replace(at, end - &log[at], fmt::format("{}:{}", name, line - added));
  }
  return log;
}

class Program : public backend::Program {
 public:
  Program(cl_context context, cl_device_id device, const Source& source) : device_(device) {
    const Source whole = bundle(source);
    const std::string text = main_text(whole);
    const char* start = text.c_str();
    program_.reset(create(cl().CreateProgramWithSource, context, 1, &start, nullptr));
    cl_int status = build(whole, "-cl-kernel-arg-info");
    // With that flag, NVIDIA's compiler fails on a kernel that has no parameters.
    if (status == CL_BUILD_PROGRAM_FAILURE) status = build(whole, "");
    auto log = query<std::string>(cl().GetProgramBuildInfo, program_.get(), device_, CL_PROGRAM_BUILD_LOG);
    log.erase(log.find_last_not_of(" \n") + 1);
    log = with_source_lines(log, source.options.name,
                            std::ranges::count(text, '\n') - std::ranges::count(whole.text, '\n'));
    if (status == CL_BUILD_PROGRAM_FAILURE) {
      fail(Errc::compile_failed, "cannot compile {} (CL_BUILD_PROGRAM_FAILURE):\n{}", source.options.name, log);
    }
    check(status, "building " + source.options.name);
    interface_ = interface_of(program_.get(), device_, source);
    if (!log.empty()) interface_.log = log + '\n';
  }

  [[nodiscard]] const Interface& interface() const override { return interface_; }

  std::shared_ptr<backend::Kernel> kernel(const Signature& signature) override {
    return std::make_shared<Kernel>(program_.get(), device_, signature.symbol);
  }

  std::shared_ptr<backend::Memory> variable(const DeviceVariable& variable) override {
    fail_internally("an OpenCL program has the variable " + variable.name);
  }

 private:
  cl_int build(const Source& source, std::string flags) {
    flags += " -cl-std=" + source.options.standard;
    if (source.options.fast_math) flags += " -cl-fast-relaxed-math";
    const auto headers = headers_of(source);
    std::optional<Workspace> workspace;
    if (!headers.empty()) {
      const Workspace& folder = workspace.emplace();
      for (const auto& [name, text] : headers) folder.write(name, text);
      flags += " -I " + folder.path("");
    }
    // Only a header that a macro names, or a system one, needs these. No way of quoting suits every driver.
    for (const auto& folder : source.options.include_paths) {
      if (folder.string().find_first_of(" \t\n\"'\\") == std::string::npos) flags += " -I " + folder.string();
    }
    return cl().BuildProgram(program_.get(), 1, &device_, flags.c_str(), nullptr, nullptr);
  }

  cl_device_id device_;
  Owned<cl_program> program_;
  Interface interface_;
};

}  // namespace

std::shared_ptr<backend::Program> build_program(cl_context context, cl_device_id device, const Source& source) {
  if (source.language == Language::cuda) {
    fail(Errc::unsupported, "the OpenCL backend cannot run CUDA C++ ({}); open the device \"cuda\" or \"sim\"",
         source.options.name);
  }
  return std::make_shared<Program>(context, device, source);
}

Kernel::Kernel(cl_program program, cl_device_id device, const std::string& name)
    : name_(name),
      kernel_(create(cl().CreateKernel, program, name.c_str())),
      static_local_bytes_(
          query<cl_ulong>(cl().GetKernelWorkGroupInfo, kernel_.get(), device, CL_KERNEL_LOCAL_MEM_SIZE)),
      safe_group_size_(
          query<std::size_t>(cl().GetKernelWorkGroupInfo, kernel_.get(), device, CL_KERNEL_WORK_GROUP_SIZE)) {}

cl_int Kernel::set_argument(cl_uint index, const backend::Argument& argument) const {
  if (argument.local_bytes != 0) return cl().SetKernelArg(kernel_.get(), index, argument.local_bytes, nullptr);
  if (!argument.value.empty())
    return cl().SetKernelArg(kernel_.get(), index, argument.value.size(), argument.value.data());
  const std::uintptr_t memory = argument.memory != nullptr ? (*argument.memory)->native() : 0;
  return cl().SetKernelArg(kernel_.get(), index, sizeof memory, &memory);
}

void Kernel::launch(const backend::Launch& launch, cl_command_queue queue) {
  const backend::Geometry& shape = launch.geometry;
  std::array<std::size_t, 3> global{};
  for (std::size_t axis = 0; axis < 3; ++axis) global[axis] = shape.groups[axis] * shape.group_size[axis];
  const bool has_offset = shape.offset != std::array<std::size_t, 3>{};
  const std::scoped_lock lock(mutex_);
  for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
    const cl_int status = set_argument(index, launch.arguments[index]);
    if (status != CL_SUCCESS) check(status, fmt::format("setting argument {} of kernel {}", index, name_));
  }
  const cl_int status =
      cl().EnqueueNDRangeKernel(queue, kernel_.get(), shape.dimensions, has_offset ? shape.offset.data() : nullptr,
                                global.data(), shape.group_size.data(), 0, nullptr, nullptr);
  if (status != CL_SUCCESS) check(status, "launching kernel " + name_);
}

}  // namespace simgpu::opencl
