/// What a queue can be asked to do, as data that can be looked at and changed until it runs.
#pragma once

#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "core/cuda_runtime.hpp"
#include "device/transfers.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

struct Machine;
struct Stream;
class Timeline;

namespace commands {

struct Upload {
  backend::Place target;
  backend::HostPlace source;
  backend::Box box;
  std::shared_ptr<Snapshot> snapshot{};  ///< If set, the bytes come from here.
};

struct Download {
  backend::HostPlace target;
  backend::Place source;
  backend::Box box;
};

struct Copy {
  backend::Place target, source;
  backend::Box box;
};

struct Fill {
  backend::Place target;
  std::vector<std::byte> pattern;
  backend::Box box;
};

/// Waits until `count` commands of another stream have completed.
struct WaitFor {
  std::shared_ptr<Stream> stream;
  std::uint64_t count;
};

/// Calls a function of the program's, which must not use the device.
struct HostCall {
  std::function<void()> function;
};

/// Counts as a write, and does none. It stands for allocating or freeing, or for the end of an upload.
struct Claim {
  backend::Place place;
  backend::Box box;
};

struct SetAllocated {
  std::shared_ptr<backend::Memory> memory;
  bool is_allocated;
};

/// A call of a math library.
struct Compute {
  std::function<void(backend::ComputeMemory&)> work;
};

}  // namespace commands

/// Every kind of command. Each has an `execute` in commands.cpp.
using Work =
    std::variant<commands::Upload, commands::Download, commands::Copy, commands::Fill, QueuedLaunch, commands::WaitFor,
                 commands::HostCall, commands::Claim, commands::SetAllocated, commands::Compute>;

/// What a command does when it cannot go on without the host: a callback that sleeps, or a kernel that polls a flag.
enum class Pace : std::uint8_t { may_pause, to_the_end };

/// One command while it runs.
struct Running {
  const CommandInfo& command;
  std::shared_ptr<void>& progress;  ///< It is kept while the command pauses.
  Pace pace;
  Machine& machine;
  Timeline& timeline;

  /// Whether what it touches must be noted.
  [[nodiscard]] bool is_watched() const;
  void visit(Allocation& allocation, const Touched& touched) const;
  void visit(AccessKind kind, const backend::Place& place, const backend::Box& box) const;
};

/// Carries the command out, and gives its findings to the machine. Returns false if it has paused.
bool run_command(const Work& work, const Running& running);
bool run_launch(const QueuedLaunch& launch, const Running& running);
void run_compute(const commands::Compute& compute, const Running& running);

/// Whether running it before the host asks for it might block, on another stream or in a program's callback.
bool may_block(const Work& work);

Touched touching(AccessKind kind, const backend::Place& place, const backend::Box& box);

}  // namespace simgpu::sim
