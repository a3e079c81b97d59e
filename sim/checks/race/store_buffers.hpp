/// The weak outcomes of atomics and flags. Memory always has the latest value, so a write is late only in that another
/// work-item's read *misses* it, and gets the value from before.
///
/// The model is that of store buffers. A strong write is *shown* to the others at its work-item's next total fence or
/// barrier, or once one of them has read it or a write that releases it. A read may have taken place at any time since
/// its work-item's last strong access or fence, so it may miss a write that was not shown by then.
///
/// Most misses would only give what another schedule gives. So a read misses only where that may lead to an outcome
/// that no schedule has, which is in these shapes:
/// - Store buffering: its work-item has written elsewhere with no fence since, and the writer may yet read that.
/// - The same, seen from the other side: the writer has gone on to read what this work-item has written.
/// - Message passing: its work-item has seen a later write of the same writer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "abi/shadow_cell.hpp"
#include "abi/site.hpp"

namespace simgpu::sim {

class StoreBuffers {
 public:
  struct Party {
    std::uint64_t group = 0;
    std::uint32_t item = 0;
    auto operator<=>(const Party&) const = default;
  };
  /// A strong access that is about to happen.
  struct Access {
    Party by;
    const std::byte* host;
    std::size_t size;
    SiteId site;
    Time time;         ///< On the race check's clock.
    Time plain_write;  ///< The last one to its bytes.
    bool may_be_late;  ///< Whether this read may miss a write, or this write may be missed.
  };
  struct Miss {
    std::uint64_t value;
    SiteId write;
    bool is_weak;  ///< Whether it is already clear that no schedule has this outcome.
  };

  std::optional<Miss> read(const Access& access);
  /// With `releases`, it has release order itself. With `is_update`, it builds on the write before it.
  void write(const Access& access, bool releases, bool is_update);
  /// A total fence is sequentially consistent, and any other only releases.
  void fence(Party by, bool is_total, MemoryScope scope);
  /// Shows all of the group's writes, as its barriers do.
  void drain(std::uint64_t group);
  void end_group(std::uint64_t group);
  /// Shows every write.
  void clear();

 private:
  /// It counts the calls above.
  using Step = std::uint64_t;
  static constexpr Step never = UINT64_MAX;

  /// The latest strong write to some bytes.
  struct Store {
    Access access;
    std::uint64_t old_value = 0;
    Step step = 0;
    Step releases_before = 0;                 ///< Its work-item's earlier writes are shown with it.
    std::array<Step, 2> shown{never, never};  ///< By the `MemoryScope` that the reader shares with the writer.
  };
  struct Touch {
    const std::byte* host = nullptr;
    Step step = 0;
  };
  /// What one work-item has done since its last barrier.
  struct Buffer {
    std::array<Touch, 8> writes{};  ///< The newest first.
    Touch read{};                   ///< The last.
    Step last = 0, release_fence = 0;
    std::array<Step, 2> total_fence{};  ///< By `MemoryScope`.
    Party seen_writer{};
    Step seen_write = 0;
    bool has_ended = false;
  };

  /// The store of just these bytes. Those that only overlap them are shown and forgotten.
  Store* find(const Access& access);
  void show(Store& store);
  void show(Party by, Touch write, MemoryScope scope);
  void show_before(Party by, Step step, MemoryScope scope);
  [[nodiscard]] std::optional<Miss> miss_of(const Store& store, const Buffer& reader, MemoryScope scope) const;

  Step step_ = 0;
  std::map<const std::byte*, Store> stores_;
  std::map<Party, Buffer> buffers_;
  std::set<std::uint64_t> narrowly_fenced_;  // groups with a total fence of their own scope, and no wider one since
};

}  // namespace simgpu::sim
