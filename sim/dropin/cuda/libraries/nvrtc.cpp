// NVRTC, over simgpu's own compiler. It needs no device.
#include "nvrtc.h"

#include <cstring>

#include "compiler/clang/clang.hpp"
#include "compiler/clang/toolkit.hpp"
#include "compiler/compiler.hpp"
#include "compiler/macro_flags.hpp"
#include "compiler/portable_ptx.hpp"
#include "dropin/cuda/objects/api.hpp"
#include "support/text.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
struct _nvrtcProgram {
  std::string source;
  simgpu::BuildOptions options;
  std::map<std::string, std::string> symbols{};  ///< By name expression.
  std::string ptx{}, log{};
};

namespace simgpu::cudart {
namespace {

constexpr std::array architectures{75, 80, 86, 87, 89, 90};

struct Compilation {
  BuildOptions options;
  std::vector<std::string> flags{};
  unsigned architecture = architectures.front();
  bool is_relocatable = false, has_device_default = false;

  /// Returns false for an option that it does not have.
  bool take(std::string_view name, const std::string& value) {
    const auto is = [&](std::initializer_list<std::string_view> names) { return std::ranges::count(names, name) != 0; };
    if (is({"arch", "gpu-architecture"})) {
      architecture = architecture_number("sm" + value.substr(std::min(value.find('_'), value.size())));
      return architecture >= 50;
    }
    if (is({"D", "define-macro"})) {
      compiler::add_macro_flag(options, flags, 'D', value);
    } else if (is({"U", "undefine-macro"})) {
      compiler::add_macro_flag(options, flags, 'U', value);
    } else if (is({"I", "include-path"})) {
      if (!compiler::is_toolkit(value)) options.include_paths.emplace_back(value);
    } else if (is({"include", "pre-include"})) {
      flags.insert(flags.end(), {"-include", value});
    } else if (is({"std"})) {
      options.standard = value == "c++03" ? "c++11" : value;
    } else if (is({"use_fast_math"})) {
      options.fast_math = true;
    } else if (is({"fmad"})) {
      options.contract = value != "false";
    } else if (is({"ftz"})) {
      flags.push_back(fmt::format("-f{}gpu-flush-denormals-to-zero", value == "true" ? "" : "no-"));
    } else if (is({"rdc", "relocatable-device-code", "dc", "device-c", "dlto", "dlink-time-opt"})) {
      is_relocatable = value != "false";
    } else if (is({"default-device", "device-as-default-execution-space"})) {
      has_device_default = true;
    } else {
      return is({"G",
                 "device-debug",
                 "lineinfo",
                 "generate-line-info",
                 "dopt",
                 "maxrregcount",
                 "prec-sqrt",
                 "prec-div",
                 "restrict",
                 "w",
                 "disable-warnings",
                 "extra-device-vectorization",
                 "dw",
                 "device-w",
                 "diag-suppress",
                 "minimal",
                 "Xptxas",
                 "ptxas-options",
                 "device-int128",
                 "no-source-include",
                 "builtin-move-forward",
                 "builtin-initializer-list",
                 "split-compile"});
    }
    return true;
  }

  /// Throws `Errc::invalid_argument`.
  void take_all(std::span<const char* const> words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::string_view word = trimmed(words[i] != nullptr ? words[i] : "");
      const bool is_option = word.starts_with('-');
      word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
      const bool is_joined = word.size() > 1 && std::string_view("DUI").find(word[0]) != std::string_view::npos;
      const std::string_view name = word.substr(0, is_joined ? 1 : word.find_first_of("= "));
      std::string value(trimmed(word.substr(std::min(name.size() + (is_joined ? 0 : 1), word.size()))));
      if (value.empty() && i + 1 < words.size() && words[i + 1] != nullptr && words[i + 1][0] != '-')
        value = words[++i];
      if (!is_option || !take(name, value))
        throw Error(Errc::invalid_argument, fmt::format("simgpu's NVRTC does not have the option -{}", word));
    }
  }
};

std::string without_ampersand(std::string_view expression) {
  expression = trimmed(expression);
  return std::string(trimmed(expression.substr(expression.starts_with('&') ? 1 : 0)));
}

std::string symbol_named(const Interface& interface, const std::string& name) {
  for (const Signature& kernel : interface.kernels) {
    if (kernel.name == name || std::ranges::count(kernel.aliases, name) != 0) return kernel.symbol;
  }
  const auto variable = std::ranges::find(interface.variables, name, &DeviceVariable::name);
  if (variable == interface.variables.end())
    throw Error(Errc::compile_failed, fmt::format("\"{}\" names no kernel and no variable", name));
  return variable->symbol;
}

void compile(_nvrtcProgram& program, std::span<const char* const> words) {
  Compilation how{program.options};
  how.take_all(words);
  how.options.architecture = compiler::known_architecture(fmt::format("sm_{}", how.architecture));
  for (const auto& [expression, symbol] : program.symbols) {
    if (expression.find('<') != std::string::npos) how.options.kernels.push_back(without_ampersand(expression));
  }
  const std::string text = how.has_device_default ? "#pragma clang force_cuda_host_device begin\n#line 1\n" +
                                                        program.source + "\n#pragma clang force_cuda_host_device end\n"
                                                  : program.source;
  Source source = make_source(Language::cuda, text, how.options);
  source.clang_flags = std::move(how.flags);
  const TranslationUnit unit = compiler::compile_unit(source);
  program.log = unit.log;
  if (!program.symbols.empty()) {
    const Interface interface = compiler::link({&unit, 1}, how.options.kernels).interface;
    for (auto& [expression, symbol] : program.symbols) symbol = symbol_named(interface, without_ampersand(expression));
  }
  program.ptx = compiler::make_portable_ptx(unit, how.architecture, !how.is_relocatable);
}

nvrtcResult tell_size(nvrtcProgram program, std::string _nvrtcProgram::* text, std::size_t* size) {
  if (program == nullptr || size == nullptr)
    return program == nullptr ? NVRTC_ERROR_INVALID_PROGRAM : NVRTC_ERROR_INVALID_INPUT;
  *size = (program->*text).size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult tell_text(nvrtcProgram program, std::string _nvrtcProgram::* text, char* target) {
  std::size_t size = 0;
  const nvrtcResult code = tell_size(program, text, target != nullptr ? &size : nullptr);
  if (code == NVRTC_SUCCESS) std::memcpy(target, (program->*text).c_str(), size);
  return code;
}

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

const char* nvrtcGetErrorString(nvrtcResult code) {
  constexpr std::array names{"NVRTC_SUCCESS",
                             "NVRTC_ERROR_OUT_OF_MEMORY",
                             "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                             "NVRTC_ERROR_INVALID_INPUT",
                             "NVRTC_ERROR_INVALID_PROGRAM",
                             "NVRTC_ERROR_INVALID_OPTION",
                             "NVRTC_ERROR_COMPILATION",
                             "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                             "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                             "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                             "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                             "NVRTC_ERROR_INTERNAL_ERROR"};
  return static_cast<std::size_t>(code) < names.size() ? names.at(code) : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (major == nullptr || minor == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *major = CUDART_VERSION / 1000;
  *minor = CUDART_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  if (count == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *count = architectures.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* numbers) {
  if (numbers == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(architectures, numbers);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int header_count,
                               const char* const* headers, const char* const* header_names) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (source == nullptr || header_count < 0 || (header_count != 0 && (headers == nullptr || header_names == nullptr)))
    return NVRTC_ERROR_INVALID_INPUT;
  for (int i = 0; i < header_count; ++i) {
    if (headers[i] == nullptr || header_names[i] == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  }
  *program = new _nvrtcProgram{source, {.name = name != nullptr && *name != '\0' ? name : "default_program"}};
  for (int i = 0; i < header_count; ++i) (*program)->options.headers[header_names[i]] = headers[i];
  // Headers are looked for beside the file that the name stands for.
  (*program)->options.include_paths.push_back(std::filesystem::absolute((*program)->options.name).parent_path());
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (program == nullptr || expression == nullptr)
    return program == nullptr ? NVRTC_ERROR_INVALID_PROGRAM : NVRTC_ERROR_INVALID_INPUT;
  if (!program->ptx.empty()) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->symbols.try_emplace(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) try {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (count < 0 || (count != 0 && options == nullptr)) return NVRTC_ERROR_INVALID_INPUT;
  compile(*program, {options, static_cast<std::size_t>(count)});
  return NVRTC_SUCCESS;
} catch (const std::exception& error) {
  program->log = error.what();
  const auto* own = dynamic_cast<const simgpu::Error*>(&error);
  return own != nullptr && own->code() == simgpu::Errc::invalid_argument ? NVRTC_ERROR_INVALID_OPTION
                                                                         : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** symbol) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr || symbol == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (program->ptx.empty()) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto found = program->symbols.find(expression);
  if (found == program->symbols.end()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *symbol = found->second.c_str();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  return tell_size(program, &_nvrtcProgram::log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) { return tell_text(program, &_nvrtcProgram::log, log); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) {
  return tell_size(program, &_nvrtcProgram::ptx, size);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx) { return tell_text(program, &_nvrtcProgram::ptx, ptx); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) { return nvrtcGetPTXSize(program, size); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* code) { return nvrtcGetPTX(program, code); }
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t* size) { return nvrtcGetPTXSize(program, size); }
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char* code) { return nvrtcGetPTX(program, code); }
