#include "toolkit.hpp"

#include <fmt/format.h>

#include "../installation.hpp"
#include "../usage_error.hpp"
#include "compiler/clang/clang.hpp"
#include "compiler/clang/toolkit.hpp"
#include "compiler/host_object.hpp"
#include "module/cache.hpp"
#include "module/digest.hpp"
#include "module/workspace.hpp"
#include "sources.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"

namespace simgpu::command {
namespace {

namespace fs = std::filesystem;

constexpr const char* mark_name = "made-by-simgpu";

/// A file that is right already keeps its time, so that no build starts again.
void put(const fs::path& file, std::string_view contents, unsigned mode = 0644) {
  fs::create_directories(file.parent_path());
  if (read_file(file) != contents && !replace_file(file, {contents}, mode))
    throw UsageError(fmt::format("cannot write {}: {}", file.string(), last_system_error()));
}

void link(const fs::path& name, const fs::path& target) {
  std::error_code raced;
  if (fs::read_symlink(name, raced) == target) return;
  fs::remove(name, raced);
  fs::create_symlink(target, name, raced);
}

std::string quoted_for_shell(std::string_view text) {
  std::string quoted = "'";
  for (const char next : text) quoted += next == '\'' ? R"('\'')" : std::string(1, next);
  return quoted + "'";
}

/// A library with the runtime's symbols, whose own name is the runtime's whole path. A program that is linked with it
/// loads the runtime from there, and so needs no search path, as it would not with NVIDIA's static one.
std::string make_stub() {
  const std::string runtime = find_dropin("libsimgpu_cudart.so");
  std::string text;
  for (const std::string& name : compiler::exported_functions(runtime))
    text += fmt::format(".globl {0}\n.type {0}, %function\n{0}: .byte 0\n", name);
  const Workspace workspace;
  workspace.write("stub.s", text + ".section .note.GNU-stack\n");
  run_step({}, {compiler::find_clang(), "-shared", "-nostdlib", "-s", "-Xlinker", "-soname=" + runtime,
                workspace.path("stub.s"), "-o", workspace.path("stub")});
  return workspace.read("stub");
}

/// Meson has the C++ compiler link with -lcudart and no folder, which finds nothing or NVIDIA's library. That compiler
/// takes its linker from the path, which has the toolkit first.
std::string linker_script(const fs::path& folder) {
  return fmt::format(R"(#!/bin/sh
IFS=:
for folder in $PATH; do
  [ -x "$folder/ld" ] && [ ! -e "$folder/../{}" ] && exec "$folder/ld" -L{} "$@"
done
echo "simgpu: there is no linker on the path" >&2
exit 1
)",
                     mark_name, quoted_for_shell((folder / "lib64").string()));
}

}  // namespace

fs::path make_toolkit(fs::path folder) {
  const std::string command = fs::canonical("/proc/self/exe");
  if (folder.empty()) {
    const auto home = cache::private_folder();
    if (!home) throw UsageError("the cache's folder cannot be written, so name one: simgpu toolkit FOLDER");
    folder = *home / ("toolkit-" + digest(command).substr(0, 12));
  }
  folder = fs::absolute(folder).lexically_normal();
  if (fs::exists(folder) && !fs::is_empty(folder) && !fs::exists(folder / mark_name))
    throw UsageError(fmt::format("{} has other files in it; name a new folder", folder.string()));
  fs::create_directories(folder);
  if (!write_file(folder / mark_name, "", 0644))
    throw UsageError(fmt::format("cannot write in {}: {}", folder.string(), last_system_error()));

  put(folder / "bin/nvcc",
      fmt::format("#!/bin/sh\nexec {} cc --toolkit {} \"$@\"\n", quoted_for_shell(command),
                  quoted_for_shell(folder.string())),
      0755);
  put(folder / "bin/ld", linker_script(folder), 0755);
  put(folder / "version.txt", "CUDA Version 13.0.0\n");
  // Tools know a toolkit by these two.
  for (const char* sign : {"include/crt", "nvvm/libdevice"}) fs::create_directories(folder / sign);
  for (const fs::path& header : fs::directory_iterator(find_cuda_headers()))
    link(folder / "include" / header.filename(), header);
  // The host's compiler would go on to a toolkit among the system's headers, whose types clash with these.
  for (const fs::path& header : compiler::toolkit_headers(folders_in_environment())) {
    const fs::path name = header.filename();
    if (fs::is_regular_file(header) && !fs::exists(find_cuda_headers() / name))
      put(folder / "include" / name, fmt::format("#error \"simgpu does not have {}\"\n", name.string()));
  }
  if (fs::exists(find_cccl())) link(folder / "include/cccl", find_cccl());

  const fs::path libraries = folder / "lib64";
  const std::string stub = make_stub();
  for (const std::string_view name : own_libraries) {
    put(libraries / fmt::format("lib{}.so", name), stub, 0755);
    // The linker takes a script in the place of an archive.
    const std::string script = fmt::format("INPUT(\"{}\")\n", (libraries / "libcudart.so").string());
    for (const char* ending : {"", "_static"}) put(libraries / fmt::format("lib{}{}.a", name, ending), script);
  }
  link(folder / "lib", "lib64");
  link(libraries / "stubs", ".");
  return folder;
}

void describe_toolkit(const std::string& folder, const CcFlags& flags) {
  const std::string libraries = fmt::format("\"-L{}/lib64\"", folder);
  fmt::print(stderr, "#$ TOP={0}\n#$ PATH={0}/bin:{1}\n#$ INCLUDES=\"-I{0}/include\"\n", folder,
             environment("PATH").value_or(""));
  fmt::print(stderr, "#$ SYSTEM_INCLUDES=\"-isystem\" \"{}/include/cccl\"\n#$ LIBRARIES={}\n", folder, libraries);
  fmt::print(stderr, "#$ simgpu cc -arch compute_{}\n", flags.architecture());
  fmt::print(stderr, "#$ {} {} -lcudadevrt -lcudart_static -lrt -lpthread -ldl\n", flags.host_compiler.value_or("g++"),
             libraries);
}

}  // namespace simgpu::command
