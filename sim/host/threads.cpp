#include "host/threads.hpp"

#include <fmt/format.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>

#include "host/own_work.hpp"
#include "host/store_trace.hpp"
#include "host/tripwire.hpp"
#include "support/files.hpp"

namespace simgpu::sim {
namespace {

/// The file has the number of the system call that the thread is in, and its arguments.
bool waits_for_ever(const std::filesystem::path& task) {
  std::istringstream words(read_file(task / "syscall").value_or(""));
  long call = 0;
  std::uint64_t word = 0, operation = 0, value = 0, timeout = 0;
  words >> call >> std::hex >> word >> operation >> value >> timeout;
  operation &= FUTEX_CMD_MASK;
  return words && call == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) && timeout == 0;
}

struct TaskStatus {
  std::string state;
  unsigned long flags = 0;
  long ticks = 0;  ///< Of processor time.
};

/// Nothing if the thread is gone.
std::optional<TaskStatus> status_of(const std::filesystem::path& task) {
  constexpr int fields_before_flags = 5, fields_before_times = 4;
  const std::string text = read_file(task / "stat").value_or("");
  std::istringstream fields(text.substr(text.rfind(')') + 1));
  TaskStatus status;
  std::string skipped;
  fields >> status.state;
  for (int field = 0; field < fields_before_flags; ++field) fields >> skipped;
  fields >> status.flags;
  for (int field = 0; field < fields_before_times; ++field) fields >> skipped;
  long in_kernel = 0;
  fields >> status.ticks >> in_kernel;
  status.ticks += in_kernel;
  return fields ? std::optional(status) : std::nullopt;
}

/// Whether a thread that has been seen asleep will wake by itself, or has done so.
bool is_napping(const std::filesystem::path& task) {
  const std::string words = read_file(task / "syscall").value_or("");
  return words.starts_with("running") || words.starts_with(fmt::format("{} ", SYS_clock_nanosleep)) ||
         words.starts_with(fmt::format("{} ", SYS_nanosleep));
}

/// The system still lists a thread for a moment after it has been joined.
bool has_exited(const std::filesystem::path& task) {
  constexpr unsigned long is_exiting = 4;  // Linux's PF_EXITING
  const auto status = status_of(task);
  return !status || (status->flags & is_exiting) != 0;
}

}  // namespace

std::optional<std::uint64_t> status_field(const std::string& status, std::string_view name, int base) {
  const std::size_t at = status.find(name);
  if (at == std::string::npos) return std::nullopt;
  return std::strtoull(&status[at + name.size()], nullptr, base);
}

bool other_threads_are_asleep() {
  const std::string own = std::to_string(::gettid());
  std::error_code error;
  for (std::filesystem::directory_iterator task("/proc/self/task", error); task != end(task); task.increment(error)) {
    if (task->path().filename() != own && !waits_for_ever(task->path()) && !has_exited(task->path())) return false;
  }
  return !error;
}

void await_sleep(pid_t thread) {
  const std::string task = fmt::format("/proc/self/task/{}", thread);
  while (status_of(task).value_or(TaskStatus{"S"}).state != "S") std::this_thread::yield();
}

void run_aside(const std::function<void()>& work) {
  std::thread([&, caller = ::gettid()] {
    OwnWork::take_thread();
    await_sleep(caller);
    work();
  }).join();
}

struct Errand::Shared {
  enum class State : std::uint8_t { attended, unattended, ended };
  std::atomic<State> state = State::attended;
  std::atomic<pid_t> thread = 0;
  std::atomic<std::uint64_t> traced = store_trace::progress();
  std::atomic<long> ticks_when_traced = 0, sleeps_seen = 0, naps = 0;

  /// Returns false if it has ended.
  bool change(State from, State to) { return state.compare_exchange_strong(from, to) || from == to; }

  /// The time in which it is single-stepped does not count.
  bool sleeps_or_spins(bool is_patient) {
    constexpr long most_naps = 8;
    const long most_ticks = is_patient ? 100 : 10;
    const std::string task = fmt::format("/proc/self/task/{}", thread.load());
    const auto status = status_of(task);
    if (!status) return true;
    if (const std::uint64_t now = store_trace::progress(); traced.exchange(now) != now)
      ticks_when_traced = status->ticks;
    if (status->ticks - ticks_when_traced > most_ticks) return true;
    if (status->state != "S") return false;
    if (!is_patient || !is_napping(task)) return true;
    const auto sleeps = static_cast<long>(
        status_field(read_file(task + "/status").value_or(""), "\nvoluntary_ctxt_switches:").value_or(0));
    return (naps += sleeps_seen.exchange(sleeps) != sleeps ? 1 : 0) > most_naps;
  }

  /// It outlasts the work, since the tripwire cannot be armed until the thread has gone.
  void let_run(const std::function<bool()>& is_patient = {}) {
    while (thread == 0 || (thread != ::gettid() && !sleeps_or_spins(is_patient && is_patient())))
      std::this_thread::yield();
  }
};

Errand::Errand(std::function<void()> work, std::function<void()> if_unattended) : shared_(std::make_shared<Shared>()) {
  tripwire::end_rest();
  std::thread([shared = shared_, work = std::move(work), if_unattended = std::move(if_unattended)] {
    OwnWork::take_thread();
    shared->thread = ::gettid();
    work();
    const bool is_unattended = shared->state.exchange(Shared::State::ended) == Shared::State::unattended;
    shared->state.notify_all();
    if (is_unattended) if_unattended();
  }).detach();
}

bool Errand::settle(const std::function<bool()>& is_patient) {
  shared_->change(Shared::State::unattended, Shared::State::attended);
  shared_->let_run(is_patient);
  return !shared_->change(Shared::State::attended, Shared::State::unattended);
}

void Errand::wait() {
  if (shared_->change(Shared::State::unattended, Shared::State::attended)) shared_->state.wait(Shared::State::attended);
  shared_->let_run();
}

Coroutine::Coroutine(std::function<void()> body)
    : thread_([this, body = std::move(body)] {
        OwnWork::take_thread();
        std::unique_lock lock(mutex_);
        thread_id_ = ::gettid();
        changed_.wait(lock, [&] { return is_bodys_turn_; });
        lock.unlock();
        try {
          body();
        } catch (...) {
          error_ = std::current_exception();
        }
        lock.lock();
        has_ended_ = true;
        is_bodys_turn_ = false;
        changed_.notify_all();
      }) {}

void Coroutine::hand_over(bool to_body) {
  std::unique_lock lock(mutex_);
  is_bodys_turn_ = to_body;
  changed_.notify_all();
  changed_.wait(lock, [&] { return is_bodys_turn_ != to_body; });
}

bool Coroutine::resume() {
  hand_over(true);
  if (error_) std::rethrow_exception(error_);
  if (!has_ended_) await_sleep(thread_id_);
  return has_ended_;
}

void Coroutine::pause() { hand_over(false); }

}  // namespace simgpu::sim
