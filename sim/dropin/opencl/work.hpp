/// What a command asks of the simulator, as data, since a user event may hold it back.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "core/backend.hpp"

namespace simgpu::icd {

struct Buffer;
struct Mapping;

namespace work {

struct Read {
  backend::HostPlace target;
  backend::Place source;
  backend::Box box;
};

struct Write {
  backend::Place target;
  backend::HostPlace source;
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

struct Map {
  std::shared_ptr<Buffer> buffer;
  std::shared_ptr<Mapping> mapping;
  backend::HostPlace target;
  bool discards;
};

struct Unmap {
  std::shared_ptr<Buffer> buffer;
  std::shared_ptr<Mapping> mapping;
};

/// A copy within the host's memory, by way of the device's.
struct Relay {
  Write write;
  Read read;
};

/// Of shared virtual memory.
struct Free {
  std::vector<std::shared_ptr<Buffer>> all;
};

/// With the arguments that the kernel had when it was queued.
struct Launch {
  struct Argument {
    std::string value{};
    std::size_t local_bytes = 0;
    std::shared_ptr<Buffer> buffer{};
  };

  /// They point into this.
  [[nodiscard]] std::vector<backend::Argument> backend_arguments() const;

  std::shared_ptr<backend::Kernel> kernel;
  backend::Geometry geometry{};
  std::vector<Argument> arguments{};
};

}  // namespace work

/// Every kind of command. Each has a `queue_on` in work.cpp. A marker or a barrier is the empty one.
using Work = std::variant<std::monostate, work::Read, work::Write, work::Copy, work::Fill, work::Map, work::Unmap,
                          work::Relay, work::Free, work::Launch>;

/// A read or a write. It is a copy if the host's side is shared virtual memory that is not mapped.
Work transfer_work(bool reads, const backend::Place& place, const backend::HostPlace& host, const backend::Box& box);
/// Throws if the two overlap.
Work copy_work(const backend::Place& target, const backend::Place& source, const backend::Box& box);
/// Throws unless it can fill so many bytes from that offset.
std::vector<std::byte> checked_pattern(const void* pattern, std::size_t pattern_bytes, std::size_t offset,
                                       std::size_t bytes);
void check_migration_flags(std::uint64_t flags);

void queue_work(const Work& work, backend::Queue& stream);

}  // namespace simgpu::icd
