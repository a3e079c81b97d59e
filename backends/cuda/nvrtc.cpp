#include "cuda/nvrtc.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "core/shared_library.hpp"
#include "module/bundle.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"

namespace simgpu::cuda {
namespace {

namespace fs = std::filesystem;

using Handle = struct NvrtcProgram*;
using Strings = const char* const*;
template <class... Args>
using Function = LibraryFunction<int(Args...)>;

fs::path toolkit() { return environment("CUDA_PATH").value_or(environment("CUDA_HOME").value_or("/usr/local/cuda")); }

struct Nvrtc {
  SharedLibrary library{"NVRTC",
                        "SIMGPU_NVRTC",
                        {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so", toolkit() / "lib64/libnvrtc.so"},
                        "install the CUDA Toolkit"};

  LibraryFunction<const char*(int)> error_name{library, "nvrtcGetErrorString"};
  Function<int*> architecture_count{library, "nvrtcGetNumSupportedArchs"};
  Function<int*> architectures{library, "nvrtcGetSupportedArchs"};
  Function<Handle*, const char*, const char*, int, Strings, Strings> create{library, "nvrtcCreateProgram"};
  Function<Handle*> destroy{library, "nvrtcDestroyProgram"};
  Function<Handle, const char*> add_expression{library, "nvrtcAddNameExpression"};
  Function<Handle, int, Strings> compile{library, "nvrtcCompileProgram"};
  Function<Handle, const char*, const char**> symbol{library, "nvrtcGetLoweredName"};
  Function<Handle, std::size_t*> log_size{library, "nvrtcGetProgramLogSize"};
  Function<Handle, char*> log{library, "nvrtcGetProgramLog"};
  Function<Handle, std::size_t*> ptx_size{library, "nvrtcGetPTXSize"};
  Function<Handle, char*> ptx{library, "nvrtcGetPTX"};
  Function<Handle, std::size_t*> binary_size{library, "nvrtcGetCUBINSize"};
  Function<Handle, char*> binary{library, "nvrtcGetCUBIN"};
};

const Nvrtc& nvrtc() {
  static const Nvrtc& instance = *new Nvrtc;
  return instance;
}

template <class... Args, class... Given>
void call(const Function<Args...>& function, Given... arguments) {
  const int status = function(arguments...);
  if (status != 0) {
    fail(Errc::unavailable, "{} failed with {}; check the CUDA Toolkit's installation", function.name(),
         nvrtc().error_name(status));
  }
}

std::string fetch(Handle program, const Function<Handle, std::size_t*>& size_of, const Function<Handle, char*>& get) {
  std::size_t size = 0;
  call(size_of, program, &size);
  std::string bytes(size, '\0');
  if (size != 0) call(get, program, bytes.data());
  return bytes;
}

std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers(strings.size());
  std::ranges::transform(strings, pointers.begin(), &std::string::c_str);
  return pointers;
}

/// Machine code suits only one generation, so any other gets PTX of the latest architecture that NVRTC has for it.
std::string target_for(const std::string& wanted, unsigned gpu) {
  int count = 0;
  call(nvrtc().architecture_count, &count);
  std::vector<int> known(count);
  call(nvrtc().architectures, known.data());
  const int number = static_cast<int>(architecture_number(wanted));
  const auto after = std::ranges::upper_bound(known, number);
  if (after == known.begin())
    fail(Errc::unavailable, "this NVRTC is too new for {}; install an older CUDA Toolkit", wanted);
  return after[-1] == number && static_cast<unsigned>(number) == gpu ? wanted : fmt::format("compute_{}", after[-1]);
}

std::vector<std::string> flags_for(const Source& source, unsigned gpu) {
  const BuildOptions& options = source.options;
  std::vector<std::string> flags{"--gpu-architecture=" + target_for(options.architecture, gpu),
                                 "--std=" + options.standard, "--generate-line-info",
                                 options.contract ? "--fmad=true" : "--fmad=false"};
  if (options.fast_math) flags.insert(flags.begin(), "--use_fast_math");
  for (const auto& [name, value] : options.defines) flags.push_back(fmt::format("-D{}={}", name, value));
  for (const fs::path& folder : options.include_paths) flags.push_back("-I" + folder.string());
  for (const fs::path& root : {fs::path(nvrtc().library.path()).parent_path().parent_path(), toolkit()}) {
    for (const char* folder : {"include", "include/cccl"}) flags.push_back("-I" + (root / folder).string());
  }
  return flags;
}

std::shared_ptr<NvrtcProgram> create_program(const Source& source) {
  std::vector<std::string> names;
  std::vector<std::string> texts;
  for (const auto& [name, text] : headers_of(source)) {
    names.push_back(name);
    texts.push_back(text);
  }
  Handle program = nullptr;
  call(nvrtc().create, &program, with_file_name(source.options.name, source.text).c_str(), "simgpu_program.cu",
       static_cast<int>(names.size()), c_strings(texts).data(), c_strings(names).data());
  return {program, [](Handle handle) { nvrtc().destroy.attempt(&handle); }};
}

}  // namespace

NvrtcOutput run_nvrtc(const Source& source, std::span<const std::string> expressions, unsigned gpu) {
  const Source whole = bundle(source);
  const auto program = create_program(whole);
  for (const std::string& expression : expressions) call(nvrtc().add_expression, program.get(), expression.c_str());
  const std::vector<std::string> flags = flags_for(whole, gpu);
  const int status = nvrtc().compile(program.get(), static_cast<int>(flags.size()), c_strings(flags).data());

  NvrtcOutput output;
  output.log = fetch(program.get(), nvrtc().log_size, nvrtc().log).c_str();
  if (status != 0) {
    const std::string_view up_to_error = std::string_view(output.log).substr(0, output.log.find("error"));
    if (up_to_error.substr(up_to_error.rfind('\n') + 1).starts_with("__nv_name_map")) {
      fail(Errc::not_found, "a name is no single kernel of {}; a template needs its arguments:\n{}",
           source.options.name, output.log);
    }
    fail(Errc::compile_failed, "cannot compile {} ({}):\n{}", source.options.name, nvrtc().error_name(status),
         output.log);
  }
  output.ptx = fetch(program.get(), nvrtc().ptx_size, nvrtc().ptx);
  output.image = fetch(program.get(), nvrtc().binary_size, nvrtc().binary);
  if (output.image.empty()) output.image = output.ptx;
  for (const std::string& expression : expressions) {
    const char* symbol = nullptr;
    call(nvrtc().symbol, program.get(), expression.c_str(), &symbol);
    output.symbols.emplace_back(symbol);
  }
  return output;
}

}  // namespace simgpu::cuda
