#pragma once

#include <simgpu/memory_flags.hpp>

#include <cstdint>
#include <deque>
#include <functional>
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
#include "memory/poisoned_words.hpp"

namespace simgpu::sim {

/// A buffer, a program's variable, or memory from the `AllocationPool`.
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
  std::uint64_t serial = 0;  ///< It orders allocations by age.
  std::uint32_t skew = 0;    ///< As a `Variable` has it.
  /// The launch that its shadows are ready for, and what that may do with it.
  std::uint64_t prepared_in = 0;
  Usage usage{};
  /// The first byte and the end of each view whose address the host has taken.
  std::set<std::pair<std::uint64_t, std::uint64_t>> exposed{};
  bool is_released = false;  ///< Whether the user has let go of it, and only queued commands still hold it.
  bool is_on_host = false;   ///< Whether the host reads and writes it unseen, at the address that kernels have.
  bool owns_pages = false;   ///< Whether it starts a page of the host's, and nothing else is on its last one.
  /// If the host got it full of poison, none is left before this byte.
  std::size_t poison_start = SIZE_MAX;
  std::uint64_t alias = 0;  ///< As `MemoryRequest::alias`.
  std::uint64_t lives = 0;  ///< How often the pool has used it again.
  bool has_ended = false;   ///< Whether it has been freed but keeps its address, so that every access is a finding.

  [[nodiscard]] bool has_host_address() const { return is_on_host || alias != 0; }
  [[nodiscard]] PoisonedWords poisoned_words() const { return PoisonedWords({pages.data(), size}); }
  /// Moves `poison_start` over what has been written since.
  bool has_poison() {
    if (poison_start < size) poison_start = poisoned_words().find(poison_start, size);
    return poison_start < size;
  }
  [[nodiscard]] bool is_pooled() const { return kind >= Target::Kind::heap; }
  [[nodiscard]] Target target() const {
    return {.kind = kind,
            .base = address,
            .size = size,
            .buffer_id = buffer_id,
            .name = name,
            .element = &element,
            .language = Language::cuda,
            .has_ended = has_ended};
  }
};

/// The registry of one device's allocations, living and lately freed, and the table of slots by which kernels find
/// them. Its user locks it.
class AddressSpace {
 public:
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
    const std::size_t slot = virtual_slot_of(address);
    return slot == 0 && !on_host_.empty() ? slot_on_host(address, kernel_margin) : slot;
  }

  /// As `slot_of`, but also without checks, and with no more margin than was asked for.
  [[nodiscard]] std::size_t owner_of(std::uint64_t address) const;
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
  [[nodiscard]] Allocation* allocation_in(std::size_t slot) const {
    return was_used(slot) ? record(slot).allocation : nullptr;
  }
  /// The living one that has this byte of the host's, or null.
  [[nodiscard]] Allocation* allocation_on_host(std::uint64_t address) const;
  /// Whether a living one has any of these bytes of the host's.
  [[nodiscard]] bool has_any_on_host(ByteRanges::Range bytes) const;
  [[nodiscard]] std::vector<Allocation*> allocations() const;
  /// The buffers that the user still has, by id. One is there twice while it is reallocated.
  [[nodiscard]] std::vector<Allocation*> buffers() const;
  /// Whether an allocation has ever been in the slot.
  [[nodiscard]] bool was_used(std::size_t slot) const { return index_.as<Record*>()[slot] != nullptr; }

  /// What was last in a slot that was used and is empty now.
  [[nodiscard]] Target freed_in(std::size_t slot) const;

  /// Allocations on the host lie close together, so an overrun of one may land in another.
  [[nodiscard]] bool leaves_host_allocation(std::uint64_t root, std::uint64_t address) const;

  /// Where the whole access lies on the host, or null if it is in no one region.
  [[nodiscard]] std::byte* translate(const Access& access, ItemIndex item) const;

  /// For when a command is about to touch the allocation's bytes.
  void before_use(const Allocation& allocation) const {
    if (allocation.is_on_host && lift_guards) lift_guards(allocation);
  }

  /// Set if the host may be kept from some allocations by their pages' protection.
  std::function<void(const Allocation&)> lift_guards;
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

  [[nodiscard]] Record& record(std::size_t slot) { return *index_.as<Record*>()[slot]; }
  [[nodiscard]] const Record& record(std::size_t slot) const { return *index_.as<Record*>()[slot]; }
  /// Of the allocation whose margin, or else `least_margin`, the host's address is within. 0 if there is none.
  [[nodiscard]] std::size_t slot_on_host(std::uint64_t address, std::size_t least_margin) const;
  /// Among the first `count` of the arena. It is a freed one if more than `kept` are in quarantine.
  std::optional<std::size_t> take_slot_in(std::size_t arena, std::size_t count, std::size_t kept);
  std::size_t take_slot(const Allocation& allocation);
  void place_on_host(std::size_t slot);

  bool checked_;
  std::size_t alignment_;
  Pages table_;
  Pages index_;  // each slot's `Record`, or null
  std::deque<Record> records_;
  std::vector<std::size_t> slots_;               // that this device has taken
  std::map<std::uint64_t, Allocation*> living_;  // by `Allocation::serial`
  std::uint64_t serials_ = 0;
  std::array<std::deque<std::size_t>, arenas.size()> quarantines_;
  std::map<std::uint64_t, std::size_t> on_host_;  // the slots of those that have the host's addresses, by address
};

}  // namespace simgpu::sim
