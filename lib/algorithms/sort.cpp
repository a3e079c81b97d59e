#include <fmt/format.h>
#include <simgpu/algorithms/sort.hpp>

#include <algorithm>

#include "algorithms/call.hpp"

namespace simgpu::detail {

using namespace algorithms;

void sort(const Operand& keys, const std::optional<Operand>& values, Order order, const OptionalQueue& queue) {
  Call call(values ? "sort_by_key" : "sort", queue);
  call.output("keys", keys);
  if (values) {
    call.output("values", *values);
    call.require_size("values", *values, keys.size, "as `keys` has");
  }
  if (keys.size < 2) return;
  const Abilities& device = call.begin();
  const Number key = bits_of(keys.type);
  const Number value = values ? bits_of(values->type) : Number::u32;
  constexpr std::size_t tiles_in_a_chunk = 8;
  constexpr std::size_t bytes_of_an_item = 64;
  const unsigned bits = device.nvidia ? 8 : 4;
  Recipe recipe(device, device.nvidia ? 512 : device.usual_group, {"order", "group_scan", "sort"});
  const std::size_t tiles =
      parts_of(keys.size, recipe.define_tile(bytes_of_an_item / std::max(size_of(key), size_of(value))));
  const std::size_t chunks = parts_of(tiles, tiles_in_a_chunk);
  recipe.define_key(keys.type)
      .define("VALUE", value)
      .define("HAS_VALUES", values ? 1 : 0)
      .define("BITS", bits)
      .define("CHUNK", tiles_in_a_chunk);
  recipe.define_sum({"sort", op::plus, Number::u32});

  std::array key_sides{keys.argument, Argument(call.scratch(keys_slot, keys.size * size_of(key)))};
  std::array value_sides{values ? values->argument : Argument(nullptr),
                         values ? Argument(call.scratch(values_slot, keys.size * size_of(value))) : Argument(nullptr)};
  const auto in_chunk = call.scratch(tiles_slot, (tiles << bits) * sizeof(std::uint32_t));
  const Argument by_chunk(call.scratch(chunks_slot, (chunks << bits) * sizeof(std::uint64_t)));
  const Argument reverse = argument_of(key, {key, order == Order::descending ? UINT64_MAX : 0});
  // The passes are even in number, so the last ends where the first began.
  for (unsigned shift = 0; shift < 8 * size_of(key); shift += bits) {
    call.launch(recipe, "count_digits", chunks, key_sides[0], keys.size, reverse, shift, in_chunk, by_chunk);
    scan_within(call, by_chunk, by_chunk, chunks << bits, {"sort", op::plus, Number::u64}, false, {});
    call.launch(recipe, "move_keys", tiles, key_sides[0], key_sides[1], value_sides[0], value_sides[1], keys.size,
                reverse, shift, in_chunk, by_chunk);
    std::swap(key_sides[0], key_sides[1]);
    std::swap(value_sides[0], value_sides[1]);
  }
}

void lower_bound(const Operand& sorted, const Operand& wanted, const Operand& indices, const OptionalQueue& queue) {
  Call call("lower_bound", queue);
  call.input("sorted", sorted);
  call.input("wanted", wanted);
  call.output("indices", indices);
  call.require_size("indices", indices, wanted.size, "as `wanted` has");
  if (sorted.size > greatest_of(indices.type))
    call.refuse(Errc::invalid_argument, fmt::format("{} elements need 64-bit indices", sorted.size));
  if (wanted.size == 0) return;
  const Abilities& device = call.begin();
  Recipe recipe(device, device.usual_group, {"order", "lower_bound"});
  recipe.define_key(sorted.type).define("INDEX", bits_of(indices.type));
  call.launch(recipe, "lower_bound", parts_of(wanted.size, recipe.group()), sorted, sorted.size, wanted, indices,
              wanted.size);
}

}  // namespace simgpu::detail
