/// The tags of global memory, which threads change by compare-and-swap.
#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// From the top, a tag has the group's index plus 1, the number of barriers that the group has passed, the work-item,
/// and the four flags. The count of barriers stops at the most that fits, and later ones then order nothing.
class TagLayout {
 public:
  /// These name no work-item. Each kind of atomic has one of its own after `everyone`, which has been read by several
  /// groups and written by none.
  enum Special : std::uint8_t { untouched, undefined, everyone };
  /// The first two are of the time since the last barrier, and the others of the whole launch.
  enum Flag : std::uint8_t { just_written = 1, shared = 2, written = 4, read = 8 };
  static constexpr unsigned item_shift = 4;
  static constexpr Tag conflict = untouched;

  explicit TagLayout(const Job& job);

  [[nodiscard]] bool fits() const { return phase_shift_ <= group_shift_; }
  [[nodiscard]] Tag first_of(std::uint64_t group) const { return static_cast<Tag>((group + 1) << group_shift_); }
  [[nodiscard]] Tag after_barrier(Tag tag) const {
    const Tag next = tag + (Tag{1} << phase_shift_);
    return (next ^ tag) >> group_shift_ == 0 ? next : tag;
  }
  static bool has_owner(Tag tag) { return tag >> item_shift != 0; }
  static bool is_atomic(Tag tag) { return tag > everyone && !has_owner(tag); }
  static bool is_changed(Tag tag) { return has_owner(tag) ? (tag & written) != 0 : tag > everyone; }

  /// What the tag becomes when the work-item `own` makes a claim of those `ClaimBits`, or `conflict`.
  [[nodiscard]] Tag claimed(Tag tag, Tag own, unsigned bits) const {
    if (const Tag key = bits >> atomic_key_shift)
      return tag == untouched || tag == everyone + key ? everyone + key : conflict;
    const bool writes = (bits & claim_writes) != 0;
    const Tag flags = (writes ? just_written | written : 0) | ((bits & claim_reads) != 0 ? read : 0);
    if (tag == untouched || (tag == undefined && (bits & claim_needs_value) == 0)) return own | flags;
    if (!has_owner(tag)) return tag == everyone && !writes ? tag : conflict;
    const bool was_written = (tag & written) != 0;
    if (was_written && (bits & claim_needs_unwritten) != 0) return conflict;
    const Tag difference = tag ^ own;
    if (difference >> group_shift_ != 0) return writes || was_written ? conflict : Tag{everyone};
    if (difference >> phase_shift_ != 0) return own | flags | (tag & (written | read));
    if (difference >> item_shift == 0 && (tag & shared) == 0) return tag | flags;
    return writes || (tag & just_written) != 0 ? conflict : tag | shared;
  }

 private:
  int phase_shift_, group_shift_;
};

/// Hands out the memory for one launch's tags. The device keeps it for the next.
class TagPool {
 public:
  explicit TagPool(std::vector<Pages>& slabs) : slabs_(slabs) {}
  /// Room for several blocks, for one thread.
  std::span<std::byte> take();

 private:
  std::vector<Pages>& slabs_;
  std::mutex mutex_;
  std::size_t taken_ = 0;
};

/// One allocation's tags in one launch. A chunk gets a block when it is first claimed, with a tag for each cell and a
/// copy of its bytes, so a launch pays only for what it touches.
class GlobalTags {
 public:
  static constexpr std::size_t chunk_bytes = 4096;

  /// With `notes_reads`, the tags tell a footprint.
  GlobalTags(Allocation& allocation, Usage usage, bool notes_reads);

  [[nodiscard]] unsigned shift() const { return shift_; }
  [[nodiscard]] Tag** blocks() const { return allocation_.tag_blocks.as<Tag*>(); }
  [[nodiscard]] std::size_t block_bytes() const { return tag_bytes() + (is_written_ ? chunk_bytes : 0); }
  /// Makes `block` the chunk's, unless another thread has just given it one. Returns the one that it has.
  Tag* open(std::size_t chunk, std::byte* block) const;

  // These are for when the threads have ended.
  /// Puts back what the launch has changed in the chunk.
  void undo(std::size_t chunk) const;
  /// Marks as initialised what the launch has written in `chunks`, of which `cells` had no value.
  void define(std::span<const std::size_t> chunks, std::uint64_t cells) const;
  void add_to(Footprint& footprint, std::size_t chunk) const;

 private:
  [[nodiscard]] std::size_t tag_bytes() const { return (chunk_bytes >> shift_) * sizeof(Tag); }
  [[nodiscard]] std::size_t bytes_in(std::size_t chunk) const {
    return std::min(chunk_bytes, allocation_.size - chunk * chunk_bytes);
  }
  [[nodiscard]] bool has_values(std::size_t begin, std::size_t end) const;
  /// Calls `visit(offset, size)` for each run of the chunk's cells whose tags pass the test.
  template <class Test, class Visit>
  void for_each_run(std::size_t chunk, const Test& test, const Visit& visit) const;

  Allocation& allocation_;
  unsigned shift_;
  bool is_written_;
  Tag first_tag_;  // of a cell that has a value
};

}  // namespace simgpu::sim
