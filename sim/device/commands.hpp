/// What a queue can be asked to do, as data that can be looked at and changed until it runs.
#pragma once

#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "device/downloads.hpp"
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

/// The host gets a copy, as on a GPU with its own memory, so that nothing works here that would not there.
struct Map {
  backend::Place place;
  backend::Box box;
  std::byte* data;
  bool writes;
};

struct Unmap {
  Map mapped;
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

/// Stands for freeing the memory: it counts as a write to all of it, and holds it until then.
struct Free {
  backend::Place place;
};

}  // namespace commands

/// Every kind of command. Each has an `execute` in commands.cpp.
using Work = std::variant<commands::Upload, commands::Download, commands::Copy, commands::Fill, commands::Map,
                          commands::Unmap, QueuedLaunch, commands::WaitFor, commands::HostCall, commands::Free>;

/// Carries the command out, and gives its findings to the timeline.
void run_command(const Work& work, const CommandInfo& command, Machine& machine, Timeline& timeline);

/// Whether running it before the host asks for it might block, on another stream or in a program's callback.
bool may_block(const Work& work);

Touched touching(AccessKind kind, const backend::Place& place, const backend::Box& box);

}  // namespace simgpu::sim
