/// Shared virtual memory. The fine-grained kind is the host's own pages. The coarse-grained kind is a buffer that has
/// the address of its mappings, so each side sees the other's writes only through one, as on a GPU with its own memory.
#pragma once

#include "dropin/opencl/buffer.hpp"

namespace simgpu::icd {

/// What a `Buffer` has besides, if it is shared virtual memory.
struct Svm {
  /// Whether the host now has a copy of the byte, through a mapping of coarse memory.
  [[nodiscard]] bool shows(const std::byte* byte) const;
  /// Keeps the host from the bytes that no mapping has.
  void note_mapped(const Mapping& mapping, bool is_mapped);
  void guard_unmapped_bytes();

  sim::ByteRanges::Range addresses;
  std::uint64_t id = 0;
  bool is_on_host = false;
  std::vector<sim::ByteRanges::Range> mapped{};  ///< Addresses, in order.
  std::shared_ptr<void> guard{};
};

/// The allocation that has the byte, or null. One that has been freed is a finding, and throws.
std::shared_ptr<Buffer> svm_around(const void* byte);
/// Nothing if the box begins in none. One that ends outside is a finding, and throws.
std::optional<backend::Place> svm_place(const void* first, backend::Pitches pitches, const backend::Box& box);
/// For an array that the driver is about to read: reports it if it is shared virtual memory that is not mapped.
void check_svm_is_mapped(const void* array);
/// Frees it as a command on the stream.
void free_svm(Buffer& buffer, backend::Queue& stream);

}  // namespace simgpu::icd
