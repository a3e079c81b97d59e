#include "compiler/clang/clang.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>

#include <array>
#include <set>

#include "compiler/clang/execute.hpp"
#include "compiler/clang/toolkit.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "config.hpp"
#include "core/opencl_features.hpp"
#include "module/bundle.hpp"
#include "module/embedded.hpp"
#include "module/workspace.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/limits.hpp"

namespace simgpu::compiler {
namespace {

constexpr std::string_view names_file = "<kernel names>";

std::string install_hint() {
  return fmt::format("install it (Debian: apt install clang-{}) or set SIMGPU_CLANG to its path", llvm_major);
}

std::string main_text(const Source& source) {
  std::string text = with_file_name(source.options.name, source.text);
  if (source.language != Language::cuda || source.options.kernels.empty()) return text;
  text += "\n\n" + with_file_name(names_file, "");
  for (std::size_t i = 0; i < source.options.kernels.size(); ++i) {
    text += fmt::format("extern \"C\" {{ __device__ __attribute__((used)) auto {}{} = &{}; }}\n",
                        name_expression_prefix, i, source.options.kernels[i]);
  }
  return text;
}

/// Clang reads the text that the user gave, but at the file's own path, so that its includes are found beside it.
/// Its driver looks for that path on the real disk.
std::string main_path(const Workspace& workspace, const Source& source) {
  std::error_code absent;
  return std::filesystem::exists(source.file, absent) ? source.file.string() : workspace.path("text/main");
}

llvm::json::Value overlay_entry(llvm::StringRef type, const std::string& name, const std::string& real) {
  const auto text = [](const std::string& path) { return llvm::json::isUTF8(path) ? path : llvm::json::fixUTF8(path); };
  return llvm::json::Object{{"type", type}, {"name", text(name)}, {"external-contents", text(real)}};
}

void write_inputs(const Workspace& workspace, const Source& source) {
  workspace.write("text/main", main_text(source));
  workspace.write(fmt::format("virtual/headers/{}", kernel_header_name), embedded::kernel_header().front().contents);
  for (const auto& [name, text] : headers_of(source)) workspace.write("virtual/headers/" + name, text);
  if (source.language == Language::cuda) {
    for (const auto& [name, text] : embedded::cuda_headers())
      workspace.write(fmt::format("virtual/cuda/{}", name), text);
    workspace.write("without_toolkit", overlay_without_toolkit());
  } else {
    workspace.write("virtual/headers/opencl-c-base.h", embedded::opencl_header().front().contents);
  }
  llvm::json::Array roots{overlay_entry("directory-remap", std::string(virtual_folder), workspace.path("virtual"))};
  if (!source.file.empty()) roots.push_back(overlay_entry("file", source.file, workspace.path("text/main")));
  const llvm::json::Value overlay =
      llvm::json::Object{{"version", 0}, {"use-external-names", false}, {"roots", std::move(roots)}};
  workspace.write("overlay", llvm::formatv("{0}", overlay).str());
}

/// Clang defines the macros of only those that change the language.
void add_opencl_features(const Source& source, std::vector<std::string>& flags) {
  std::vector<std::string> names(opencl_extensions.begin(), opencl_extensions.end());
  if (source.has_doubles) names.emplace_back("cl_khr_fp64");
  if (source.options.standard >= "CL2.0") {
    names.insert(names.end(), opencl_features.begin(), opencl_features.end());
    if (source.has_doubles) names.emplace_back("__opencl_c_fp64");
  }
  for (const std::string& name : names) flags.push_back("-D" + name);
  flags.insert(flags.end(),
               {"-Xclang", fmt::format("-cl-ext=-all,+{}", fmt::join(names, ",+")), "-D__IMAGE_SUPPORT__",
                source.options.standard < "CL2.0" ? "-D__OPENCL_VERSION__=120" : "-D__OPENCL_VERSION__=300"});
}

std::vector<std::string> language_flags(const Source& source) {
  const BuildOptions& options = source.options;
  if (source.language == Language::opencl) {
    std::vector<std::string> flags{"-x",
                                   "cl",
                                   "--target=nvptx64--nvidiacl",
                                   "-nogpulib",
                                   "-nostdlibinc",
                                   "-nobuiltininc",
                                   "-cl-std=" + options.standard,
                                   "-U__NVPTX__",
                                   "-U__PTX__",
                                   options.contract ? "-ffp-contract=on" : "-ffp-contract=off"};
    llvm::append_range(flags, opencl_version_flags());
    add_opencl_features(source, flags);
    if (options.fast_math) flags.emplace_back("-cl-fast-relaxed-math");
    return flags;
  }
  // The path keeps Clang from reading the version of a toolkit that happens to be installed.
  std::vector<std::string> flags{"-x",
                                 "cuda",
                                 "--cuda-device-only",
                                 "-nocudainc",
                                 "-nocudalib",
                                 "--cuda-path=/nonexistent",
                                 "--cuda-gpu-arch=" + known_architecture(options.architecture),
                                 "--cuda-feature=+ptx80",
                                 "--cuda-noopt-device-debug",
                                 "-std=" + options.standard,
                                 options.contract ? "-ffp-contract=fast" : "-ffp-contract=off",
                                 "-Wno-c++11-narrowing",
                                 "-Wno-cuda-compat",
                                 "-Xclang",
                                 "-fcuda-allow-variadic-functions",
                                 fmt::format("-ftemplate-depth={}", limit::template_depth.value()),
                                 "-isystem",
                                 fmt::format("{}/cuda", virtual_folder)};
  if (options.fast_math) {
    flags.insert(flags.end(), {"-fgpu-approx-transcendentals", "-fgpu-flush-denormals-to-zero", "-freciprocal-math",
                               "-D__USE_FAST_MATH__"});
  }
  return flags;
}

/// Whether nothing that the user has chosen can change what the CUDA prelude means.
bool has_default_prelude(const Source& source) {
  const BuildOptions& options = source.options;
  return source.language == Language::cuda && options.standard == "c++17" && options.contract && !options.fast_math &&
         known_architecture(options.architecture) == "sm_90" && source.clang_flags.empty() &&
         options.include_paths.empty() && headers_of(source).empty() &&
         options.defines.size() == options.defines.count("__SIMGPU_CHECKS__");
}

std::vector<std::string> command_line(const std::string& clang, const Workspace& workspace, const Source& source,
                                      bool is_precompiled) {
  std::vector<std::string> words{clang};
  if (is_precompiled) {
    words.insert(words.end(), {"-Xclang", "-include-pch", "-Xclang", workspace.path("prelude"), "-Xclang",
                               "-fmodules-validate-system-headers"});
  } else if (source.language == Language::cuda) {
    words.insert(words.end(), {"-include", "simgpu/prelude.h"});
  }
  std::ranges::move(language_flags(source), std::back_inserter(words));
  // The front end works as at -O2, which keeps functions inlinable, but no optimiser runs before the checks are in.
  // None ever sees the tags for strict aliasing, which only tell `restore_alignments` how the source made an access.
  words.insert(words.end(), {"-O2", "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers", "-g",
                             "-Xclang", "-debug-info-kind=standalone", "-fdebug-compilation-dir=/",
                             "-fdebug-prefix-map=" + workspace.path("text") + "=" + std::string(virtual_folder),
                             "-fno-finite-loops", "-fno-crash-diagnostics", "-fno-color-diagnostics", "-ivfsoverlay",
                             workspace.path("overlay"), fmt::format("-I{}/headers", virtual_folder)});
  if (source.language == Language::cuda) words.insert(words.end(), {"-ivfsoverlay", workspace.path("without_toolkit")});
  for (const auto& folder : source.options.include_paths) words.push_back("-I" + folder.string());
  for (const auto& [name, value] : source.options.defines) words.push_back(fmt::format("-D{}={}", name, value));
  words.insert(words.end(), source.clang_flags.begin(), source.clang_flags.end());
  words.insert(words.end(), {"-Xclang", "-header-include-file", "-Xclang", workspace.path("includes"), "-Xclang",
                             "-sys-header-deps", "-Xclang", "-fshow-skipped-includes", "-emit-llvm", "-c", "-o",
                             workspace.path("output"), main_path(workspace, source)});
  return words;
}

[[noreturn]] void fail_with_log(const std::string& clang, const Source& source, int status, llvm::StringRef log) {
  const std::size_t first_error = log.find("error: ");
  if (status < 0 || log.contains("PLEASE submit a bug report")) {
    fail(Errc::compile_failed, "Clang crashed or was killed while compiling {}:\n{}", source.options.name, log.str());
  }
  if (first_error == llvm::StringRef::npos) {
    fail(Errc::unavailable, "{} does not work as Clang {} (exit status {}); {}\n{}", clang, llvm_major, status,
         install_hint(), log.str());
  }
  llvm::StringRef line = log.substr(log.rfind('\n', first_error) + 1).split('\n').first;
  std::size_t number = 0;
  if (line.consume_front(names_file) && line.consume_front(":") && !line.consumeInteger(10, number) &&
      number - 1 < source.options.kernels.size()) {
    fail(Errc::not_found,
         "\"{}\" names no single kernel of {}; a template needs its arguments, as in reduce<float, 128>: {}",
         source.options.kernels[number - 1], source.options.name, line.split("error: ").second.str());
  }
  fail(Errc::compile_failed, "cannot compile {}:\n{}", source.options.name, log.rtrim().str());
}

std::vector<std::string> included_files(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> lines;
  list.split(lines, '\n', -1, false);
  std::set<std::string> files;
  for (const llvm::StringRef line : lines) {
    std::string path;
    for (std::size_t i = 0; i < line.size(); ++i) path += line[line[i] == '\\' && i + 1 < line.size() ? ++i : i];
    if (!path.starts_with(fmt::format("{}/", virtual_folder))) files.insert(std::move(path));
  }
  return {files.begin(), files.end()};
}

}  // namespace

std::string known_architecture(const std::string& wanted) {
  if (wanted == "sm_90a") return wanted;
  for (const unsigned number : {90, 89, 87, 86, 80, 75, 72, 70, 62, 61, 60, 53, 52}) {
    if (wanted.empty() || number <= architecture_number(wanted)) return fmt::format("sm_{}", number);
  }
  return "sm_50";
}

std::string find_clang() {
  const auto chosen = environment("SIMGPU_CLANG");
  if (!chosen && llvm::sys::fs::can_execute(SIMGPU_CLANG_PATH)) return SIMGPU_CLANG_PATH;
  const auto found = llvm::sys::findProgramByName(chosen.value_or(fmt::format("clang-{}", llvm_major)));
  if (found && llvm::sys::fs::can_execute(*found)) return *found;
  fail(Errc::unavailable, "cannot find Clang {}{}, which compiles kernels; {}", llvm_major,
       chosen ? fmt::format(" (SIMGPU_CLANG is \"{}\")", *chosen) : "", install_hint());
}

std::string run_clang_on_ir(IrStep step, std::string_view bitcode, const std::string& architecture) {
  const Workspace workspace;
  workspace.write("input", bitcode);
  std::vector<std::string> words{find_clang(),
                                 "-cc1",
                                 "-triple",
                                 ptx_triple,
                                 "-target-cpu",
                                 known_architecture(architecture),
                                 "-target-feature",
                                 "+ptx80",
                                 "-O3",
                                 "-x",
                                 "ir",
                                 workspace.path("input"),
                                 "-o",
                                 workspace.path("output")};
  if (step == IrStep::optimize) {
    // In a smaller model the optimiser makes tables of relative pointers, which PTX does not have.
    words.insert(words.end(), {"-mcmodel=large", "-emit-llvm-bc"});
    // Short loops spend their time in the remainder of a longer unrolling.
    words.insert(words.end(), {"-mllvm", "-unroll-max-count=4"});
  } else {
    words.insert(words.end(), {"-S", "-disable-llvm-passes", "-fno-verbose-asm"});
  }
  if (execute(words, workspace, install_hint()) != 0) {
    fail(Errc::unsupported, "Clang cannot make PTX of this program:\n{:.2000}", workspace.read("log"));
  }
  return workspace.read("output");
}

ClangOutput run_clang(const std::string& clang, const Source& source) {
  const Workspace workspace;
  write_inputs(workspace, source);
  int status = 1;
  if (has_default_prelude(source)) {
    workspace.write("prelude", embedded::cuda_prelude().front().contents);
    status = execute(command_line(clang, workspace, source, true), workspace, install_hint());
  }
  // Clang refuses the precompiled prelude where it or the system's headers are not those that simgpu was built with.
  if (status != 0) status = execute(command_line(clang, workspace, source, false), workspace, install_hint());
  ClangOutput output{workspace.read("output"), workspace.read("log"), included_files(workspace.read("includes"))};
  if (status != 0 || output.bitcode.empty()) fail_with_log(clang, source, status, output.log);
  if (const unsigned writer = llvm_major_of(output.bitcode); writer != llvm_major && writer != 0)
    fail(Errc::unavailable, "{} is Clang {}, and this simgpu needs Clang {}; {}", clang, writer, llvm_major,
         install_hint());
  return output;
}

}  // namespace simgpu::compiler
