#include <simgpu/algorithms/segments.hpp>

#include <algorithm>

#include "algorithms/steps.hpp"

namespace simgpu::detail {

using namespace algorithms;

namespace {

/// With no `runs`, the keys are places in `sums`, and the values are carries.
struct KeyedSums {
  Operand keys, values;
  std::optional<Operand> distinct;
  Operand sums;
  std::optional<Operand> runs;
};

void reduce_runs(Call& call, const Combiner& combiner, const KeyedSums& arrays) {
  const Abilities& device = call.device();
  const std::size_t pair_size = arrays.keys.type.size + combiner.type.size;
  Recipe recipe(device, device.usual_group, {"tiles", "order", "equality", "group_scan", "tile_scan", "reduce_by_key"});
  const std::size_t tile = recipe.define_tile(std::clamp<std::size_t>(std::bit_floor(128 / pair_size), 4, 16));
  const std::size_t tiles = std::max<std::size_t>(parts_of(arrays.keys.size, tile), 1);
  recipe.define_equality(arrays.keys.type);
  recipe.define_sum(combiner).define("RUN", 1).define("CARRIES", arrays.runs ? 0 : 1);
  recipe.define("STAGES",
                arrays.runs && tile * (sizeof(std::uint16_t) + combiner.type.size) <= device.staging_bytes ? 1 : 0);
  std::optional<Operand> board;
  if (arrays.runs) {
    board = board_of_counts(call, recipe, "count_tails", arrays.keys, tiles);
  } else {
    recipe.define("LOOKS_BACK", std::size_t{0});
  }
  const KeyedSums carries{call.scratch(u64, tiles - 1), call.scratch(combiner.type, tiles - 1), {}, arrays.sums, {}};
  call.launch(recipe, "reduce_by_key", tiles, arrays.keys, arrays.values, arrays.keys.size, arrays.distinct,
              arrays.sums, board, arrays.runs, carries.keys, carries.values, combiner.identity);
  if (tiles > 1) reduce_runs(call, combiner, carries);
}

/// The runs' lengths give their offsets.
void fold_runs(Call& call, const Combiner& combiner, const KeyedSums& arrays, const Operand& runs) {
  const std::size_t count = arrays.keys.size;
  const Combiner plus("reduce_by_key", op::plus, u64);
  const Operand ones = call.scratch(u64, count);
  const Operand offsets = call.zeros(u64, count + 1);
  transform_within(call, {}, ones, "1");
  reduce_runs(call, plus, {arrays.keys, ones, arrays.distinct, offsets, runs});
  scan_within(call, offsets, offsets, plus, false, plus.empty);
  const Element words = words_of(arrays.values.type);
  const Operand totals = call.scratch(words, count);
  fold_segments(call, combiner, arrays.values, offsets, totals);
  for_each_within(call, count,
                  {"if (i < runs) sums[i] = totals[i];",
                   {bind("sums", as(arrays.sums, words)), bind("totals", totals), bind("runs", runs, false)}});
}

void reduce_segments(Call& call, const Combiner& combiner, const Operand& in, const Operand& offsets,
                     const Operand& out) {
  const Abilities& device = call.device();
  Recipe recipe(device, device.usual_group, {"group_scan", "segmented_reduce"});
  recipe.define_sum(combiner).define("INDEX", offsets.type);
  const std::size_t length = in.size / out.size;
  const std::size_t warp = device.nvidia ? 32 : 1;
  const std::size_t lanes =
      length >= 128 * warp ? recipe.group() : std::bit_floor(std::clamp<std::size_t>(length / 4, 1, warp));
  call.launch(recipe, "segmented_reduce", parts_of(out.size * lanes, recipe.group()), in, in.size, offsets, out.size,
              static_cast<std::uint32_t>(std::countr_zero(lanes)), out, combiner.identity, combiner.empty);
}

}  // namespace

std::uint64_t reduce_by_key(const Operand& keys, const Operand& values, const Operand& distinct, const Operand& sums,
                            const Operator& combine, const std::optional<Operand>& count, const OptionalQueue& queue) {
  const Combiner combiner("reduce_by_key", combine, values.type);
  Call call("reduce_by_key", queue);
  call.input("keys", keys);
  call.input("values", values);
  call.input(combiner.expression);
  call.output("distinct", distinct);
  call.output("sums", sums);
  call.result("count", count);
  call.require_like("values", values, keys, "as `keys` has");
  if (distinct.size < keys.size) call.require_size("distinct", distinct, keys.size, "in case all of `keys` differ");
  if (sums.size < keys.size) call.require_size("sums", sums, keys.size, "in case all of `keys` differ");
  if (keys.size == 0 && !count) return 0;
  call.begin();
  const PackedOutput key_target(call, distinct, true);
  const PackedOutput sum_target(call, sums, true);
  const Operand runs = call.place_for(count, u64);
  const KeyedSums arrays{packed(call, keys), packed(call, values), key_target.get(), sum_target.get(), runs};
  if (combiner.lambda) {
    fold_runs(call, combiner, arrays, runs);
  } else {
    by_lanes(call, combiner, arrays.values, arrays.sums, runs,
             [&](const Operand& from, const Operand& to, std::size_t) {
               reduce_runs(call, combiner, {arrays.keys, from, arrays.distinct, to, runs});
             });
  }
  key_target.finish();
  sum_target.finish();
  return call.fetch(count, runs).as<std::uint64_t>();
}

void segmented_reduce(const Operand& in, const Operand& offsets, const Operand& out, const Operator& combine,
                      const OptionalQueue& queue) {
  const Combiner combiner("segmented_reduce", combine, in.type);
  Call call("segmented_reduce", queue);
  call.input("in", in);
  call.input("offsets", offsets);
  call.input(combiner.expression);
  call.output("out", out);
  if (out.size == 0 && offsets.size == 0) return;
  call.require_size("offsets", offsets, out.size + 1, "one more than `out` has");
  if (out.size == 0) return;
  const Abilities& device = call.begin();
  const Operand source = packed(call, in);
  const Operand starts = packed(call, offsets);
  const PackedOutput target(call, out, false);
  Recipe checking(device, device.usual_group, {"indices", "check_offsets"});
  checking.define("INDEX", offsets.type);
  call.launch_checking("offsets", checking, "check_offsets", parts_of(offsets.size, checking.group()), starts,
                       offsets.size, in, in.size);
  if (combiner.lambda) {
    const Operand wide = call.scratch(u64, offsets.size);
    transform_within(call, {starts}, wide, "x");
    fold_segments(call, combiner, source, wide, target.get());
  } else {
    by_lanes(call, combiner, source, target.get(), {}, [&](const Operand& from, const Operand& to, std::size_t) {
      reduce_segments(call, combiner, from, starts, to);
    });
  }
  target.finish();
}

}  // namespace simgpu::detail
