#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace simgpu::test {

/// A function of a vendor's library that returns 0 for success, called with no header and no linking.
template <class... Args>
class Raw {
 public:
  Raw(const char* library, const char* name) : name_(name) {
    void* handle = ::dlopen(library, RTLD_NOW);
    function_ = reinterpret_cast<int (*)(Args...)>(handle != nullptr ? ::dlsym(handle, name) : nullptr);
    if (function_ == nullptr) throw std::runtime_error(name_ + " is not in " + library);
  }

  void operator()(Args... args) const {
    if (const int status = function_(args...)) throw std::runtime_error(name_ + " returned " + std::to_string(status));
  }

 private:
  std::string name_;
  int (*function_)(Args...);
};

}  // namespace simgpu::test
