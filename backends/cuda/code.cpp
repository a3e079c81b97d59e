#include "cuda/code.hpp"

#include <algorithm>

#include "compiler/compiler.hpp"
#include "cuda/nvrtc.hpp"
#include "ptx/interface.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace simgpu::cuda {
namespace {

Code with_clang(const Module& module, const Source& source) {
  return {module.interface, compiler::make_ptx(module, source.options.architecture)};
}

/// Clang has given the signatures. Naming each kernel and variable makes NVRTC keep it and tell its symbol.
Code with_nvrtc(const Module& module, const Source& source, unsigned gpu) {
  std::vector<std::string> expressions;
  std::vector<std::string> symbols;
  for (const Signature& kernel : module.interface.kernels) {
    if (std::ranges::count(module.interface.kernels, kernel.name, &Signature::name) > 1) continue;  // overloaded
    expressions.push_back(kernel.aliases.empty() ? kernel.name : kernel.aliases.front());
    symbols.push_back(kernel.symbol);
  }
  for (const DeviceVariable& variable : module.interface.variables) {
    if (!variable.from_host) continue;
    expressions.push_back('&' + variable.name);
    symbols.push_back(variable.symbol);
  }
  NvrtcOutput output = run_nvrtc(source, expressions, gpu);
  Code code{module.interface, std::move(output.image)};
  for (std::size_t i = 0; i < symbols.size(); ++i) code.renamed[symbols[i]] = output.symbols[i];
  return code;
}

Code with_nvrtc_alone(const Source& source, unsigned gpu) {
  NvrtcOutput output = run_nvrtc(source, source.options.kernels, gpu);
  Code code{ptx::read_interface(ptx::parse(output.ptx)), std::move(output.image)};
  code.interface.log = std::move(output.log);
  for (std::size_t i = 0; i < output.symbols.size(); ++i) {
    const auto kernel = std::ranges::find(code.interface.kernels, output.symbols[i], &Signature::symbol);
    if (kernel != code.interface.kernels.end()) kernel->aliases.push_back(source.options.kernels[i]);
  }
  return code;
}

/// Clang is missing or refuses the source, which may use a header that only the toolkit has.
Code after_clang_failed(const Source& source, unsigned gpu, const Error& clang) {
  try {
    return with_nvrtc_alone(source, gpu);
  } catch (const Error& nvrtc) {
    if (clang.code() == Errc::unavailable && nvrtc.code() != Errc::unavailable) throw;
    fail(clang.code(), "{}\nNVRTC could not stand in: {}", clang.what(), nvrtc.what());
  }
}

Code build_cuda(const Source& source, unsigned gpu) {
  Module module;
  try {
    module = compiler::compile(source);
  } catch (const Error& error) {
    if (error.code() != Errc::unavailable && error.code() != Errc::compile_failed) throw;
    return after_clang_failed(source, gpu, error);
  }
  try {
    return with_nvrtc(module, source, gpu);
  } catch (const Error& error) {
    Code code = with_clang(module, source);
    const std::string_view said = error.what();
    const std::string_view cause = said.substr(0, said.find('\n', said.find("error")));
    code.interface.log += fmt::format("note: Clang compiled this program, in place of NVRTC: {}\n", cause);
    return code;
  }
}

}  // namespace

Code build_code(const Source& source, unsigned architecture) {
  if (is_ptx(source.text))
    return {ptx::read_interface(ptx::parse(source.text)), std::string(without_byte_order_mark(source.text))};
  const unsigned wanted = architecture_number(source.options.architecture);
  if (source.precompiled && wanted <= architecture) return {source.precompiled->interface, source.precompiled->ptx};
  if (!source.precompiled && wanted > architecture) {
    fail(Errc::unsupported, "cannot build for {} on this GPU, which is sm_{}", source.options.architecture,
         architecture);
  }
  Source own = source;
  if (wanted == 0 || wanted > architecture) own.options.architecture = fmt::format("sm_{}", architecture);
  return own.language == Language::cuda ? build_cuda(own, architecture) : with_clang(compiler::compile(own), own);
}

}  // namespace simgpu::cuda
