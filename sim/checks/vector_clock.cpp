#include "checks/vector_clock.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <functional>

namespace simgpu::sim {
namespace {

constexpr unsigned digit_bits = 3;

std::size_t digit_of(std::uint64_t queue, unsigned level) {
  return queue >> level * digit_bits & ((1U << digit_bits) - 1);
}

unsigned height_for(std::uint64_t queue) { return static_cast<unsigned>(std::bit_width(queue | 1) - 1) / digit_bits; }

std::atomic<std::uint64_t> clock_nodes = 0;

}  // namespace

struct VectorClock::Node {
  std::array<std::uint64_t, 1 << digit_bits> counts{};  ///< A leaf has these, and any other node has children.
  std::array<Link, 1 << digit_bits> children{};
  std::uint64_t serial = ++clock_nodes;
  mutable std::atomic<std::uint64_t> covered = 0;
};

void VectorClock::grow_to(unsigned height) {
  for (; height_ < height; ++height_) {
    if (!root_) continue;
    auto parent = std::make_shared<Node>();
    parent->children.front() = std::move(root_);
    root_ = std::move(parent);
  }
}

VectorClock::Link VectorClock::with_count(const Link& node, unsigned level, std::uint64_t queue, std::uint64_t count) {
  auto copy = std::make_shared<Node>();
  if (node) {
    copy->counts = node->counts;
    copy->children = node->children;
    copy->covered = node->serial;
  }
  const std::size_t digit = digit_of(queue, level);
  if (level == 0) {
    copy->counts.at(digit) = count;
  } else {
    copy->children.at(digit) = with_count(copy->children.at(digit), level - 1, queue, count);
  }
  return copy;
}

bool VectorClock::covers(const Link& a, const Link& b) {
  if (!b || a == b || (a && a->covered == b->serial)) return true;
  if (!a || !std::ranges::equal(a->counts, b->counts, std::greater_equal()) ||
      !std::ranges::equal(a->children, b->children, covers)) {
    return false;
  }
  a->covered = b->serial;
  return true;
}

VectorClock::Link VectorClock::merged(const Link& a, const Link& b) {
  if (covers(a, b)) return a;
  if (covers(b, a)) return b;
  auto both = std::make_shared<Node>();
  std::ranges::transform(a->counts, b->counts, both->counts.begin(), std::ranges::max);
  std::ranges::transform(a->children, b->children, both->children.begin(), merged);
  return both;
}

void VectorClock::learn(std::uint64_t queue, std::uint64_t count) {
  if (knows(queue, count)) return;
  grow_to(height_for(queue));
  root_ = with_count(root_, height_, queue, count);
}

void VectorClock::learn(const VectorClock& other) {
  VectorClock level = other;
  level.grow_to(height_);
  grow_to(level.height_);
  root_ = merged(root_, level.root_);
}

bool VectorClock::knows(std::uint64_t queue, std::uint64_t count) const {
  const Node* node = height_for(queue) <= height_ ? root_.get() : nullptr;
  for (unsigned level = height_; node != nullptr && level != 0; --level)
    node = node->children.at(digit_of(queue, level)).get();
  return count <= (node != nullptr ? node->counts.at(digit_of(queue, 0)) : 0);
}

bool VectorClock::knows(const VectorClock& other) const {
  VectorClock a = *this;
  VectorClock b = other;
  a.grow_to(b.height_);
  b.grow_to(a.height_);
  return covers(a.root_, b.root_);
}

bool VectorClock::knows(const VectorClock& other, std::uint64_t own) const {
  VectorClock with_own = *this;
  with_own.learn(own, UINT64_MAX);
  return with_own.knows(other);
}

}  // namespace simgpu::sim
