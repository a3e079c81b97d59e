#pragma once

#include "device/forbidden_bytes.hpp"

namespace simgpu::sim {

/// The program's array behind a buffer with `use_host_ptr`. The device works on a copy, as a GPU may, so each side sees
/// the other's writes only through a mapping, or a transfer of the bytes to or from their own place. Its user locks it.
class Mirror {
 public:
  Mirror(Machine& machine, std::byte* array, std::size_t bytes);

  [[nodiscard]] std::byte* data() const { return array_; }

  /// A command has been queued that may write these bytes of the buffer.
  void outdate(const ByteRanges& bytes, const CommandInfo& command, const Target& buffer);
  /// Such a transfer has been queued.
  void update(std::size_t offset, backend::Pitches pitches, const backend::Box& box);
  /// For a launch that is about to run. Returns whether the host may have written any bytes on its own. Looking at all
  /// of a large array takes time, so with few `work_items` the answer is yes, and only what they touch is compared.
  [[nodiscard]] bool may_have_changed(std::size_t work_items);
  /// If so, this is for when the launch has ended. Returns the first of those bytes that it has read.
  [[nodiscard]] std::optional<ByteRanges::Range> first_change_read(const Touched& touched);
  /// The program may have the array back.
  void release();

 private:
  void guard_stale_bytes();
  void find_changes(ByteRanges::Range bytes);

  Machine& machine_;
  std::byte* array_;
  std::size_t bytes_;
  std::uint64_t credit_;
  std::unique_ptr<Guard> copy_, stale_guard_;
  RangeMap<bool> stale_, changed_;
  bool has_looked_ = false;  // at all of it, for the launch that is running
  ForbiddenBytes words_;
};

}  // namespace simgpu::sim
