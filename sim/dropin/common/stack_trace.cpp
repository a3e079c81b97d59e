#include "dropin/common/stack_trace.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <csignal>

#include "compiler/host_lines.hpp"

namespace simgpu::dropin {
namespace {

const void* library_of(const void* code) {
  Dl_info info{};
  return ::dladdr(code, &info) != 0 ? info.dli_fbase : nullptr;
}

/// What the handler of a fault returns to.
const void* signal_return() {
  struct sigaction action{};
  ::sigaction(SIGSEGV, nullptr, &action);
  return reinterpret_cast<const void*>(action.sa_restorer);
}

}  // namespace

StackTrace StackTrace::here() {
  StackTrace trace;
  ::backtrace(trace.returns_.data(), static_cast<int>(trace.returns_.size()));
  return trace;
}

std::vector<SourceLocation> StackTrace::lines() const {
  const void* own = library_of(reinterpret_cast<const void*>(&library_of));
  std::vector<SourceLocation> all;
  bool is_interrupted = false;
  for (const void* address : returns_) {
    if (address == nullptr || library_of(address) == own) continue;
    // A call is just before the address that it returns to. What a signal interrupted is at its own.
    const auto* code = static_cast<const char*>(address) - (is_interrupted ? 0 : 1);
    is_interrupted = address == signal_return();
    std::ranges::move(compiler::host_lines_at(code), std::back_inserter(all));
  }
  return all;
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

}  // namespace simgpu::dropin
