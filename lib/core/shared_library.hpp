#pragma once

#include <string>
#include <vector>

namespace simgpu {

/// A driver that is opened at run time, so that one binary starts on any machine. It is never closed.
class SharedLibrary {
 public:
  /// Opens the file that the environment's `variable` names, or else the first of `files` that it can.
  /// Throws `Errc::unavailable`, with `what` and `remedy`.
  SharedLibrary(std::string what, const char* variable, std::vector<std::string> files, const std::string& remedy);

  /// Null if the library has no such function.
  [[nodiscard]] void* find(const char* name) const;
  /// Throws `Errc::unavailable` for a function that `find` did not find.
  [[noreturn]] void fail_too_old(const char* name) const;
  /// Where it was found.
  [[nodiscard]] std::string path() const;

 private:
  std::string what_;
  void* handle_ = nullptr;
};

template <class Signature>
class LibraryFunction;

/// One of a library's functions. Its absence is an error only when it is called.
template <class Result, class... Args>
class LibraryFunction<Result(Args...)> {
 public:
  LibraryFunction(const SharedLibrary& library, const char* name)
      : library_(library), name_(name), pointer_(reinterpret_cast<Result (*)(Args...)>(library.find(name))) {}

  [[nodiscard]] const char* name() const { return name_; }

  Result operator()(Args... args) const {
    if (pointer_ == nullptr) library_.fail_too_old(name_);
    return pointer_(args...);
  }

  /// For a destructor, which has nobody to tell of a failure.
  void attempt(Args... args) const noexcept {
    if (pointer_ != nullptr) pointer_(args...);
  }

 private:
  const SharedLibrary& library_;
  const char* name_;
  Result (*pointer_)(Args...);
};

}  // namespace simgpu
