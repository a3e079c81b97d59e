// The public calls that make and load modules.
#include <algorithm>

#include "compiler/compiler.hpp"
#include "core/state.hpp"
#include "module/bundle.hpp"
#include "module/module_file.hpp"
#include "module/ptx_abi.hpp"
#include "support/limits.hpp"

namespace simgpu {
namespace {

/// The oldest that runs all of simgpu's CUDA headers. PTX also runs on every later one.
constexpr const char* default_architecture = "sm_80";

bool changes_the_code(const BuildOptions& options) {
  return !options.defines.empty() || !options.include_paths.empty() || !options.headers.empty() ||
         !options.standard.empty() || options.fast_math || !options.contract || !options.architecture.empty();
}

}  // namespace

CompiledModule compile_module(const std::filesystem::path& file, const BuildOptions& options) {
  Source source = make_source(file, read_users_file(file), options);
  if (is_ptx(source.text) || is_spirv(source.text))
    fail(Errc::invalid_argument, "{} is compiled already; load it as it is", file.string());
  if (options.architecture.empty()) source.options.architecture = default_architecture;
  const Module module = compiler::compile(source);
  Source whole = bundle(source);
  whole.precompiled = std::make_shared<Precompiled>(
      Precompiled{module.interface, compiler::make_ptx(module, source.options.architecture)});

  CompiledModule compiled{write_module_file(whole), {source.file}, module.interface.log};
  for (const auto& [symbol, cause] : refused_kernels(whole.precompiled->ptx)) {
    compiled.log += fmt::format("warning: kernel {} cannot run: {}\n", symbol, cause);
  }
  for (const Dependency& header : module.dependencies) {
    if (!header.digest.empty()) compiled.inputs.emplace_back(header.path);
  }
  return compiled;
}

Program Program::from_file(const Device& device, const std::filesystem::path& file, const BuildOptions& options) {
  std::string bytes = read_users_file(file);
  if (!is_module_file(bytes) && file.extension() != ".sgm") {
    return build_program(device, make_source(file, std::move(bytes), options));
  }
  if (changes_the_code(options)) {
    fail(Errc::invalid_argument, "{} is a module, whose options are fixed; give them to `simgpu compile`",
         file.string());
  }
  Source source = read_module_file(bytes, file.string());
  const auto is_absent = [&](const std::string& name) {
    return find_kernel(source.precompiled->interface, name) == nullptr;
  };
  if (std::ranges::any_of(options.kernels, is_absent)) {
    for (const std::string& each : options.kernels) check_name_expression(each);
    source.options.kernels.insert(source.options.kernels.end(), options.kernels.begin(), options.kernels.end());
    source.precompiled = nullptr;
  }
  return build_program(device, std::move(source));
}

Program Program::from_module(const Device& device, std::string_view bytes) {
  return build_program(device, read_module_file(bytes, "the module"));
}

}  // namespace simgpu
