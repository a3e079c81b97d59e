#include "runtime/pages.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "core/fail.hpp"
#include "runtime/abi.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t smallest_mapping = std::size_t{128} << 10;

void* allocate(std::size_t size) {
  if (size < smallest_mapping) {
    void* block = std::aligned_alloc(base_alignment, round_up(size + 1, base_alignment));
    return block != nullptr ? std::memset(block, 0, size) : nullptr;
  }
  void* block = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return block != MAP_FAILED ? block : nullptr;
}

}  // namespace

Pages::Pages(std::size_t size) : data_(static_cast<std::byte*>(allocate(size))), size_(size) {
  if (data_ == nullptr) fail(Errc::out_of_memory, "the host has no room for {} bytes of simulated memory", size);
}

Pages& Pages::operator=(Pages&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Pages::~Pages() {
  if (size_ < smallest_mapping) {
    std::free(data_);
  } else {
    ::munmap(data_, size_);
  }
}

void Pages::clear() {
  // Below this, writing zeros is quicker than the page faults that follow giving the pages back.
  constexpr std::size_t worth_giving_back = std::size_t{256} << 20;
  if (size_ >= worth_giving_back && ::madvise(data_, size_, MADV_DONTNEED) == 0) return;
  if (size_ != 0) std::memset(data_, 0, size_);
}

}  // namespace simgpu::sim
