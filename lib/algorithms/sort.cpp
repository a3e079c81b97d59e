#include <fmt/format.h>
#include <simgpu/algorithms/sort.hpp>

#include <algorithm>

#include "algorithms/steps.hpp"

namespace simgpu::detail {

using namespace algorithms;

namespace {

/// A value is one word.
void radix_sort(Call& call, const Operand& keys, const std::optional<Operand>& values, Order order) {
  const Abilities& device = call.device();
  const Element key = words_of(keys.type);
  const Element value = values ? words_of(values->type) : u32;
  constexpr std::size_t tiles_in_a_chunk = 8, tickets = 32;
  const bool looks_back = device.nvidia;
  // On NVIDIA's GPUs a tile is as long as local memory allows, since short runs of one digit are slow to write.
  const std::size_t bytes_of_an_item = device.nvidia ? 128 : 64;
  const unsigned bits = device.nvidia ? 8 : 4;
  // The passes are even in number, so that the last ends where the first began. The one that is added has one digit.
  const std::size_t passes = std::max<std::size_t>(8 * key.size / bits, 2);
  // These sizes were the quickest on an H200.
  const std::size_t nvidias_group = values ? 256 : 320;
  Recipe recipe(device, device.nvidia ? nvidias_group : device.usual_group,
                {"order", "group_scan", "digit_places", "sort"});
  const std::size_t tiles =
      parts_of(keys.size, recipe.define_tile(bytes_of_an_item / std::max({key.size, value.size, u32.size})));
  const std::size_t chunks = parts_of(tiles, tiles_in_a_chunk);
  recipe.define_key(keys.type)
      .define("VALUE", value)
      .define("HAS_VALUES", values ? 1 : 0)
      .define("BITS", bits)
      .define("PASSES", passes)
      .define("LOOKS_BACK", looks_back ? 1 : 0)
      .define("TICKETS", tickets)
      .define("CHUNK", tiles_in_a_chunk);
  recipe.define_sum({"sort", op::plus, u32});

  std::array key_sides{keys, call.scratch(key, keys.size)};
  std::array value_sides{values, values ? std::optional(call.scratch(value, keys.size)) : std::nullopt};
  const Operand by_tile = looks_back ? call.zeros(u64, tickets + (tiles << bits)) : call.scratch(u32, tiles << bits);
  const Operand starts = looks_back ? call.zeros(u64, passes << bits) : call.scratch(u64, chunks << bits);
  const Scalar reverse{key, std::string(key.size, order == Order::descending ? '\xff' : '\0')};
  const auto count_digits = [&](const auto&... arguments) {
    call.launch(recipe, "count_digits", chunks, key_sides[0], keys.size, reverse, arguments..., starts);
    scan_within(call, starts, starts, {"sort", op::plus, u64}, false, Scalar{u64});
  };
  if (looks_back) count_digits();
  for (unsigned shift = 0; shift < passes * bits; shift += bits) {
    if (!looks_back) count_digits(shift, by_tile);
    call.launch(recipe, "move_keys", tiles, key_sides[0], key_sides[1], value_sides[0], value_sides[1], keys.size,
                reverse, shift, by_tile, starts);
    std::swap(key_sides[0], key_sides[1]);
    std::swap(value_sides[0], value_sides[1]);
  }
}

/// Wide values move once, after their indices have been sorted.
void sort_by_indices(Call& call, const Operand& keys, const Operand& values, Order order) {
  const Operand indices = call.scratch(keys.size <= greatest_of(u32) ? u32 : u64, keys.size);
  const Operand copy = call.scratch(words_of(values.type), keys.size);
  for_each_within(call, keys.size,
                  {"indices[i] = i; copy[i] = values[i];",
                   {bind("indices", indices), bind("copy", copy), bind("values", as(values, copy.type))}});
  radix_sort(call, keys, indices, order);
  permute_within(call, true, copy, indices, values);
}

}  // namespace

void sort(const Operand& keys, const std::optional<Operand>& values, Order order, const OptionalQueue& queue) {
  Call call(values ? "sort_by_key" : "sort", queue);
  call.output("keys", keys);
  if (values) {
    call.output("values", *values);
    call.require_like("values", *values, keys, "as `keys` has");
  }
  if (keys.size < 2) return;
  call.begin();
  const PackedOutput key_target(call, keys, true);
  if (values) {
    const PackedOutput value_target(call, *values, true);
    const bool is_word = words_of(values->type).shape == Shape::number;
    is_word ? radix_sort(call, key_target.get(), value_target.get(), order)
            : sort_by_indices(call, key_target.get(), value_target.get(), order);
    value_target.finish();
  } else {
    radix_sort(call, key_target.get(), {}, order);
  }
  key_target.finish();
}

void search(bool is_upper, const Operand& sorted, const Operand& wanted, const Operand& indices,
            const OptionalQueue& queue) {
  Call call(is_upper ? "upper_bound" : "lower_bound", queue);
  call.input("sorted", sorted);
  call.input("wanted", wanted);
  call.output("indices", indices);
  call.require_like("indices", indices, wanted, "as `wanted` has");
  if (sorted.size > greatest_of(indices.type))
    call.refuse(Errc::invalid_argument,
                fmt::format("{} elements need wider indices, such as 64-bit ones", sorted.size));
  if (wanted.size == 0) return;
  const Abilities& device = call.begin();
  Recipe recipe(device, device.usual_group, {"order", "search"});
  recipe.define_key(sorted.type).define("INDEX", words_of(indices.type));
  const Operand list = packed(call, sorted);
  const PackedOutput target(call, indices, false);
  call.launch(recipe, "search", parts_of(wanted.size, recipe.group()), list, sorted.size, packed(call, wanted),
              target.get(), wanted.size, is_upper ? 1U : 0U);
  target.finish();
}

}  // namespace simgpu::detail
