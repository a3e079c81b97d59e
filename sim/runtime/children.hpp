#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// What one grid asks of the device's runtime. Nothing of it runs until that grid has ended.
class Children {
 public:
  /// One command for one of the grid's streams.
  struct Request {
    enum class Kind : std::uint8_t { launch, tail_launch, record, wait };

    Kind kind = Kind::launch;
    std::uint64_t stream = 0, event = 0;
    std::uint32_t kernel = 0;  ///< In the `Interface`.
    backend::Geometry geometry{};
    std::vector<std::string> arguments{};
    const SourceLocation* where = nullptr;
    /// What the grid has touched between the request before and this one.
    std::vector<std::pair<Allocation*, Touched>> touched_before{};
  };
  /// A work-item's group and its index there.
  using Thread = std::pair<std::array<std::uint64_t, 3>, ItemIndex>;

  explicit Children(const Interface& program) : interface(program) {}

  const Interface& interface;
  std::vector<Request> requests;
  /// The launches whose arguments each is computing, the innermost last.
  std::map<Thread, std::vector<Request>> begun;
  /// Why the last launch of each was refused. It is empty once the work-item has seen the error.
  std::map<Thread, std::string> refusals;
  std::map<Thread, std::uint64_t> implicit_streams;
  std::uint64_t last_handle = 16;  ///< The lower ones have fixed meanings.
};

/// Takes all that the footprints have, and leaves them empty.
std::vector<std::pair<Allocation*, Touched>> take_touches(Footprints& footprints);

}  // namespace simgpu::sim
