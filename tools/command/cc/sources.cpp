#include "sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "../child.hpp"
#include "../installation.hpp"
#include "../usage_error.hpp"
#include "../write_output.hpp"
#include "compiler/clang/clang.hpp"
#include "compiler/clang/toolkit.hpp"
#include "compiler/compiler.hpp"
#include "compiler/host_accesses.hpp"
#include "compiler/host_object.hpp"
#include "compiler/nvcc_rules.hpp"
#include "compiler/portable_ptx.hpp"
#include "jit/build.hpp"
#include "mends.hpp"
#include "module/digest.hpp"
#include "module/embedded_code.hpp"
#include "module/workspace.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"

namespace simgpu::command {
namespace {

using Goal = CcFlags::Goal;

/// Line tables give the host's mistakes their lines, and a call that ends a function would leave no trace. Programs
/// that were written for GCC may overflow an `int` where only Clang would make use of that.
Words code_flags(const CcFlags& flags) { return Words{"-g1", "-fno-optimize-sibling-calls", "-fwrapv"} + flags.host; }

/// They come after all of a project's own.
Words last_folders() { return {"-idirafter", find_library_headers(), "-idirafter", find_cccl()}; }

Words source_flags(const CcFlags& flags, const std::string& language) {
  Words words{"-D__SIMGPU_CC__"};
  for (const std::string& folder : flags.include_paths) words.push_back("-I" + folder);
  if (language != "c") words.push_back("-std=" + flags.standard.value_or("c++17"));
  return words + Words{"-isystem", find_cuda_headers()} + last_folders() + flags.macros;
}

std::string depfile_of(const CcFlags& flags, const std::string& file, const std::string& output) {
  if (flags.goal == Goal::dependencies && !flags.depfile) return output.empty() ? "-" : output;
  const bool is_beside_output = flags.goal == Goal::objects && flags.output;
  return flags.depfile.value_or(
      (is_beside_output ? std::filesystem::path(flags.output.value_or("")) : std::filesystem::path(file).filename())
          .replace_extension(".d"));
}

std::string target_of(const CcFlags& flags, const std::string& file) {
  const std::string object = std::filesystem::path(file).filename().replace_extension(".o");
  return flags.dep_target.value_or(flags.goal == Goal::dependencies ? object : flags.output.value_or(object));
}

/// Has Clang write the rule for make to `depfile`.
Words dependency_flags(const CcFlags& flags, const std::string& file, const std::string& depfile) {
  if (flags.dependencies.empty()) return {};
  return flags.dependencies + Words{flags.dep_target ? "-MT" : "-MQ", target_of(flags, file), "-MF", depfile};
}

/// What both sides of a CUDA source must agree on. The id keeps two units' static names apart.
Words shared_flags(const CcFlags& flags, const std::string& file) {
  Words words = flags.preprocessor + Words{"-Wno-unknown-pragmas", "-Wno-unknown-cuda-version",
                                           fmt::format("-ftemplate-depth={}", limit::template_depth.value())};
  words = words + Words{"-U__CUDA_ARCH_LIST__", fmt::format("-D__CUDA_ARCH_LIST__={}0", flags.architecture())};
  // Libraries take this macro to mean nvcc's own dialect, but CMake knows the compiler by it.
  if (std::filesystem::path(file).filename() == "CMakeCUDACompilerId.cu") words.emplace_back("-D__NVCC__");
  if (!flags.is_relocatable) return words;
  const std::string identity =
      fmt::format("{} {}", std::filesystem::absolute(file).string(), fmt::join(flags.macros, " "));
  // The driver hands the id only to the device's side, and there it would otherwise add a random one.
  const std::string id = "-cuid=" + digest(identity);
  return words + Words{"-fgpu-rdc", id, "-Xclang", id};
}

/// Clang knows architectures up to 9.0, and a later one differs from that only in the macro.
std::string known_to_clang(const CcFlags& flags) {
  return compiler::known_architecture(fmt::format("sm_{}", flags.architecture()));
}

Words architecture_macro(const CcFlags& flags) {
  return {"-U__CUDA_ARCH__", fmt::format("-D__CUDA_ARCH__={}0", flags.architecture())};
}

Words hide_toolkit() {
  static const Workspace workspace;
  workspace.write("overlay", compiler::overlay_without_toolkit(folders_in_environment()));
  return {"-ivfsoverlay", workspace.path("overlay")};
}

Source device_side_of(const CcFlags& flags, const std::string& file) {
  BuildOptions options{.include_paths = {flags.include_paths.begin(), flags.include_paths.end()},
                       .standard = flags.standard.value_or(""),
                       .fast_math = flags.fast_math,
                       .contract = flags.contract,
                       .name = file,
                       .architecture = known_to_clang(flags)};
  std::ranges::remove_copy_if(folders_in_environment(), std::back_inserter(options.include_paths),
                              compiler::is_toolkit);
  Source source = make_source(Language::cuda, read_users_file(file), options);
  source.file = std::filesystem::absolute(file);
  source.clang_flags = Words{"-D__SIMGPU_CC__", "-D__SIMGPU_CHECKS__"} + last_folders() + architecture_macro(flags) +
                       flags.macros + shared_flags(flags, file);
  if (flags.flushes)
    source.clang_flags.push_back(fmt::format("-f{}gpu-flush-denormals-to-zero", *flags.flushes ? "" : "no-"));
  if (flags.divides_exactly) source.clang_flags.emplace_back("-fno-reciprocal-math");
  return source;
}

TranslationUnit compile_device_side(const CcFlags& flags, const std::string& file, Mends& mends) {
  Source source = device_side_of(flags, file);
  TranslationUnit unit = mends.compile(source);
  compiler::apply_nvcc_rules(unit, flags.architecture(), [&] {
    source.clang_flags = source.clang_flags + Words{compiler::marking_flags.begin(), compiler::marking_flags.end()};
    return compiler::compile_unit(source);
  });
  return unit;
}

/// Runs Clang on the host's side of a CUDA source, and again for as long as its errors can be mended.
void run_with_mends(const CcFlags& flags, const Words& words, Mends& mends) {
  const Workspace workspace;
  // Once one error could be mended, there are likely more than Clang stops at.
  for (Words limit;; limit = {"-ferror-limit=0"}) {
    const Words mended = words + mends.flags() + limit + Words{"-fno-color-diagnostics"};
    if (flags.is_verbose) fmt::print(stderr, "{}\n", fmt::join(mended, " "));
    const bool fails = run_child(mended, {}, workspace.path("log")).status != 0;
    const std::string log = workspace.read("log");
    if (fails && mends.mend_host_side(log)) continue;
    fmt::print(stderr, "{}", log);
    if (fails) throw StepFailed();
    return;
  }
}

/// Has `run_front_end` write IR, by the flags that it is given, and compiles what `adapt` makes of that, with the
/// host's accesses told.
void compile_host_side(const CcFlags& flags, const std::function<void(const Words&)>& run_front_end,
                       const std::string& output, const std::function<std::string(std::string)>& adapt) {
  const Workspace workspace;
  const Words no_passes{"-Xclang", "-disable-llvm-passes"};
  const Words clang = Words{compiler::find_clang(), "-Qunused-arguments"} + code_flags(flags) +
                      Words{"-w", "-c", workspace.path("host.bc")};
  // The front end names the files of --coverage after its output.
  const std::string first = output == "-" || is_written_through(output) ? workspace.path("first") : output;
  run_front_end(no_passes + Words{"-emit-llvm", "-c", "-o", first});
  std::string bitcode = read_file(first).value_or("");
  std::filesystem::remove(first);
  bitcode = adapt(std::move(bitcode));
  const bool optimizes =
      std::ranges::any_of(flags.host, [](const std::string& flag) { return flag.starts_with("-O") && flag != "-O0"; });
  if (optimizes) {
    workspace.write("host.bc", compiler::forbid_speculation(bitcode));
    run_step(flags, clang + Words{"-emit-llvm", "-o", workspace.path("optimized")});
    bitcode = workspace.read("optimized");
  }
  workspace.write("host.bc", compiler::instrument_host_accesses(bitcode));
  run_step(flags, clang + (optimizes ? no_passes : Words{}) + Words{"-o", output});
}

/// `side` is "host" or "device".
Words clang_for(std::string_view side, const CcFlags& flags, const std::string& file) {
  return Words{compiler::find_clang(),
               "-x",
               "cuda",
               fmt::format("--cuda-{}-only", side),
               "-nocudainc",
               "-nocudalib",
               "--cuda-path=/nonexistent",
               "--no-offload-new-driver",  // which would leave the registration of kernels to Clang's own linker
               "--cuda-gpu-arch=" + known_to_clang(flags),
               "-Xclang",
               "-target-sdk-version=12.5",  // the latest that Clang 19 knows; it decides how a launch is called
               "-Wno-c++11-narrowing",
               "-Wno-cuda-compat",
               "-Xclang",
               "-fcuda-allow-variadic-functions",
               "-Wno-unknown-warning-option",
               "-Qunused-arguments",
               "-include",
               "simgpu/prelude.h"} +
         source_flags(flags, "cu") + code_flags(flags) + shared_flags(flags, file) + hide_toolkit();
}

/// Each side may include what the other does not, so each gets a rule of its own for the one target.
void write_cuda_dependencies(const CcFlags& flags, const std::string& file, const std::string& output) {
  if (flags.dependencies.empty()) return;
  const Workspace workspace;
  const Words rule = dependency_flags(flags, file, workspace.path("rule")) +
                     Words{"-w", "-E", file, "-o", workspace.path("preprocessed")};
  run_step(flags, clang_for("host", flags, file) + rule);
  const std::string of_host = workspace.read("rule");
  run_step(flags, clang_for("device", flags, file) + architecture_macro(flags) + rule);
  const std::string depfile = depfile_of(flags, file, output);
  if (depfile == "-") return fmt::print("{}{}", of_host, workspace.read("rule"));
  write_output(depfile, {of_host, workspace.read("rule")});
}

void compile_cuda(const CcFlags& flags, const std::string& file, const std::string& output) {
  Mends mends;
  if (flags.goal == Goal::device_code) {
    const std::string ptx = compiler::make_portable_ptx(compile_device_side(flags, file, mends), flags.architecture(),
                                                        !flags.is_relocatable);
    // A program hands the other two to the driver as they are, so they need an end.
    const std::string_view end("", flags.extension == ".ptx" ? 0 : 1);
    return output == "-" ? fmt::print("{}{}", ptx, end) : write_output(output, {ptx, end});
  }
  ObjectFile device{flags.is_relocatable ? ObjectFile::Kind::object : ObjectFile::Kind::executable,
                    {compile_device_side(flags, file, mends)}};
  if (!flags.is_relocatable) check_device_code(device.units);
  const Workspace workspace;
  workspace.write("device", write_embedded_code(device, flags.architecture()));
  const Words words = clang_for("host", flags, file) +
                      Words{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", workspace.path("device"), file};
  compile_host_side(
      flags, [&](const Words& goal) { run_with_mends(flags, words + goal, mends); }, output,
      [&](const std::string& bitcode) { return compiler::adapt_host_code(bitcode, device.units.front()); });
}

}  // namespace

std::vector<std::filesystem::path> folders_in_environment() {
  std::vector<std::filesystem::path> all;
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    std::istringstream folders(environment(variable).value_or(""));
    for (std::string folder; std::getline(folders, folder, ':');) all.emplace_back(folder);
  }
  return all;
}

void run_step(const CcFlags& flags, const Words& words) {
  if (flags.is_verbose) fmt::print(stderr, "{}\n", fmt::join(words, " "));
  if (run_child(words).status != 0) throw StepFailed();
}

std::optional<std::string> language_of(const CcFlags& flags, const std::filesystem::path& file) {
  const std::string extension = file.extension();
  if (extension == ".o" || extension == ".a" || extension == ".so" ||
      file.filename().string().find(".so.") != std::string::npos)
    return std::nullopt;
  if (flags.language) return flags.language;
  if (extension == ".cu" || extension == ".c") return extension.substr(1);
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx" || extension == ".C") return "c++";
  throw UsageError(fmt::format("cannot tell the language of {}; name it with -x cu, -x c++ or -x c", file.string()));
}

Words host_compiler(const CcFlags& flags) {
  return flags.host_compiler ? Words{*flags.host_compiler}
                             : Words{compiler::find_clang(), "-Qunused-arguments", "-Wno-unknown-warning-option"};
}

void compile_source(const CcFlags& flags, const std::string& file, const std::string& output) {
  const std::string language = language_of(flags, file).value_or("");
  const bool only_preprocesses = flags.goal == Goal::preprocessed || flags.goal == Goal::dependencies;
  const Words step{only_preprocesses ? "-E" : "-c", file, "-o", output.empty() ? "-" : output};
  if (language != "cu" && flags.goal == Goal::device_code)
    throw UsageError(fmt::format("{} is no CUDA source; name it with -x cu", file));
  if (language != "cu") {
    const Words words = host_compiler(flags) + Words{"-x", language} + source_flags(flags, language) +
                        code_flags(flags) + flags.preprocessor +
                        dependency_flags(flags, file, depfile_of(flags, file, output));
    if (flags.host_compiler) return run_step(flags, words + step);
    if (only_preprocesses) return run_step(flags, words + hide_toolkit() + step);
    return compile_host_side(
        flags, [&](const Words& goal) { run_step(flags, words + hide_toolkit() + Words{file} + goal); }, output,
        std::identity());
  }
  if (flags.goal == Goal::preprocessed) {
    run_step(flags, clang_for("host", flags, file) + step);
  } else if (flags.goal != Goal::dependencies) {
    compile_cuda(flags, file, output);
  }
  write_cuda_dependencies(flags, file, output);
}

void check_device_code(std::span<const TranslationUnit> units) { sim::check_support(compiler::link(units)); }

}  // namespace simgpu::command
