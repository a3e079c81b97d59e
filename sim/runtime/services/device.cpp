// The services that stand for what a GPU and its driver provide.
#include <bit>
#include <cstring>

#include "runtime/rounding.hpp"
#include "runtime/services/call.hpp"

namespace simgpu::sim {

/// CUDA's `vprintf`, which returns the number of values.
std::int32_t service::print(Call& call, std::uint64_t format, std::uint64_t values) {
  if (format == 0 || call.launch().output.is_full()) return -1;
  std::int32_t count = 0;
  std::uint64_t next = values;
  const auto next_value = [&](std::size_t bytes) {
    std::uint64_t value = 0;
    next = round_up(next, bytes);
    if (const std::byte* host = find_on_host(call, {next, bytes}, values)) std::memcpy(&value, host, bytes);
    next += bytes;
    ++count;
    return value;
  };
  const auto text_at = [&](std::uint64_t address, std::size_t limit) { return read_text(call, address, limit); };
  const std::string text = format_print(read_text(call, format), {next_value, text_at});
  call.launch().output.write(text);
  return count;
}

std::uint64_t service::clock(Call& call) {
  constexpr std::uint64_t ticks_between_looks = 1000;
  return call.launch().clock += ticks_between_looks;
}

void service::count_block(Call& call, std::uint32_t block) { ++call.launch().block_runs[block]; }

std::uint32_t service::compute_units(Call& call) { return static_cast<std::uint32_t>(call.job().device.compute_units); }

std::uint64_t service::grid_barrier(Call& call) { return call.job().launch.geometry.grid_barrier; }

std::uint32_t service::exchange_carry(Call& call, std::uint32_t carry) {
  return std::exchange(call.work_item().carry, static_cast<std::uint8_t>(carry));
}
std::uint64_t service::to_shared(Call& call, std::uint64_t address) { return call.worker.memory.to_shared(address); }
void* service::from_shared(Call& call, std::uint64_t offset) {
  return std::bit_cast<void*>(call.worker.memory.from_shared(offset));
}

/// The first letter of the PTX state space that `address` is in, or 0. Another group's shared memory has `r`.
std::uint32_t service::space_of(Call& call, std::uint64_t address) {
  switch (call.worker.memory.space_of(address)) {
    case Target::Kind::buffer:
    case Target::Kind::heap:
    case Target::Kind::global: return 'g';
    case Target::Kind::constant: return 'c';
    case Target::Kind::local: {
      const GroupMemory& group = call.worker.group().memory;
      return group.cluster && rank_of(call, address) != group.rank ? 'r' : 's';
    }
    case Target::Kind::private_: return 'l';
    default: return 0;
  }
}

void service::trace(Call& call, std::uint32_t access, std::uint64_t key, std::uint64_t address) {
  call.worker.meter.trace(call.item, access, key, address);
}

float service::rounded_float(Call& /*call*/, std::uint32_t operation, std::uint32_t mode, float a, float b, float c) {
  return compute_rounded(operation, mode, a, b, c);
}

double service::rounded_double(Call& /*call*/, std::uint32_t operation, std::uint32_t mode, double a, double b,
                               double c) {
  return compute_rounded(operation, mode, a, b, c);
}

}  // namespace simgpu::sim
