#include "stand_ins.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "installation.hpp"
#include "module/cache.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace simgpu::command {
namespace {

namespace fs = std::filesystem;

void set(const char* variable, const std::string& value) { ::setenv(variable, value.c_str(), 1); }

void prepend(const char* variable, const std::string& first) {
  const auto rest = environment(variable);
  set(variable, rest ? first + ':' + *rest : first);
}

/// A path with a space in it cannot be preloaded, and the loader then finds the name on its own path.
void preload(const fs::path& library) {
  prepend("LD_PRELOAD", library.string().find(' ') == std::string::npos ? library : library.filename());
}

std::optional<fs::path> find_on_path(const std::string& name) {
  const std::string path = environment("PATH").value_or("");
  for (const fs::path folder : split(path, ':')) {
    if (::access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return std::nullopt;
}

/// For ocl-icd and for Khronos's loader.
void make_the_only_platform(const Workspace& workspace) {
  workspace.write("vendors/simgpu.icd", find_dropin("libsimgpu_opencl.so").string() + '\n');
  for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) set(name, workspace.path("vendors/"));
  for (const char* name : {"OCL_ICD_FILENAMES", "OCL_ICD_DEFAULT_PLATFORM"}) ::unsetenv(name);
}

/// The library's CUDA backend must still find the GPU's driver, or that there is none.
void keep_real_driver() {
  if (environment("SIMGPU_CUDA_DRIVER")) return;
  void* driver = ::dlopen("libcuda.so.1", RTLD_LAZY);
  link_map* loaded = nullptr;
  set("SIMGPU_CUDA_DRIVER", driver != nullptr && ::dlinfo(driver, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) == 0
                                ? loaded->l_name
                                : "/usr/lib/libcuda.so.1");
}

void replace_cuda_libraries(const fs::path& folder, const std::string& program) {
  keep_real_driver();
  prepend("LD_LIBRARY_PATH", folder);
  // A program's own RPATH comes before that variable, and a library that is loaded already before both.
  const auto file = program.find('/') != std::string::npos ? fs::path(program) : find_on_path(program).value_or("");
  constexpr std::size_t room_for_names = 1 << 20;
  const std::string start = read_file(file, room_for_names).value_or("");
  for (const fs::path& library : fs::directory_iterator(folder)) {
    const std::string name = library.filename();
    const std::string entry = '\0' + name + '\0';  // `find` would stop at each of a binary's many zeros
    if (start.starts_with("\177ELF") && name.starts_with("libcu") &&
        ::memmem(start.data(), start.size(), entry.data(), entry.size()) != nullptr)
      preload(library);
  }
}

void stop_compilers_at_ptx(const Workspace& workspace, const fs::path& folder) {
  preload(folder / "libsimgpu_stop_at_ptx.so");
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");  // it would refuse to come after a preloaded library
  prepend("PYTHONPATH", folder);
  if (find_on_path("nvcc")) {
    workspace.write("bin/made-by-simgpu", "");
    fs::create_symlink(folder / "nvcc", workspace.path("bin/nvcc"));
    prepend("PATH", workspace.path("bin"));
  }
  for (const char* name : {"TRITON_PTXAS_PATH", "TRITON_PTXAS_BLACKWELL_PATH"}) set(name, folder / "ptxas");
  set("TRITON_LIBCUDA_PATH", folder);
  set("DISABLE_MMA_V3", "1");  // Triton would use `wgmma`
  // What these have kept from a run on a GPU is machine code.
  const fs::path caches = cache::private_folder().value_or(workspace.path("caches"));
  for (const char* name : {"TRITON_CACHE_DIR", "PYCUDA_CACHE_DIR", "NUMBA_CACHE_DIR"}) {
    const auto own = environment(name);
    const fs::path own_folder = own ? fs::path(*own) / "simgpu" : caches / "python" / name;
    std::error_code unwritable;  // whoever needs it says so
    if (!own || fs::exists(*own)) fs::create_directories(own_folder, unwritable);
    set(name, own_folder);
  }
}

}  // namespace

void put_stand_ins(const Workspace& workspace, const std::string& program) {
  make_the_only_platform(workspace);
  const fs::path folder = find_stand_ins();
  replace_cuda_libraries(folder, program);
  stop_compilers_at_ptx(workspace, folder);
}

}  // namespace simgpu::command
