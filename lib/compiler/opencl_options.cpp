#include "compiler/opencl_options.hpp"

#include <algorithm>
#include <array>

#include "compiler/command_line.hpp"
#include "compiler/macro_flags.hpp"
#include "support/fail.hpp"

namespace simgpu::compiler {
namespace {

/// These allow less exact results. The linker takes them too, and does nothing with them.
constexpr std::array<std::string_view, 6> math_options{"-cl-denorms-are-zero", "-cl-no-signed-zeros",
                                                       "-cl-no-signed-zeroes", "-cl-unsafe-math-optimizations",
                                                       "-cl-finite-math-only", "-cl-fast-relaxed-math"};
/// These change nothing that a correct kernel can see.
constexpr std::array<std::string_view, 10> idle_options{"-cl-opt-disable",
                                                        "-cl-no-subgroup-ifp",
                                                        "-cl-mad-enable",
                                                        "-cl-strict-aliasing",
                                                        "-cl-fp32-correctly-rounded-divide-sqrt",
                                                        "-g",
                                                        "-O0",
                                                        "-O1",
                                                        "-O2",
                                                        "-O3"};

void take_valued(CompilerOptions& options, char letter, const std::string& value) {
  if (letter == 'I') {
    options.build.include_paths.emplace_back(value);
  } else {
    add_macro_flag(options.build, options.clang_flags, letter, value);
  }
}

void take_plain(CompilerOptions& options, const std::string& word) {
  constexpr std::string_view standard = "-cl-std=";
  const bool is_warning = word == "-w" || (word.starts_with("-W") && word.find(',') == std::string::npos);
  if (word.starts_with(standard)) {
    options.build.standard = word == "-cl-std=CL1.0" ? "CL1.1" : word.substr(standard.size());
  } else if (word == "-cl-fast-relaxed-math") {
    options.build.fast_math = true;
  } else if (word == "-cl-denorms-are-zero") {
    options.clang_flags.emplace_back("-Xclang=-fdenormal-fp-math-f32=preserve-sign");
  } else if (word == "-cl-kernel-arg-info") {
    options.keeps_argument_info = true;
  } else if (is_warning || word == "-cl-single-precision-constant" || word == "-cl-uniform-work-group-size") {
    options.clang_flags.push_back(word);
  } else if (std::ranges::count(math_options, word) + std::ranges::count(idle_options, word) == 0) {
    fail(Errc::invalid_argument, "\"{}\" is no option of OpenCL's compiler", word);
  }
}

}  // namespace

CompilerOptions parse_compiler_options(std::string_view text, BuildOptions earlier) {
  CompilerOptions options{std::move(earlier)};
  const auto words = split_command_line(text);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!word.starts_with("-D") && !word.starts_with("-I") && !word.starts_with("-U")) {
      take_plain(options, word);
      continue;
    }
    if (word.size() == 2 && ++i == words.size()) fail(Errc::invalid_argument, "the option {} needs a value", word);
    take_valued(options, word[1], word.size() == 2 ? words[i] : word.substr(2));
  }
  return options;
}

bool parse_linker_options(std::string_view text) {
  const auto words = split_command_line(text);
  const bool makes_library = std::ranges::count(words, "-create-library") != 0;
  for (const std::string& word : words) {
    if (word == "-create-library" || word == "-cl-no-subgroup-ifp" || std::ranges::count(math_options, word) != 0)
      continue;
    if (word != "-enable-link-options") fail(Errc::invalid_argument, "\"{}\" is no option of OpenCL's linker", word);
    if (!makes_library) fail(Errc::invalid_argument, "-enable-link-options needs -create-library");
  }
  return makes_library;
}

}  // namespace simgpu::compiler
