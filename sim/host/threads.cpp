#include "host/threads.hpp"

#include <fmt/format.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <sstream>

#include "host/own_work.hpp"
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

bool sleeps_or_spins(pid_t thread) {
  constexpr long most_ticks = 10;
  constexpr int fields_before_time = 10;
  const std::string status = read_file(fmt::format("/proc/self/task/{}/stat", thread)).value_or("");
  std::istringstream fields(status.substr(status.rfind(')') + 1));
  std::string state, skipped;
  fields >> state;
  for (int field = 0; field < fields_before_time; ++field) fields >> skipped;
  long in_program = 0, in_kernel = 0;
  fields >> in_program >> in_kernel;
  return !fields || state == "S" || in_program + in_kernel > most_ticks;
}

}  // namespace

bool other_threads_are_asleep() {
  const std::string own = std::to_string(::gettid());
  std::error_code error;
  for (std::filesystem::directory_iterator task("/proc/self/task", error); task != end(task); task.increment(error)) {
    if (task->path().filename() != own && !waits_for_ever(task->path())) return false;
  }
  return !error;
}

void let_run(const std::function<pid_t()>& thread, const std::function<bool()>& has_ended) {
  while (!has_ended() && (thread() == 0 || !sleeps_or_spins(thread()))) std::this_thread::yield();
}

struct Errand::Shared {
  enum class State : std::uint8_t { attended, unattended, ended };
  std::atomic<State> state = State::attended;
  std::atomic<pid_t> thread = 0;

  /// Returns false if it has ended.
  bool change(State from, State to) { return state.compare_exchange_strong(from, to) || from == to; }
};

Errand::Errand(std::function<void()> work, std::function<void()> if_unattended) : shared_(std::make_shared<Shared>()) {
  std::thread([shared = shared_, work = std::move(work), if_unattended = std::move(if_unattended)] {
    shared->thread = ::gettid();
    work();
    OwnWork::begin();
    const bool is_unattended = shared->state.exchange(Shared::State::ended) == Shared::State::unattended;
    shared->state.notify_all();
    if (is_unattended) if_unattended();
  }).detach();
}

bool Errand::settle() {
  let_run([&] { return shared_->thread.load(); }, [&] { return shared_->state == Shared::State::ended; });
  return !shared_->change(Shared::State::attended, Shared::State::unattended);
}

void Errand::wait() {
  if (shared_->change(Shared::State::unattended, Shared::State::attended)) shared_->state.wait(Shared::State::attended);
}

Coroutine::Coroutine(std::function<void()> body)
    : thread_([this, body = std::move(body)] {
        OwnWork::begin();
        std::unique_lock lock(mutex_);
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
  return has_ended_;
}

void Coroutine::pause() { hand_over(false); }

}  // namespace simgpu::sim
