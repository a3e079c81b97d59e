#pragma once

#include <simgpu/memory_flags.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "abi/abi.hpp"
#include "abi/image.hpp"
#include "checks/missing_wait.hpp"
#include "checks/race/race_shadow.hpp"
#include "checks/target.hpp"
#include "core/backend.hpp"
#include "memory/definedness.hpp"
#include "memory/pages.hpp"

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
  Pages tag_blocks{};    ///< Where each chunk has its `GlobalTags`. All are null between launches.
  std::size_t size = 0;  ///< Without the spare capacity that `pages` has.
  Visits visits{};
  backend::Memory* memory = nullptr;  ///< What core knows it as.
  std::size_t slot = 0;
  std::uint32_t skew = 0;  ///< As a `Variable` has it.
  /// The launch that its shadows are ready for, and what that may do with it.
  std::uint64_t prepared_in = 0;
  Usage usage{};
  /// The first byte and the end of each view whose address the host has taken.
  std::set<std::pair<std::uint64_t, std::uint64_t>> exposed{};
  bool is_released = false;  ///< Whether the user has let go of it, and only queued commands still hold it.
  bool is_on_host = false;   ///< Whether the host reads and writes it unseen, at the address that kernels have.

  [[nodiscard]] Target target() const { return {kind, address, size, buffer_id, name, {}, &element}; }
};

/// The registry of one device's allocations, living and lately freed, and the table of slots by which kernels find
/// them. Its user locks it.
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
  AddressSpace(bool checked, std::size_t alignment);
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;
  ~AddressSpace();

  [[nodiscard]] bool checked() const { return checked_; }
  [[nodiscard]] Region* regions() const { return table_.as<Region>(); }

  /// An address in or just beside an allocation on the host has that allocation's slot.
  [[nodiscard]] std::size_t slot_of(std::uint64_t address) const {
    const std::size_t slot = address >> slot_shift;
    return slot < reported_slot && !on_host_.empty() ? slot_on_host(address, kernel_margin) : slot;
  }

  /// As `slot_of`, but also without checks, and with no more margin than was asked for.
  [[nodiscard]] std::size_t owner_of(std::uint64_t address) const;
  /// Devices that are open at once put their allocations in different parts of a slot.
  [[nodiscard]] bool is_another_devices(std::uint64_t address) const;

  /// Gives the allocation its address. It must stay where it is until `remove`.
  void add(Allocation& allocation);
  void resize(Allocation& allocation, std::size_t size);
  void remove(const Allocation& allocation);

  /// Keeps a drop-in's own data with the allocation, until that leaves the quarantine. Addresses up to `margin` outside
  /// it then belong to it. Null data takes that back.
  void annotate(std::uint64_t address, std::shared_ptr<void> data, std::size_t margin);
  /// The data of the allocation, living or freed, that the address is in or has strayed from, or null.
  [[nodiscard]] std::shared_ptr<void> annotation_near(std::uint64_t address) const;
  /// Of an allocation that has one of these bytes of the host's, or null.
  [[nodiscard]] std::shared_ptr<void> annotation_in(std::uint64_t address, std::size_t size) const;

  /// Null unless an allocation is in the slot now.
  [[nodiscard]] Allocation* allocation_in(std::size_t slot) const;
  /// The living one that has this byte of the host's, or null.
  [[nodiscard]] Allocation* allocation_on_host(std::uint64_t address) const;
  /// Whether a living one has any of these bytes of the host's.
  [[nodiscard]] bool has_any_on_host(ByteRanges::Range bytes) const;
  [[nodiscard]] std::vector<Allocation*> allocations() const;
  /// The buffers that the user still has, by id. One is there twice while it is reallocated.
  [[nodiscard]] std::vector<Allocation*> buffers() const;
  /// Whether an allocation has ever been in the slot.
  [[nodiscard]] bool was_used(std::size_t slot) const { return slot - first_allocation_slot < records_.size(); }

  /// What was last in a slot that was used and is empty now.
  [[nodiscard]] Target freed_in(std::size_t slot) const;

  /// Allocations on the host lie close together, so an overrun of one may land in another.
  [[nodiscard]] bool leaves_host_allocation(std::uint64_t root, std::uint64_t address) const;

  /// Where the whole access lies on the host, or null if it is in no one region.
  [[nodiscard]] std::byte* translate(const Access& access, ItemIndex item) const;

  /// The race check's, which goes on from launch to launch.
  Time clock = 0;
  std::uint64_t launches = 0;
  std::vector<Pages> tag_slabs;  ///< Each speculative launch cuts its `GlobalTags` from these.

 private:
  /// How far from an allocation on the host a kernel's access still counts as an overrun of it.
  static constexpr std::size_t kernel_margin = 4096;

  /// What is known of a slot's last allocation.
  struct Record {
    Allocation* allocation = nullptr;  ///< Null once it is freed.
    std::uint64_t address = 0, size = 0, buffer_id = 0;
    std::string name{};
    std::shared_ptr<void> annotation{};
    std::size_t margin = 0;
  };

  [[nodiscard]] Record& record(std::size_t slot) { return records_[slot - first_allocation_slot]; }
  [[nodiscard]] const Record& record(std::size_t slot) const { return records_[slot - first_allocation_slot]; }
  /// Of the allocation whose margin, or else `least_margin`, the host's address is within. 0 if there is none.
  [[nodiscard]] std::size_t slot_on_host(std::uint64_t address, std::size_t least_margin) const;
  std::size_t take_slot();
  void place_on_host(std::size_t slot);

  bool checked_;
  std::size_t alignment_;
  std::size_t part_;  // of each slot
  Pages table_;
  std::deque<Record> records_;  // by slot, from the first
  std::set<std::size_t> living_;
  std::deque<std::size_t> quarantine_;
  std::map<std::uint64_t, std::size_t> on_host_;  // the slots of those that have the host's addresses, by address
};

}  // namespace simgpu::sim
