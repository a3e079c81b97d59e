#include "core/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "support/environment.hpp"
#include "support/fail.hpp"

namespace simgpu {

SharedLibrary::SharedLibrary(std::string what, const char* variable, std::vector<std::string> files,
                             const std::string& remedy)
    : what_(std::move(what)) {
  if (const auto chosen = environment(variable)) files = {*chosen};
  std::string cause;
  for (const std::string& file : files) {
    handle_ = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
    if (cause.empty()) cause = ::dlerror();
  }
  fail(Errc::unavailable, "cannot open {} ({}); {}, or set {} to its path", what_, cause, remedy, variable);
}

void* SharedLibrary::find(const char* name) const { return ::dlsym(handle_, name); }

void SharedLibrary::fail_too_old(const char* name) const {
  fail(Errc::unavailable, "{} ({}) is too old to have {}; update it", what_, path(), name);
}

std::string SharedLibrary::path() const {
  const link_map* map = nullptr;
  return ::dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

}  // namespace simgpu
