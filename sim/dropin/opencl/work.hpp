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
  std::size_t bytes;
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
using Work =
    std::variant<std::monostate, work::Read, work::Write, work::Copy, work::Fill, work::Map, work::Unmap, work::Launch>;

void queue_work(const Work& work, backend::Queue& stream);

}  // namespace simgpu::icd
