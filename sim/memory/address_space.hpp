#pragma once

#include <simgpu/memory_flags.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "checks/missing_wait.hpp"
#include "memory/pages.hpp"
#include "checks/target.hpp"
#include "checks/race/race_shadow.hpp"
#include "abi/abi.hpp"
#include "memory/definedness.hpp"

namespace simgpu::sim {

/// A buffer or a program's variable: memory that outlives a launch.
struct Allocation {
  Pages pages{};
  Target::Kind kind = Target::Kind::buffer;
  std::uint64_t buffer_id = 0;
  std::string name{};
  DataType element{};
  std::uint64_t address = 0;  ///< As kernels see it.
  MemoryFlags flags = MemoryFlags::read_write;
  Definedness definedness{};
  RaceShadow race_shadow{};
  std::size_t size = 0;  ///< Without the spare capacity that `pages` has.
  Visits visits{};
  bool is_on_host = false;  ///< Whether the host reads and writes it unseen, at the address that kernels have.

  [[nodiscard]] Target target() const { return {kind, address, size, buffer_id, name, {}, &element}; }
};

/// One device's table of slots. Its user locks it.
class AddressSpace {
 public:
  /// The slots below this stay empty: they hold null, small integers and the host's own pointers.
  static constexpr std::size_t first_launch_slot = 16;
  /// An index outside a viewer leads to this one, once it has been reported.
  static constexpr std::size_t reported_slot = first_launch_slot - 1;
  /// Those from `first_launch_slot` up to this are for the running launch's local and private arrays.
  static constexpr std::size_t first_allocation_slot = 1 << 16;

  /// Near the slot's middle, but staggered, so that no round index leads from one allocation to another.
  static constexpr std::uint64_t base_of(std::size_t slot) {
    return ((2 * slot + 1) << (slot_shift - 1)) + ((slot * slot * 2654435761U % 4093) << 30);
  }

  /// Without `checked`, kernels see the host's addresses and the table stays empty. With it, a buffer's address is an
  /// odd multiple of `alignment`, so that a kernel that counts on more goes wrong.
  AddressSpace(bool checked, std::size_t alignment)
      : checked_(checked), alignment_(alignment), table_(checked ? slot_count * sizeof(Region) : 0) {}

  [[nodiscard]] bool checked() const { return checked_; }
  [[nodiscard]] Region* regions() const { return table_.as<Region>(); }

  /// An address in or just beside an allocation on the host has that allocation's slot.
  [[nodiscard]] std::size_t slot_of(std::uint64_t address) const {
    const std::size_t slot = address >> slot_shift;
    return slot < reported_slot && !on_host_.empty() ? slot_on_host(address) : slot;
  }

  /// Gives the allocation its address. It must stay where it is until `remove`.
  void add(Allocation& allocation);
  void resize(Allocation& allocation, std::size_t size);
  void remove(const Allocation& allocation);

  /// Null unless an allocation is in the slot now.
  [[nodiscard]] Allocation* allocation_in(std::size_t slot) const;
  [[nodiscard]] std::vector<Allocation*> allocations() const;
  /// Whether an allocation has ever been in the slot.
  [[nodiscard]] bool was_used(std::size_t slot) const { return slot - first_allocation_slot < allocations_.size(); }

  /// What was last in a slot that was used and is empty now.
  [[nodiscard]] Target freed_in(std::size_t slot) const;

  /// Allocations on the host lie close together, so an overrun of one may land in another.
  [[nodiscard]] bool leaves_host_allocation(std::uint64_t root, std::uint64_t address) const;

  /// Where the whole access lies on the host, or null if it is in no one region.
  [[nodiscard]] std::byte* translate(const Access& access, ItemIndex item) const;

  /// The race check's, which goes on from launch to launch.
  Time clock = 0;

 private:
  struct Former {
    std::uint64_t address, buffer_id;
    std::string name;
  };
  struct HostRange {
    std::size_t size, slot;
  };

  [[nodiscard]] std::size_t slot_on_host(std::uint64_t address) const;
  void reuse(std::size_t slot);
  void place_on_host(const Allocation& allocation, std::size_t slot);

  bool checked_;
  std::size_t alignment_;
  Pages table_;
  std::vector<Allocation*> allocations_;  // by slot, from the first
  std::deque<std::size_t> quarantine_;
  std::map<std::size_t, Former> freed_;         // by slot
  std::map<std::uint64_t, HostRange> on_host_;  // by address, with those that are in quarantine
};

}  // namespace simgpu::sim
