#include "flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "../usage_error.hpp"
#include "compiler/clang/toolkit.hpp"
#include "core/source.hpp"
#include "support/environment.hpp"
#include "support/limits.hpp"
#include "toolkit.hpp"

namespace simgpu::command {
namespace {

namespace fs = std::filesystem;
using Goal = CcFlags::Goal;
using Value = const std::string&;

constexpr unsigned own_architecture = 90;
/// That of nvcc 13.
constexpr unsigned default_architecture = 75;

/// Splits as nvcc does with its lists: not after a backslash, nor inside double quotes.
Words split_list(std::string_view text, std::string_view separators = ", ") {
  Words words(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (text[i] == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && separators.find(text[i]) != std::string_view::npos) {
      words.emplace_back();
    } else {
      words.back() += text[i];
    }
  }
  std::erase(words, "");
  return words;
}

/// Returns the value's place among `choices`.
std::size_t choose(std::string_view flag, Value value, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, value);
  if (found == choices.end())
    throw UsageError(fmt::format("cannot honour {}={}; it may be {}", flag, value, fmt::join(choices, ", ")));
  return found - choices.begin();
}

bool is_there(Value path) {
  std::error_code absent;
  return fs::exists(path, absent);
}

/// Takes each of a list of paths. A path that is there stands for itself, even with a comma in it.
template <void (*Take)(CcFlags&, Value)>
void each_path(CcFlags& to, Value list) {
  for (const std::string& path : is_there(list) ? Words{list} : split_list(list, ",")) Take(to, path);
}

void add_include_path(CcFlags& to, Value folder) {
  if (!compiler::is_toolkit(folder)) to.include_paths.push_back(folder);
}

void add_system_path(CcFlags& to, Value folder) {
  if (!compiler::is_toolkit(folder)) to.preprocessor.insert(to.preprocessor.end(), {"-isystem", fs::absolute(folder)});
}

void add_first_header(CcFlags& to, Value file) {
  to.preprocessor.insert(to.preprocessor.end(), {"-include", is_there(file) ? fs::absolute(file).string() : file});
}

void add_library_path(CcFlags& to, Value folder) { to.linker.push_back("-L" + folder); }

/// Returns false unless `flag` is one of those in the host's compiler that take a value for the preprocessor.
bool add_preprocessor_flag(CcFlags& to, Value flag, Value value) {
  if (flag == "-I") {
    add_include_path(to, value);
  } else if (flag == "-isystem") {
    add_system_path(to, value);
  } else if (flag == "-include") {
    add_first_header(to, value);
  } else if (flag == "-D" || flag == "-U") {
    to.macros.push_back(flag + value);
  } else {
    return false;
  }
  return true;
}

/// nvcc has the host's compiler preprocess the device's side too, so such flags count for both. A value may be joined
/// to its flag, or be the next word, even of the next list.
void add_host_flags(CcFlags& to, Value list) {
  for (const std::string& word : split_list(list)) {
    const std::size_t length = word.starts_with("-isystem") ? std::string_view("-isystem").size() : 2;
    if (!to.host.empty() && add_preprocessor_flag(to, to.host.back(), word)) {
      to.host.pop_back();
    } else if (word.size() <= length || !add_preprocessor_flag(to, word.substr(0, length), word.substr(length))) {
      to.host.push_back(word);
    }
  }
}

/// `flag` is "-D" or "-U". Quotes belong to a macro's value, and commas in them or in brackets do too.
void add_macros(CcFlags& to, const std::string& flag, std::string_view list) {
  to.macros.push_back(flag);
  bool is_quoted = false;
  int depth = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const char next = list[i];
    if (next == '\\' && i + 1 < list.size()) {
      if (list[++i] != ',') to.macros.back() += next;
      to.macros.back() += list[i];
    } else if (next == ',' && !is_quoted && depth == 0) {
      to.macros.push_back(flag);
    } else {
      is_quoted ^= next == '"';
      if (!is_quoted) depth += static_cast<int>(next == '(') - static_cast<int>(next == ')');
      to.macros.back() += next;
    }
  }
  std::erase(to.macros, flag);
}

bool is_true(std::string_view flag, Value value) { return choose(flag, value, {"false", "true"}) != 0; }

Words flags_in(const char* variable) { return split_list(environment(variable).value_or(""), " \t\n"); }

void add_linker_flags(CcFlags& to, Value list) {
  for (const std::string& word : split_list(list)) to.linker.insert(to.linker.end(), {"-Xlinker", word});
}

void add_libraries(CcFlags& to, Value list) {
  constexpr std::array<std::string_view, 5> absent{"cusolver", "cudnn", "nccl", "npp", "cublasLt"};
  for (const std::string& name : split_list(list)) {
    if (std::ranges::any_of(absent, [&](std::string_view start) { return name.starts_with(start); }))
      throw UsageError(fmt::format("cannot honour -l{}: simgpu does not have that library", name));
    if (std::ranges::count(own_libraries, name.substr(0, name.rfind("_static"))) == 0) to.linker.push_back("-l" + name);
  }
}

/// Takes the first number of such as "sm_80" and "arch=compute_80,code=sm_80".
void add_architecture(CcFlags& to, Value text) {
  if (text == "native" || text == "all" || text == "all-major") return to.architectures.push_back(own_architecture);
  const std::size_t mark = std::min(text.find('_'), text.size());
  const unsigned number = architecture_number("sm" + text.substr(mark, text.find_first_of(",\"]", mark) - mark));
  if (number < 50)
    throw UsageError(fmt::format("cannot honour the architecture \"{}\"; write sm_50 or a later one", text));
  to.architectures.push_back(number);
}

void aim(CcFlags& to, Goal goal) { to.goal = std::max(to.goal, goal); }

void ignore(CcFlags& /*to*/, Value /*value*/) {}

struct Flag {
  std::string_view brief, full;  // after one dash, and after two
  bool has_value;
  void (*take)(CcFlags&, Value);
};

// clang-format off
constexpr std::array known_flags{
    Flag{"o", "output-file", true, [](CcFlags& to, Value file) { to.output = file; }},
    Flag{"c", "compile", false, [](CcFlags& to, Value) { aim(to, Goal::objects); }},
    Flag{"dw", "device-w", false, [](CcFlags& to, Value) { aim(to, Goal::objects); }},
    Flag{"dc", "device-c", false, [](CcFlags& to, Value) { aim(to, Goal::objects), to.is_relocatable = true; }},
    Flag{"dlink", "device-link", false, [](CcFlags& to, Value) { aim(to, Goal::device_link); }},
    Flag{"link", "link", false, ignore},
    Flag{"lib", "lib", false, [](CcFlags& to, Value) { aim(to, Goal::archive); }},
    Flag{"shared", "shared", false, [](CcFlags& to, Value) { aim(to, Goal::shared_library); }},
    Flag{"ptx", "ptx", false, [](CcFlags& to, Value) { aim(to, Goal::device_code), to.extension = ".ptx"; }},
    Flag{"cubin", "cubin", false, [](CcFlags& to, Value) { aim(to, Goal::device_code), to.extension = ".cubin"; }},
    Flag{"fatbin", "fatbin", false, [](CcFlags& to, Value) { aim(to, Goal::device_code), to.extension = ".fatbin"; }},
    Flag{"E", "preprocess", false, [](CcFlags& to, Value) { aim(to, Goal::preprocessed); }},
    Flag{"V", "version", false, [](CcFlags& to, Value) { aim(to, Goal::version); }},
    Flag{"h", "help", false, [](CcFlags& to, Value) { aim(to, Goal::help); }},
    Flag{"cflags", "cflags", false, [](CcFlags& to, Value) { aim(to, Goal::print_cflags); }},
    Flag{"libs", "libs", false, [](CcFlags& to, Value) { aim(to, Goal::print_libs); }},
    Flag{"arch-ls", "list-gpu-arch", false, [](CcFlags& to, Value) { aim(to, Goal::print_architectures); }},
    Flag{"code-ls", "list-gpu-code", false, [](CcFlags& to, Value) { aim(to, Goal::print_codes); }},
    Flag{"toolkit", "toolkit", true, [](CcFlags& to, Value folder) { to.toolkit = folder; }},
    Flag{"v", "verbose", false, [](CcFlags& to, Value) { to.is_verbose = true; }},
    Flag{"run", "run", false, [](CcFlags& to, Value) { to.runs = true; }},
    Flag{"x", "x", true, [](CcFlags& to, Value name) { choose("-x", name, {"cu", "c++", "c"}), to.language = name; }},

    Flag{"I", "include-path", true, each_path<add_include_path>},
    Flag{"isystem", "system-include", true, each_path<add_system_path>},
    Flag{"include", "pre-include", true, each_path<add_first_header>},
    Flag{"D", "define-macro", true, [](CcFlags& to, Value list) { add_macros(to, "-D", list); }},
    Flag{"U", "undefine-macro", true, [](CcFlags& to, Value list) { add_macros(to, "-U", list); }},
    Flag{"std", "std", true, [](CcFlags& to, Value name) {
      choose("-std", name, {"c++11", "c++14", "c++17", "c++20"}), to.standard = name; }},
    Flag{"M", "generate-dependencies", false, [](CcFlags& to, Value) {
      aim(to, Goal::dependencies), to.dependencies.emplace_back("-M"); }},
    Flag{"MM", "generate-nonsystem-dependencies", false, [](CcFlags& to, Value) {
      aim(to, Goal::dependencies), to.dependencies.emplace_back("-MM"); }},
    Flag{"MD", "generate-dependencies-with-compile", false, [](CcFlags& to, Value) { to.dependencies.emplace_back("-MD"); }},
    Flag{"MMD", "generate-nonsystem-dependencies-with-compile", false, [](CcFlags& to, Value) {
      to.dependencies.emplace_back("-MMD"); }},
    Flag{"MP", "generate-dependency-targets", false, [](CcFlags& to, Value) { to.dependencies.emplace_back("-MP"); }},
    Flag{"MF", "dependency-output", true, [](CcFlags& to, Value file) { to.depfile = file; }},
    Flag{"MT", "dependency-target-name", true, [](CcFlags& to, Value name) { to.dep_target = name; }},

    Flag{"O", "optimize", true, [](CcFlags& to, Value level) { to.host.push_back("-O" + level); }},
    Flag{"g", "debug", false, [](CcFlags& to, Value) { to.host.emplace_back("-g"); }},
    Flag{"w", "disable-warnings", false, [](CcFlags& to, Value) { to.host.emplace_back("-w"); }},
    Flag{"Wreorder", "Wreorder", false, [](CcFlags& to, Value) { to.host.emplace_back("-Wreorder"); }},
    Flag{"Wno-deprecated-declarations", "Wno-deprecated-declarations", false, [](CcFlags& to, Value) {
      to.host.emplace_back("-Wno-deprecated-declarations"); }},
    Flag{"Werror", "Werror", true, [](CcFlags& to, Value kinds) {
      if (kinds.find("all-warnings") != std::string::npos) to.host.emplace_back("-Werror"); }},
    Flag{"Xcompiler", "compiler-options", true, add_host_flags},
    Flag{"ccbin", "compiler-bindir", true, [](CcFlags& to, Value path) {
      to.host_compiler = fs::is_directory(path) ? path + "/g++" : path; }},
    Flag{"L", "library-path", true, each_path<add_library_path>},
    Flag{"l", "library", true, add_libraries},
    Flag{"Xlinker", "linker-options", true, add_linker_flags},

    Flag{"arch", "gpu-architecture", true, add_architecture},
    Flag{"gencode", "generate-code", true, add_architecture},
    Flag{"rdc", "relocatable-device-code", true, [](CcFlags& to, Value value) { to.is_relocatable = is_true("-rdc", value); }},
    Flag{"use_fast_math", "use_fast_math", false, [](CcFlags& to, Value) { to.fast_math = true; }},
    Flag{"fmad", "fmad", true, [](CcFlags& to, Value value) { to.contract = is_true("-fmad", value); }},
    Flag{"ftz", "ftz", true, [](CcFlags& to, Value value) { to.flushes = is_true("-ftz", value); }},
    Flag{"prec-div", "prec-div", true, [](CcFlags& to, Value value) { to.divides_exactly = is_true("-prec-div", value); }},
    Flag{"m", "machine", true, [](CcFlags&, Value value) { choose("-m", value, {"64"}); }},
    Flag{"default-stream", "default-stream", true, [](CcFlags& to, Value value) {
      if (choose("-default-stream", value, {"per-thread", "legacy", "null"}) == 0)
        to.macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"); }},

    // What these ask for always holds here, or concerns only the speed of a GPU's code and of nvcc.
    Flag{"code", "gpu-code", true, ignore},
    Flag{"cudart", "cudart", true, ignore},
    Flag{"cudadevrt", "cudadevrt", true, ignore},
    Flag{"lineinfo", "generate-line-info", false, ignore},
    Flag{"G", "device-debug", false, ignore},
    Flag{"extended-lambda", "extended-lambda", false, ignore},
    Flag{"expt-extended-lambda", "expt-extended-lambda", false, ignore},
    Flag{"expt-relaxed-constexpr", "expt-relaxed-constexpr", false, ignore},
    Flag{"prec-sqrt", "prec-sqrt", true, ignore},
    Flag{"restrict", "restrict", false, ignore},
    Flag{"maxrregcount", "maxrregcount", true, ignore},
    Flag{"Xptxas", "ptxas-options", true, ignore},
    Flag{"Xcudafe", "Xcudafe", true, ignore},
    Flag{"Xfatbin", "Xfatbin", true, ignore},
    Flag{"diag-suppress", "diag-suppress", true, ignore},
    Flag{"diag-error", "diag-error", true, ignore},
    Flag{"diag-warn", "diag-warn", true, ignore},
    Flag{"err-no", "display-error-number", false, ignore},
    Flag{"keep", "keep", false, ignore},
    Flag{"keep-dir", "keep-dir", true, ignore},
    Flag{"res-usage", "resource-usage", false, ignore},
    Flag{"src-in-ptx", "source-in-ptx", false, ignore},
    Flag{"Xnvlink", "nvlink-options", true, ignore},
    Flag{"dlto", "dlink-time-opt", false, ignore},
    Flag{"dopt", "dopt", true, ignore},
    Flag{"split-compile", "split-compile", true, ignore},
    Flag{"compress-mode", "compress-mode", true, ignore},
    Flag{"no-compress", "no-compress", false, ignore},
    Flag{"extra-device-vectorization", "extra-device-vectorization", false, ignore},
    Flag{"static-global-template-stub", "static-global-template-stub", true, ignore},
    Flag{"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", true, ignore},
    Flag{"Wext-lambda-captures-this", "Wext-lambda-captures-this", false, ignore},
    Flag{"Wdefault-stream-launch", "Wdefault-stream-launch", false, ignore},
    Flag{"Wmissing-launch-bounds", "Wmissing-launch-bounds", false, ignore},
    Flag{"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", false, ignore},
    Flag{"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", false, ignore},
    Flag{"forward-unknown-opts", "forward-unknown-opts", false, ignore},
    Flag{"t", "threads", true, ignore},
    Flag{"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", false, ignore},
    Flag{"allow-unsupported-compiler", "allow-unsupported-compiler", false, ignore},
};
// clang-format on

/// The flag that a word begins with, or null, and the value that follows it in that word.
std::pair<const Flag*, std::optional<std::string>> recognize(const std::string& word) {
  const bool is_full = word.starts_with("--");
  const std::size_t start = is_full ? 2 : 1;
  const std::size_t equals = word.find('=');
  const auto* flag =
      std::ranges::find(known_flags, word.substr(start, equals - start), is_full ? &Flag::full : &Flag::brief);
  if (flag != known_flags.end() && equals == std::string::npos) return {flag, std::nullopt};
  if (flag != known_flags.end() && flag->has_value) return {flag, word.substr(equals + 1)};
  const bool is_number = word.size() > 2 && word.find_first_not_of("0123456789", 2) == std::string::npos;
  if (word.size() > 2 && std::string_view(is_number ? "IDULlOmt" : "IDULl").find(word[1]) != std::string_view::npos)
    return {std::ranges::find(known_flags, word.substr(1, 1), &Flag::brief), word.substr(2)};
  return {nullptr, std::nullopt};
}

/// Puts the words of each options file in its place.
Words expanded(const Words& words, int depth = 0) {
  constexpr int most_nested = 15;
  Words all;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string flag = words[i].substr(0, words[i].find('='));
    if (flag != "--options-file" && flag != "-optf") {
      all.push_back(words[i]);
      continue;
    }
    if (flag == words[i] && i + 1 == words.size()) throw UsageError(fmt::format("the flag {} needs a value", flag));
    for (const std::string& file : split_list(flag == words[i] ? words[++i] : words[i].substr(flag.size() + 1), ",")) {
      if (depth == most_nested) throw UsageError(fmt::format("the options file {} leads back to itself", file));
      all = all + expanded(split_list(read_users_file(file), " \t\r\n"), depth + 1);
    }
  }
  return all;
}

void forward(CcFlags& to, const Words& words, Value word) {
  // These would make another kind of file, which the host's compiler cannot do for them.
  constexpr std::array<std::string_view, 3> absent{"optix-ir", "cuda", "dryrun"};
  if (std::ranges::count(absent, word.substr(std::min(word.find_first_not_of('-'), word.size()))) != 0)
    throw UsageError(
        fmt::format("cannot honour the flag {}: simgpu cc makes only PTX, objects, libraries and programs", word));
  if (std::ranges::none_of(words, [](Value each) { return each.find("-forward-unknown-") <= 1; }))
    throw UsageError(
        fmt::format("cannot honour the flag {}; pass one that is for the host's compiler after -Xcompiler", word));
  (word.starts_with("-Wl,") ? to.linker : to.host).push_back(word);
}

}  // namespace

unsigned CcFlags::architecture() const {
  unsigned best = 0;
  for (const unsigned number : architectures) {
    if (number <= own_architecture) best = std::max(best, number);
  }
  if (best != 0) return best;
  return architectures.empty() ? default_architecture : std::ranges::min(architectures);
}

CcFlags parse_cc_flags(const Words& typed) {
  const Words words = expanded(flags_in("NVCC_PREPEND_FLAGS") + typed + flags_in("NVCC_APPEND_FLAGS"));
  CcFlags flags;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with('-')) {
      flags.inputs.push_back(words[i]);
      continue;
    }
    auto [flag, value] = recognize(words[i]);
    if (flag == nullptr) {
      forward(flags, words, words[i]);
      continue;
    }
    if (flag->has_value && !value) {
      if (i + 1 == words.size()) throw UsageError(fmt::format("the flag {} needs a value", words[i]));
      value = words[++i];
    }
    flag->take(flags, value.value_or(""));
  }
  return flags;
}

}  // namespace simgpu::command
