#pragma once

#include <bit>
#include <memory>

#include "core/backend.hpp"
#include "opencl/loader.hpp"
#include "opencl/pending_reads.hpp"

namespace simgpu::opencl {

class Memory : public backend::Memory {
 public:
  /// Null for an empty buffer, which OpenCL does not have.
  explicit Memory(cl_mem memory) : memory_(memory) {}

  static cl_mem of(const backend::Memory& memory) { return std::bit_cast<cl_mem>(memory.native()); }
  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(memory_.get()); }

 private:
  Owned<cl_mem> memory_;
};

/// The device shares `queue`, so that it can wait for it after the handle is gone.
std::shared_ptr<backend::Queue> make_queue(std::shared_ptr<_cl_command_queue> queue, PendingReads& reads);

}  // namespace simgpu::opencl
