#include <simgpu/algorithms/reduce.hpp>

#include <algorithm>

#include "algorithms/call.hpp"

namespace simgpu::detail {

using namespace algorithms;

namespace {

/// `recipe` has all but the tile.
Scalar run_reduction(Call& call, Recipe& recipe, const std::vector<Operand>& in, const Argument& identity, Number type,
                     const std::optional<Operand>& result) {
  const std::size_t tile = recipe.define_tile(16);
  recipe.define("INPUTS", in.size()).define("R", type);
  const std::size_t count = in.front().size;
  const std::size_t groups = std::min(parts_of(count, tile), call.device().compute_units * 32);
  const auto partials = call.scratch(tiles_slot, groups * identity.size());
  call.launch(recipe, "reduce_tiles", groups, in.front(), in.back(), count, partials, identity);
  call.launch(recipe, "reduce_partials", 1, partials, static_cast<std::uint32_t>(groups), call.place_for(result, type),
              identity);
  return call.fetch(result, type);
}

}  // namespace

Scalar reduce(const std::vector<Operand>& in, const Expression* map, const Operator& combine, Number type,
              const std::optional<Operand>& result, const OptionalQueue& queue) {
  const char* plain_name = in.size() == 1 ? "reduce" : "dot";
  const char* name = map != nullptr ? "transform_reduce" : plain_name;
  const Combiner combiner(name, combine, type);
  const Expression plain = in.size() == 1 ? "x" : "x * y";
  const Expression& mapped = map != nullptr ? *map : plain;
  Call call(name, queue);
  call.inputs(in);
  call.input(mapped);
  call.input(combiner.expression);
  call.result("result", result);
  if (in.front().size == 0 && !result) return combiner.empty;
  const Abilities& device = call.begin();
  // A user's expression sees the types as they are. The plain ones work in the combiner's, which cannot overflow.
  const auto seen_as = [&](Number own) { return map != nullptr ? own : combiner.type; };
  const Number x = seen_as(in.front().type);
  const Number y = seen_as(in.back().type);
  Recipe recipe(device, device.usual_group, {"tiles", "group_scan", "reduce"});
  recipe.define("X", x).define("Y", y).define("RESULT(sum)", "sum").define_sum(combiner);
  recipe.function(name_of(seen_as(type)), "map", map_parameters(in.size(), x, y), mapped);
  return run_reduction(call, recipe, in, argument_of(combiner.type, combiner.empty), combiner.type, result);
}

std::uint64_t find_extremum(const Operand& in, bool greatest, const std::optional<Operand>& result,
                            const OptionalQueue& queue) {
  Call call(greatest ? "argmax" : "argmin", queue);
  call.input("in", in);
  call.result("index", result);
  if (in.size == 0) call.refuse(Errc::invalid_argument, "`in` has no elements");
  const Abilities& device = call.begin();
  Recipe recipe(device, device.usual_group, {"tiles", "order", "extremum", "group_scan", "reduce"});
  recipe.define_key(in.type)
      .define("X", "KEY")
      .define("Y", "KEY")
      .define("SUM", "ulong2")
      .define("RESULT(sum)", "sum.y")
      .define("FINDS_GREATEST", greatest ? 1 : 0);
  return run_reduction(call, recipe, {in}, Argument(ulong2{UINT64_MAX, UINT64_MAX}), Number::u64, result).bits;
}

}  // namespace simgpu::detail
