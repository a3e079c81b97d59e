#pragma once

#include <list>

#include "dropin/opencl/queue.hpp"

namespace simgpu::icd {

struct Mapping {
  std::byte* data = nullptr;
  std::size_t offset = 0, bytes = 0;  ///< In the buffer or sub-buffer that was mapped.
  bool writes = false;
  std::shared_ptr<void> mark{};  ///< The simulator's, from the command that maps to the one that unmaps.
};

/// A buffer or a sub-buffer.
struct Buffer : ObjectOf<Buffer, cl_mem, CL_INVALID_MEM_OBJECT> {
  using Notify = void(CL_CALLBACK*)(cl_mem, void*);

  explicit Buffer(std::shared_ptr<Context> owner) : context(std::move(owner)) {}
  ~Buffer() override;
  [[nodiscard]] std::string description() const override;
  [[nodiscard]] std::string sort() const override { return parent ? "a sub-buffer" : "a buffer"; }

  /// The buffer, if it is of the queue's context.
  static std::shared_ptr<Buffer> on(const Queue& queue, cl_mem handle);

  [[nodiscard]] Buffer& root() { return parent ? *parent : *this; }
  /// Throws unless the range is inside the buffer and not empty.
  [[nodiscard]] backend::Place place(std::size_t offset, std::size_t bytes, backend::Pitches pitches = {}) const;
  /// Throws unless the flags allow that.
  void check_host_access(bool reads, bool writes) const;

  std::shared_ptr<Context> context;
  std::shared_ptr<Buffer> parent;
  std::shared_ptr<backend::Memory> memory;
  std::uint64_t id = 0;
  cl_mem_flags flags = 0;
  std::size_t origin = 0, size = 0;
  std::byte* host = nullptr;  ///< The program's array, for `CL_MEM_USE_HOST_PTR`.
  std::list<std::shared_ptr<Mapping>> mappings;
  std::vector<std::pair<Notify, void*>> destructors;

  // Only a root has these.
  std::shared_ptr<std::byte> staging;  ///< What is mapped where there is no `host`.
  std::size_t mapping_count = 0;       ///< With those of its sub-buffers.
  Steps host_users;                    ///< The commands that map or unmap `host`, and may not have ended.
};

}  // namespace simgpu::icd
