#pragma once

#include "core/backend.hpp"
#include "cuda/driver.hpp"

namespace simgpu::cuda {

/// Device memory that something else owns.
struct Memory : backend::Memory {
  explicit Memory(Pointer address, std::shared_ptr<void> keeper = {}) : pointer(address), owner(std::move(keeper)) {}

  /// Core passes a backend only what that backend made.
  static Memory& of(backend::Memory& memory) { return static_cast<Memory&>(memory); }
  [[nodiscard]] std::uintptr_t native() const override { return pointer; }

  Pointer pointer;
  std::shared_ptr<void> owner;
  std::byte* mirror = nullptr;  ///< Where on the host it is mapped, if always at one place.
};

/// It waits for the GPU before it goes, which spares each launch from keeping its buffers alive.
class OwnMemory : public Memory {
 public:
  OwnMemory(Context context, const backend::MemoryRequest& request) : Memory(0), context_(context) {
    if (request.bytes == 0) return;
    const InContext current(context_);
    const int status = driver().allocate.status(&pointer, request.bytes);
    if (status != success) fail_with(status, request.description());
    mirror = request.host;
    if (!has(request.flags, MemoryFlags::alloc_host_ptr)) return;
    if (const int pinning = driver().allocate_pinned.status(&pinned_, request.bytes); pinning != success) {
      driver().free.attempt(pointer);
      fail_with(pinning, request.description() + " on the host");
    }
    mirror = static_cast<std::byte*>(pinned_);
  }

  ~OwnMemory() override {
    if (pointer == 0) return;
    const InContext current(context_);
    driver().synchronize_context.attempt();
    driver().free.attempt(pointer);
    if (pinned_ != nullptr) driver().free_pinned.attempt(pinned_);
  }

 private:
  Context context_;
  void* pinned_ = nullptr;
};

}  // namespace simgpu::cuda
