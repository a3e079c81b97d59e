#include "memory/definedness.hpp"

#include <algorithm>
#include <cstring>
#include "core/poison.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t chunk_bytes = 1024;

}  // namespace

void Definedness::set(std::size_t bytes, Spot at, const backend::Box& box, bool defined) {
  const State wanted = defined ? State::all : State::none;
  if (state_ == wanted) return;
  if (!defined) whole_start_ = std::min(whole_start_, at.offset);
  if (box.bytes() == bytes && !is_in_use_) {
    state_ = wanted;
    is_current_ = false;
    return;
  }
  std::byte* shadow = make_shadow(bytes, true) + at.offset;
  for_each_row(box, [&](std::size_t y, std::size_t z) {
    std::memset(shadow + at.pitches.at(y, z), defined ? 0 : 0xff, box.row_bytes);
  });
}

void Definedness::copy(std::size_t bytes, Spot to, const Definedness& source, Spot from, const backend::Box& box) {
  if (source.state_ != State::some) return set(bytes, to, box, source.state_ == State::all);
  copy_box(prepare(bytes, true) + to.offset, to.pitches, source.shadow_.data() + from.offset, from.pitches, box);
}

void Definedness::poison_copy(std::span<std::byte> copy, std::size_t offset) const {
  if (state_ == State::none) fill_with_poison(copy, offset);
  if (state_ != State::some) return;
  const std::byte* shadow = shadow_.data() + offset;
  for (std::size_t start = 0; start < copy.size(); start += chunk_bytes) {
    const std::size_t end = std::min(start + chunk_bytes, copy.size());
    if (covers(offset + start, end - start)) continue;
    for (std::size_t i = start; i < end; ++i) copy[i] = (copy[i] & ~shadow[i]) | (poison_at(offset + i) & shadow[i]);
  }
}

bool Definedness::covers(std::size_t offset, std::size_t size) const {
  if (state_ != State::some || size == 0) return state_ != State::none;
  const std::byte* shadow = shadow_.data() + offset;
  return *shadow == std::byte{0} && std::memcmp(shadow, shadow + 1, size - 1) == 0;
}

bool Definedness::is_whole(std::size_t size, std::size_t effort) {
  if (state_ != State::some) return state_ == State::all;
  for (const std::size_t end = std::min(size, whole_start_ + effort); whole_start_ < end;) {
    const std::size_t step = std::min(chunk_bytes, end - whole_start_);
    if (!covers(whole_start_, step)) return false;
    whole_start_ += step;
  }
  return whole_start_ >= size;
}

std::byte* Definedness::prepare(std::size_t bytes, bool may_change) {
  if (may_change) whole_start_ = 0;
  return make_shadow(bytes, may_change);
}

std::byte* Definedness::make_shadow(std::size_t bytes, bool may_change) {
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
