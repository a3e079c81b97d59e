#include "runtime/definedness.hpp"

#include <cstring>

namespace simgpu::sim {

void Definedness::copy_from(const Definedness& other) {
  state_ = other.state_;
  is_current_ = state_ == State::some;
  if (!is_current_) return;
  shadow_ = Pages(other.shadow_.size());
  std::memcpy(shadow_.data(), other.shadow_.data(), shadow_.size());
  is_zero_ = false;
}

std::byte* Definedness::prepare(std::size_t bytes, bool may_change) {
  if (!is_current_ && state_ == State::none) shadow_ = Pages::of_ones(bytes);
  if (!is_current_ && state_ == State::all && !is_zero_) {
    if (shadow_.size() == bytes && shadow_.data() != nullptr) {
      shadow_.clear();
    } else {
      shadow_ = Pages(bytes);
    }
  }
  is_current_ = true;
  if (may_change) state_ = State::some;
  is_zero_ = state_ == State::all;
  return shadow_.data();
}

}  // namespace simgpu::sim
