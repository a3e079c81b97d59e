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
///
/// Following an access costs about as much as its race check, so in a long launch the buffers rest between spells.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <unordered_map>

#include "abi/shadow_cell.hpp"
#include "abi/site.hpp"

namespace simgpu::sim {

class StoreBuffers {
 public:
  struct Party {
    std::uint64_t group = 0;
    std::uint32_t item = 0;
    bool operator==(const Party&) const = default;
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

  /// Without `are_needed`, they always rest.
  explicit StoreBuffers(bool are_needed) : rest_(are_needed ? 0 : never) {}

  /// Counts a strong access toward the end of their rest. If it returns false, the access must be told to them.
  bool rest() {
    if (rest_ != 0) --rest_;
    return rest_ != 0;
  }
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
  };
  struct GroupBuffers {
    std::pmr::unordered_map<std::uint32_t, Buffer> items;
    bool has_ended = false;
    bool is_narrowly_fenced = false;  ///< By a total fence of the group's scope, and by no wider one since.
  };

  Buffer* buffer_of(Party party);
  Buffer& make_buffer(Party party);
  void count_access();
  /// The store of just these bytes. Those that only overlap them are shown and forgotten.
  Store* find(const Access& access);
  void show(Store& store);
  void show(Party by, Touch write, MemoryScope scope);
  void show_before(Party by, Step step, MemoryScope scope);
  [[nodiscard]] std::optional<Miss> miss_of(const Store& store, const Buffer& reader, MemoryScope scope);

  Step step_ = 0;
  std::uint64_t rest_, in_spell_ = 0;
  std::size_t sizes_ = 0;  // of all accesses, as bits
  std::pmr::unsynchronized_pool_resource memory_;
  std::pmr::unordered_map<const std::byte*, Store> stores_{&memory_};
  std::pmr::unordered_map<std::uint64_t, GroupBuffers> groups_{&memory_};
};

}  // namespace simgpu::sim
