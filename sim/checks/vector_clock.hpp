#pragma once

#include <cstdint>
#include <memory>

namespace simgpu::sim {

/// How many commands of each queue are known to have ended.
///
/// Every command has a copy, and a join of many streams is handed on to each of them. So the counts are a persistent
/// trie by the queue's id, in which copies share their nodes. A node remembers the last one that it was found to cover,
/// so a merge looks only at what is new.
class VectorClock {
 public:
  void learn(std::uint64_t queue, std::uint64_t count);
  void learn(const VectorClock& other);
  [[nodiscard]] bool knows(std::uint64_t queue, std::uint64_t count) const;
  /// Leaves out what `other` knows of `own`.
  [[nodiscard]] bool knows(const VectorClock& other, std::uint64_t own) const;
  [[nodiscard]] bool knows(const VectorClock& other) const;

 private:
  struct Node;
  using Link = std::shared_ptr<const Node>;

  static Link with_count(const Link& node, unsigned level, std::uint64_t queue, std::uint64_t count);
  static bool covers(const Link& a, const Link& b);
  static Link merged(const Link& a, const Link& b);
  void grow_to(unsigned height);

  Link root_;
  unsigned height_ = 0;  // above the leaves
};

}  // namespace simgpu::sim
