#include "host/stack_trace.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <mutex>
#include <string_view>
#include <utility>

#include "compiler/host_lines.hpp"
#include "host/tripwire.hpp"

namespace simgpu::sim {
namespace {

thread_local const StackTrace* stand_in = nullptr;

/// The lines of Python's interpreter and of its modules in C are not the user's.
bool is_pythons(const void* code) {
  Dl_info info{};
  const std::string_view path = ::dladdr(code, &info) != 0 ? info.dli_fname : "";
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.starts_with("libpython") || name.starts_with("python") ||
         path.find("-packages/") != std::string_view::npos || path.find("/lib-dynload/") != std::string_view::npos;
}

}  // namespace

Author author_of(const void* code) {
  Dl_info info{};
  if (::dladdr(code, &info) == 0) return Author::user;
  const std::string_view path = info.dli_fname;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name.starts_with("libsimgpu")) return Author::simgpu;
  if (name.starts_with("libc.so") || name.starts_with("ld-linux")) return Author::c_library;
  return name.starts_with("lib") && (path.starts_with("/lib") || path.starts_with("/usr/lib")) ? Author::system
                                                                                               : Author::user;
}

StackTrace::StandIn::StandIn(const StackTrace& trace) : outer_(std::exchange(stand_in, &trace)) {}

StackTrace::StandIn::~StandIn() { stand_in = outer_; }

bool StackTrace::StandIn::exists() { return stand_in != nullptr; }

StackTrace StackTrace::here() {
  if (stand_in != nullptr) return *stand_in;
  StackTrace trace;
  trace.count_ = ::backtrace(trace.returns_.data(), static_cast<int>(trace.returns_.size()));
  // What a signal interrupted is made to look like a call. Only now is its code sure to be loaded.
  for (std::size_t i = 1; i < trace.count_; ++i) {
    if (tripwire::is_return_from_signal(trace.returns_[i - 1]))
      trace.returns_[i] = static_cast<char*>(trace.returns_[i]) + 1;
  }
  return trace;
}

std::vector<SourceLocation> StackTrace::lines() const {
  static auto& symbolizing = *new std::mutex;
  const std::scoped_lock lock(symbolizing);
  std::vector<const void*> calls;
  for (const void* address : returns()) {
    const auto* code = static_cast<const char*>(address) - 1;  // a call is just before the address that it returns to
    if (author_of(code) == Author::user && !is_pythons(code)) calls.push_back(code);
  }
  return compiler::host_lines_of(calls);
}

void StackTrace::place(Finding& finding) const {
  constexpr std::ptrdiff_t most_callers = 3;
  const auto all = lines();
  if (all.empty()) return;
  finding.where = all.front();
  finding.callers.assign(all.begin() + 1, all.begin() + std::min(std::ssize(all), 1 + most_callers));
}

std::optional<SourceLocation> StackTrace::line() const {
  const auto all = lines();
  return all.empty() ? std::nullopt : std::optional(all.front());
}

}  // namespace simgpu::sim
