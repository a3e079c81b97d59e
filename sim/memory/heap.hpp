#pragma once

#include <simgpu/finding.hpp>

#include <map>
#include <mutex>

#include "memory/allocation_pool.hpp"

namespace simgpu::sim {

/// What `malloc` and `new` draw on in a kernel.
class Heap {
 public:
  explicit Heap(AllocationPool& pool) : pool_(pool) {}

  /// Null if there is no room. `where` is the line of the call.
  Allocation* allocate(std::size_t bytes, const SourceLocation& where);
  /// Does nothing unless a living block begins at the address. Threads may call it at once.
  void free(std::uint64_t address);
  void clear();
  /// One for each line that has allocated living blocks.
  [[nodiscard]] std::vector<Finding> leaks() const;

  std::size_t limit = std::size_t{8} << 20;

 private:
  AllocationPool& pool_;
  std::mutex mutex_;
  std::map<std::uint64_t, Allocation*> living_;    // by address
  std::map<std::string, SourceLocation> origins_;  // by the name that their blocks have
  std::size_t bytes_in_use_ = 0;
};

}  // namespace simgpu::sim
