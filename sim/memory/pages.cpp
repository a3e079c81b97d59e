#include "memory/pages.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <vector>

#include "core/poison.hpp"
#include "support/fail.hpp"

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

constexpr std::size_t pattern_file_bytes = std::size_t{16} << 20;

/// A file in memory that repeats the word, or -1. Private mappings of it cost nothing until they are written.
int make_pattern_file(std::uint32_t word) {
  const int made = ::memfd_create("simgpu-pattern", MFD_CLOEXEC);
  const std::vector<std::uint32_t> words(smallest_mapping / sizeof(std::uint32_t), word);
  for (std::size_t done = 0; made >= 0 && done < pattern_file_bytes; done += smallest_mapping) {
    if (::write(made, words.data(), smallest_mapping) == smallest_mapping) continue;
    ::close(made);
    return -1;
  }
  return made;
}

/// The file is made again if the program has closed its descriptor, which may be another file's by now.
template <std::uint32_t word>
int file_of() {
  static std::mutex mutex;
  static int file = -1;
  static struct stat made{};
  const std::scoped_lock lock(mutex);
  struct stat now{};
  if (file >= 0 && ::fstat(file, &now) == 0 && now.st_dev == made.st_dev && now.st_ino == made.st_ino) return file;
  file = make_pattern_file(word);
  if (file >= 0) ::fstat(file, &made);
  return file;
}

/// Returns false, having done nothing, if writing the pattern is better.
template <std::uint32_t word>
bool map_pattern(std::byte* pages, std::size_t size) {
  constexpr std::size_t worth_sharing = std::size_t{4} << 20;
  const int file = size >= worth_sharing ? file_of<word>() : -1;
  if (file < 0) return false;
  for (std::size_t done = 0; done < size; done += pattern_file_bytes) {
    if (::mmap(pages + done, std::min(pattern_file_bytes, size - done), PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) == MAP_FAILED) {
      fail(Errc::out_of_memory, "the host has no room for {} bytes of simulated memory", size);
    }
  }
  return true;
}

}  // namespace

void poison_pages(std::byte* pages, std::size_t size) {
  if (!map_pattern<poison>(pages, size)) fill_with_poison({pages, size});
}

void give_back(std::span<std::byte> pages) {
  if (::madvise(pages.data(), pages.size(), MADV_DONTNEED) != 0) std::memset(pages.data(), 0, pages.size());
}

Pages Pages::of_ones(std::size_t size) {
  Pages pages(size);
  pages.shares_ones_ = map_pattern<UINT32_MAX>(pages.data(), size);
  if (!pages.shares_ones_) std::memset(pages.data(), 0xff, size);
  return pages;
}

Pages Pages::borrowed(std::byte* data, std::size_t size) {
  Pages pages;
  pages.data_ = data;
  pages.size_ = size;
  pages.is_borrowed_ = true;
  return pages;
}

Pages::Pages(std::size_t size) : data_(static_cast<std::byte*>(allocate(size))), size_(size) {
  if (data_ == nullptr) fail(Errc::out_of_memory, "the host has no room for {} bytes of simulated memory", size);
}

Pages& Pages::operator=(Pages&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(shares_ones_, other.shares_ones_);
  std::swap(is_borrowed_, other.is_borrowed_);
  return *this;
}

Pages::~Pages() {
  if (is_borrowed_) return;
  if (size_ < smallest_mapping) {
    std::free(data_);
  } else {
    ::munmap(data_, size_);
  }
}

void Pages::expect_full_use() const {
  if (size_ >= smallest_mapping) ::madvise(data_, size_, MADV_HUGEPAGE);
}

void Pages::clear() {
  if (shares_ones_) {
    *this = Pages(size_);
    return;
  }
  // Below this, writing zeros is quicker than the page faults that follow giving the pages back.
  constexpr std::size_t worth_giving_back = std::size_t{256} << 20;
  if (size_ >= worth_giving_back && !is_borrowed_) return give_back({data_, size_});
  if (size_ != 0) std::memset(data_, 0, size_);
}

}  // namespace simgpu::sim
