#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "cuda/driver.hpp"

namespace simgpu::cuda {

/// Moves large blocks between pageable memory and the GPU. One thread cannot fill the bus, so several copy chunks
/// through pinned memory at once. The caller has made the context current.
class Staging {
 public:
  explicit Staging(Context context) : context_(context) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  void upload(Pointer target, std::span<const std::byte> source, Stream stream);
  void download(std::span<std::byte> target, Pointer source, Stream stream);

 private:
  /// One thread's pinned chunk, and the event of the last copy that used it.
  struct Slot {
    void* chunk = nullptr;
    CUevent_st* copied = nullptr;
  };
  using Move = std::function<void(const Slot&, std::size_t offset, std::size_t bytes)>;

  /// Returns false, having done nothing, where the driver alone is as fast.
  bool in_chunks(const void* host, std::size_t bytes, const Move& move);
  void add_slots(std::size_t wanted);

  Context context_;
  std::mutex mutex_;
  std::vector<Slot> slots_;
};

}  // namespace simgpu::cuda
