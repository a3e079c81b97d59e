/// Finds what a function of the program's leaves behind for its other threads, by running it one instruction at a time.
///
/// The handler of each step only notes the registers, since the function may be inside the allocator. Afterwards the
/// instructions are disassembled, which gives the address and the size of each store. The steps are paid for with the
/// tripwire's credit.
///
/// Each processor has a source file of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "checks/byte_ranges.hpp"

namespace simgpu::sim::store_trace {

struct Effects {
  ByteRanges stored;  ///< But for the thread's own stack, and what the C library keeps for itself.
  std::vector<ByteRanges::Range> freed;
};

/// Runs the function as the program's code, on a thread that is in simgpu's `OwnWork` while no other runs the
/// program's. Gives nothing if the function is too long, or may have told of its end through the system or simgpu.
std::optional<Effects> follow(const std::function<void()>& function);

/// It grows while any function is followed, which takes far longer than the function would.
[[nodiscard]] std::uint64_t progress();

/// For when this thread enters simgpu. Returns whether it was being followed.
bool pause();
/// Whether it has paused, and the tripwire has had no lapse since `follow` began.
[[nodiscard]] bool may_resume();
void resume();

}  // namespace simgpu::sim::store_trace
