#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "support/arithmetic.hpp"

namespace simgpu::sim {

/// What every array's address is a multiple of, and every buffer's on the host.
inline constexpr std::size_t base_alignment = 256;

/// Fills pages that the caller has mapped with poison. Many cost nothing until they are touched.
void poison_pages(std::byte* pages, std::size_t size);

/// Makes whole pages within large `Pages` zero, and free until they are written again.
void give_back(std::span<std::byte> pages);

/// Zeroed host memory, aligned to `base_alignment`. A large block costs nothing until it is touched.
class Pages {
 public:
  Pages() = default;
  /// Throws `Errc::out_of_memory`.
  explicit Pages(std::size_t size);
  /// The same, with every bit set.
  static Pages of_ones(std::size_t size);
  /// Stands for memory that somebody else owns, whatever it holds and however it is aligned.
  static Pages borrowed(std::byte* data, std::size_t size);
  Pages(Pages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)),
        shares_ones_(other.shares_ones_),
        is_borrowed_(other.is_borrowed_) {}
  Pages& operator=(Pages&& other) noexcept;
  ~Pages();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(data_);
  }

  /// Says that every byte is about to be written, so that huge pages waste nothing.
  void expect_full_use() const;
  /// Makes every byte zero again, without touching pages that were never used.
  void clear();

 private:
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  bool shares_ones_ = false, is_borrowed_ = false;
};

}  // namespace simgpu::sim
