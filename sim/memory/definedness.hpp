#pragma once

#include <cstdint>

#include <span>
#include "core/box.hpp"
#include "memory/pages.hpp"

namespace simgpu::sim {

/// Which bits of an allocation are uninitialised: a shadow byte for each of its own, with those bits set.
///
/// It has no memory until a kernel needs it, and then only for the pages that are touched.
class Definedness {
 public:
  Definedness() = default;
  explicit Definedness(bool defined) : state_(defined ? State::all : State::none) {}

  struct Spot {
    std::size_t offset;
    backend::Pitches pitches;
  };

  /// In each, `bytes` is the whole allocation's size.
  void set(std::size_t bytes, Spot at, const backend::Box& box, bool defined);
  void copy(std::size_t bytes, Spot to, const Definedness& source, Spot from, const backend::Box& box);

  /// Puts poison for the uninitialised bits into `copy`, which has the bytes from `offset` on.
  void poison_copy(std::span<std::byte> copy, std::size_t offset) const;

  /// The shadow for `bytes`, up to date. With `may_change`, a kernel is about to write.
  std::byte* prepare(std::size_t bytes, bool may_change);

  /// Says whether a launch that has paused still uses that shadow, so that changes must be made in it.
  void set_in_use(bool is_in_use) { is_in_use_ = is_in_use; }

  /// Whether the first `size` bytes are known to be initialised, after a look at no more than `effort` new ones.
  bool is_whole(std::size_t size, std::size_t effort);
  [[nodiscard]] bool is_empty() const { return state_ == State::none; }
  /// Whether these bytes are all initialised.
  [[nodiscard]] bool covers(std::size_t offset, std::size_t size) const;

 private:
  enum class State : std::uint8_t { none, all, some };

  std::byte* make_shadow(std::size_t bytes, bool may_change);

  State state_ = State::all;
  std::size_t whole_start_ = 0;  // so many bytes of a mixed shadow are known to be zeros
  bool is_current_ = false;      // whether the shadow shows the state
  bool is_zero_ = false, is_in_use_ = false;
  Pages shadow_;
};

}  // namespace simgpu::sim
