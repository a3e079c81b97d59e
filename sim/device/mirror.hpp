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
  /// The bytes that the host has written on its own since the last call. Looking takes time, so a large array waits
  /// for launches of enough `work_items`.
  ByteRanges changes(std::size_t work_items);
  /// The program may have the array back.
  void release();

 private:
  void guard_stale_bytes();

  Machine& machine_;
  std::byte* array_;
  std::size_t bytes_;
  std::uint64_t credit_;
  std::unique_ptr<Guard> copy_, stale_guard_;
  RangeMap<bool> stale_;
  ForbiddenBytes words_;
};

}  // namespace simgpu::sim
