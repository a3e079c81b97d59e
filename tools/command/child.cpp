#include "child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "usage_error.hpp"

namespace simgpu::command {
namespace {

/// Keeps the signals that `run_child` waits for from being delivered.
class HeldSignals {
 public:
  HeldSignals() {
    ::sigemptyset(&held_);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) ::sigaddset(&held_, signal);
    std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, a child leaves no status
    ::pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  [[nodiscard]] const sigset_t& before() const { return before_; }

  /// Waits a moment for one. A terminal sends its own to the child too.
  void pass_on(pid_t child) const {
    constexpr timespec moment{.tv_sec = 0, .tv_nsec = 20'000'000};
    siginfo_t details{};
    const int signal = ::sigtimedwait(&held_, &details, &moment);
    if (signal > 0 && signal != SIGCHLD && details.si_code != SI_KERNEL) ::kill(child, signal);
  }

 private:
  sigset_t held_{}, before_{};
};

pid_t spawn(const std::vector<std::string>& words, const sigset_t& mask, const std::string& log) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &mask);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  if (!log.empty())
    ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, arguments.front(), &actions, &attributes, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  ::posix_spawnattr_destroy(&attributes);
  if (error != 0)
    throw UsageError(fmt::format("cannot run {}: {}", words.front(), std::generic_category().message(error)));
  return child;
}

}  // namespace

Ending run_child(const std::vector<std::string>& words, const std::function<void()>& meanwhile,
                 const std::string& log) {
  const HeldSignals signals;
  const pid_t child = spawn(words, signals.before(), log);
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (meanwhile) meanwhile();
    signals.pass_on(child);
  }
  return WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), WTERMSIG(status)} : Ending{WEXITSTATUS(status)};
}

}  // namespace simgpu::command
