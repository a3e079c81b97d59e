/// What speculative code and its runtime share. runtime/speculation/speculation.hpp tells how speculation works.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simgpu::sim {

/// What a launch has done with one cell of memory.
using Tag = std::uint32_t;

/// What an access is about to do with its cells. Above these bits, an atomic has a number for its operation.
enum ClaimBits : std::uint8_t {
  claim_reads = 1,
  claim_writes = 2,
  claim_needs_value = 4,      ///< It reads before it writes.
  claim_needs_unwritten = 8,  ///< Its read could miss a write of this launch.
};
inline constexpr unsigned atomic_key_shift = 4, most_atomic_keys = 13;

/// A local tag is 0 until its cell is written. Then it is `Context::local_phase` at the last access, plus twice the
/// work-item's index, plus 1 if that work-item has written it since the barrier. Those that several have read, and
/// those that atomics have changed, name work-items that do not exist.
namespace local_tag {

inline constexpr Tag shared = 1 << 13, phase_step = 1 << 14;
constexpr Tag atomic(unsigned key) { return shared + 2 * key + 1; }

}  // namespace local_tag

struct Watch;

/// The memory that the accesses through one pointer may reach.
struct Window {
  std::uint64_t start = 0, read_size = 0, write_size = 0;
  std::byte* host = nullptr;       ///< Of `start`.
  Watch* watch = nullptr;          ///< Null if its cells need no claims.
  Tag* local_tags = nullptr;       ///< Of a local array.
  std::int64_t shadow_offset = 0;  ///< Of a private array, as a `Region` has it.
};

}  // namespace simgpu::sim
