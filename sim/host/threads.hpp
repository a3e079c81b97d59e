/// Threads that stand in for a GPU's running beside the host, and what the system tells of the program's own.
#pragma once

#include <simgpu/export.hpp>

#include <sys/types.h>

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace simgpu::sim {

/// The number that follows `name` in the text of a thread's or a process's `status` file.
std::optional<std::uint64_t> status_field(const std::string& status, std::string_view name, int base = 10);

/// Whether every other thread waits, with no time limit, for something that only this one can do.
bool other_threads_are_asleep();
/// For a thread that is about to wait, so that it counts as asleep from now on.
void await_sleep(pid_t thread);
/// Runs simgpu's work while this thread sleeps. A signal's handler has too small a stack for it.
void run_aside(const std::function<void()>& work);

/// Work that calls the program, and so runs on a thread of its own: it may need a lock that its caller holds.
/// Copies stand for the same work.
class SIMGPU_API Errand {
 public:
  /// That thread goes on to call `if_unattended`, if nobody is waiting when `work` ends.
  Errand(std::function<void()> work, std::function<void()> if_unattended);

  /// Lets the thread have its turn, until it has gone, or sleeps or has long been busy, as it may be in waiting for the
  /// caller. While `is_patient` holds, that allows it a few naps and more time. Returns whether the work has ended.
  [[nodiscard]] bool settle(const std::function<bool()>& is_patient = {});
  void wait();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// A function that can pause and be resumed by any thread. It and its caller never run at once.
class Coroutine {
 public:
  explicit Coroutine(std::function<void()> body);

  /// Returns whether it has ended, and throws what it has thrown. If not, its thread is asleep. It must end before it
  /// is destroyed.
  [[nodiscard]] bool resume();
  /// For the function itself.
  void pause();

 private:
  /// Says whose turn it is, and waits until that has changed.
  void hand_over(bool to_body);

  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_bodys_turn_ = false, has_ended_ = false;
  std::exception_ptr error_;
  pid_t thread_id_ = 0;
  std::jthread thread_;
};

}  // namespace simgpu::sim
