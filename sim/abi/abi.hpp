/// The data that compiled kernels and the runtime share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "abi/addresses.hpp"
#include "abi/mailbox.hpp"
#include "abi/speculation.hpp"
#include "memory/pages.hpp"

namespace simgpu::sim {

struct RaceShadow;

/// One entry of the table of slots. An empty slot has size 0.
struct Region {
  std::uint64_t base = 0;
  std::uint64_t size = 0;
  std::byte* host = nullptr;
  /// A private array has one address for all work-items, and their copies lie this far apart on the host.
  std::uint64_t item_stride = 0;
  std::int64_t shadow_offset = 0;     ///< From a byte on the host to the one that tells its uninitialised bits.
  RaceShadow* race_shadow = nullptr;  ///< Null unless the runtime must see each access.
  const void* first_cells = nullptr;  ///< Of a local array's cells, as `RaceShadow` has them.
};

/// The addresses that a pointer parameter may lead to.
struct Bounds {
  std::uint64_t start = 0, size = 0;
  std::uint64_t write_size = size;  ///< 0 if the runtime must see each write.
};

/// A work-item's index in its group, with x varying fastest.
using ItemIndex = std::uint16_t;
using LocalId = std::array<std::uint16_t, 4>;

class Worker;
class Speculator;

/// Only `steps`, `has_progressed`, `preemptions` and what follows `offset` change while compiled code runs.
struct Context {
  Worker* worker = nullptr;
  Speculator* speculator = nullptr;  ///< Speculative code has this and the next two, and no `worker` or `regions`.
  const Window* windows = nullptr;   ///< Of each variable, and then as `bounds` has them.
  Tag local_phase = 0;               ///< The lowest local tag since the last barrier.
  const Region* regions = nullptr;
  const std::byte* arguments = nullptr;
  const std::uint64_t* addresses = nullptr;  ///< Of each of the image's variables.
  const Bounds* bounds = nullptr;            ///< Of each parameter, and then of each `HeldPointer`.
  const LocalId* local_ids = nullptr;
  Mailbox* mailboxes = nullptr;
  std::uint64_t* counts = nullptr;  ///< The worker's own, as the image's `measures` number them.
  std::int64_t steps = 0;           ///< How many are left before the `HangWatch` looks.
  bool has_progressed = false;      ///< A work-item that ends sets this, and sets `steps` to `first_steps`.
  /// Each preemption point rotates this, and yields if the lowest bit was set.
  std::uint64_t preemptions = 0;
  std::int64_t first_steps = 0;
  std::array<std::uint32_t, 3> group_id{}, group_size{}, groups{}, cluster_size{};
  std::array<std::uint32_t, 3> enqueued_size{};  ///< Of a group that is not the last of a non-uniform launch.
  std::uint32_t dimensions = 0;
  std::uint32_t shared_bytes = 0;
  std::uint64_t last_barrier = 0;  ///< The earliest `ShadowCell` since one fenced local memory.
  std::array<std::uint64_t, 3> offset{}, global_size{};
  std::int64_t slow_path_shadow_offset = 0;      ///< For the memory that `slow_access` has just returned.
  std::array<std::byte, 1024> passed_shadows{};  ///< Of a call's arguments, or of its result.
};

/// Runs each of `items` until it ends or waits. A kernel that never waits ignores `frames` and `states`.
using Entry = void(Context* context, std::byte* frames, std::uint32_t* states, const ItemIndex* items,
                   std::uint32_t count);
inline constexpr const char* entry_symbol = "simgpu_entry";

}  // namespace simgpu::sim
