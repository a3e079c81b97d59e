/// The memory model of docs/detection.md as relations between every pair of a run's events, with no regard for cost.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

namespace simgpu::test::model {

inline constexpr int block_threads = 64;

enum Operation : std::uint8_t { nothing, read, write, atomic_load, atomic_store, atomic_update, fence };
enum Order : std::uint8_t { relaxed, acquire, release, acquire_release };
enum Scope : std::uint8_t { block, device };
/// What all threads do after a step.
enum Sync : std::uint8_t { none, barrier, whole_warp, half_warp };

struct Event {
  int thread = 0, step = 0;
  Operation operation = nothing;
  Order order = relaxed;
  Scope scope = device;
  int address = 0, size = 0;  ///< Each block's shared memory has addresses of its own.
};

class Run {
 public:
  /// `events` are in the order in which they happened.
  Run(std::vector<Event> events, std::vector<Sync> syncs);

  [[nodiscard]] const std::vector<Event>& events() const { return events_; }
  [[nodiscard]] bool race(std::size_t earlier, std::size_t later) const;
  /// Whether barriers and program order alone put the one before the other.
  [[nodiscard]] bool is_synchronized(std::size_t earlier, std::size_t later) const;

 private:
  using Set = std::bitset<128>;

  /// All that the writes which `reader` reads from release to an acquire of that scope.
  [[nodiscard]] Set released_to(std::size_t reader, Scope scope) const;

  std::vector<Event> events_;
  std::vector<Sync> syncs_;
  std::vector<Set> before_;   // for each event, those that happen before it
  std::vector<Set> visible_;  // and those that would, if it began with an acquire
};

}  // namespace simgpu::test::model
