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

 private:
  enum class State : std::uint8_t { none, all, some };

  State state_ = State::all;
  bool is_current_ = false;  // whether the shadow shows the state
  bool is_zero_ = false;
  Pages shadow_;
};

}  // namespace simgpu::sim
