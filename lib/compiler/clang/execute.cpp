#include "compiler/clang/execute.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <sys/resource.h>

#include <array>

#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/limits.hpp"

namespace simgpu::compiler {

int execute(const std::vector<std::string>& words, const Workspace& workspace, std::string_view hint) {
  // Variables such as CPATH would change the result behind the cache's back, so Clang gets none of them.
  std::vector<std::string> variables;
  for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
    if (const auto value = environment(name)) variables.push_back(fmt::format("{}={}", name, *value));
  }
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  const std::vector<llvm::StringRef> child_environment(variables.begin(), variables.end());
  workspace.write("log", "");
  const std::string log = workspace.path("log");
  const std::array<std::optional<llvm::StringRef>, 3> streams{llvm::StringRef(), log, log};
  std::string cause;
  bool not_started = false;
  const rlim_t seconds = limit::compile_seconds.value();
  const rlim_t bytes = limit::compile_bytes.value();
  const auto child =
      llvm::sys::ExecuteNoWait(words.front(), arguments, child_environment, streams, 0, &cause, &not_started);
  if (not_started) fail(Errc::unavailable, "cannot run {}: {}; {}", words.front(), cause, hint);
  // LLVM's own limits would take over the caller's SIGALRM. These fail only where a lower one is in force.
  for (const auto& [resource, most] : {std::pair{RLIMIT_CPU, seconds}, {RLIMIT_DATA, bytes}}) {
    const rlimit bound{most, most};
    ::prlimit(child.Pid, resource, &bound, nullptr);
  }
  std::optional<llvm::sys::ProcessStatistics> usage;
  int status = llvm::sys::Wait(child, std::nullopt, &cause, &usage).ReturnCode;
  // There is no status in a program that ignores SIGCHLD or reaps every child. Clang names its output once it is whole.
  if (!usage) status = llvm::sys::fs::exists(workspace.path("output")) ? 0 : 1;
  if (status == 0) return 0;
  const std::string said = workspace.read("log");
  const auto says = [&](std::string_view text) { return said.find(text) != std::string::npos; };
  const auto exceeded = [&](const Limit& bound) {
    fail(Errc::compile_failed, "compiling exceeded {}\n{:.2000}", bound.description(), said);
  };
  // The kernel counts in ticks, so it may stop a process just short of its time.
  if (status < 0 && usage &&
      std::chrono::duration<double>(usage->TotalTime).count() > 0.9 * static_cast<double>(seconds))
    exceeded(limit::compile_seconds);
  // The log quotes the source, which may name the exception too.
  if (says("LLVM ERROR: out of memory") || says("throwing an instance of 'std::bad_alloc'"))
    exceeded(limit::compile_bytes);
  if (says("recursive template instantiation exceeded maximum depth")) exceeded(limit::template_depth);
  return status;
}

}  // namespace simgpu::compiler
