#include "opencl/program.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "module/bundle.hpp"
#include "module/digest.hpp"
#include "module/workspace.hpp"
#include "opencl/interface.hpp"
#include "opencl/kernel.hpp"
#include "support/fail.hpp"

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

cl_int build(cl_program program, cl_device_id device, const Source& source, std::string flags) {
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
  return cl().BuildProgram(program, 1, &device, flags.c_str(), nullptr, nullptr);
}

struct Built {
  Owned<cl_program> program;
  std::string log;
};

/// `whole` is bundled.
Built compile(cl_context context, cl_device_id device, const Source& whole) {
  if (is_spirv(whole.text))
    fail(Errc::unsupported, "{} is SPIR-V, which the OpenCL backend does not take", whole.options.name);
  const std::string text = main_text(whole);
  const char* start = text.c_str();
  Owned<cl_program> program(create(cl().CreateProgramWithSource, context, 1, &start, nullptr));
  cl_int status = build(program.get(), device, whole, "-cl-kernel-arg-info");
  // With that flag, NVIDIA's compiler fails on a kernel that has no parameters.
  if (status == CL_BUILD_PROGRAM_FAILURE) status = build(program.get(), device, whole, "");
  auto log = query<std::string>(cl().GetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
  log.erase(log.find_last_not_of(" \n") + 1);
  log =
      with_source_lines(log, whole.options.name, std::ranges::count(text, '\n') - std::ranges::count(whole.text, '\n'));
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    fail(Errc::compile_failed, "cannot compile {} (CL_BUILD_PROGRAM_FAILURE):\n{}", whole.options.name, log);
  }
  check(status, "building " + whole.options.name);
  return {std::move(program), std::move(log)};
}

class Program : public backend::Program {
 public:
  Program(cl_context context, cl_device_id device, const Source& source)
      : context_(context),
        device_(device),
        whole_(std::make_shared<Source>(bundle(source))),
        built_(compile(context, device, *whole_)),
        interface_(interface_of(built_.program.get(), device, source)) {
    if (!built_.log.empty()) interface_.log = built_.log + '\n';
  }

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(built_.program.get()); }
  [[nodiscard]] const Interface& interface() const override { return interface_; }

  std::shared_ptr<backend::Kernel> kernel(const Signature& signature) override {
    return std::make_shared<Kernel>(built_.program.get(), device_, signature, whole_,
                                    [context = context_, device = device_](const Source& other) {
                                      return compile(context, device, other).program;
                                    });
  }

  std::shared_ptr<backend::Memory> variable(const DeviceVariable& variable) override {
    fail_internally("an OpenCL program has the variable " + variable.name);
  }

 private:
  cl_context context_;
  cl_device_id device_;
  std::shared_ptr<const Source> whole_;
  Built built_;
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

}  // namespace simgpu::opencl
