#include <simgpu/algorithms/reduce.hpp>

#include <algorithm>

#include "algorithms/steps.hpp"

namespace simgpu::detail {

using namespace algorithms;

namespace {

/// `recipe` has all but the tile.
void run_reduction(Call& call, Recipe& recipe, const std::vector<Operand>& in, const Scalar& identity,
                   const Operand& out) {
  const std::size_t tile = recipe.define_tile(items_for(16, std::max(in.front().type.size, in.back().type.size)));
  recipe.define("INPUTS", in.size()).define("R", out.type);
  const std::size_t count = in.front().size;
  const std::size_t groups = std::min(parts_of(count, tile), call.device().compute_units * 32);
  const Operand partials = call.scratch(identity.type, groups);
  call.launch(recipe, "reduce_tiles", groups, in.front(), in.back(), count, partials, identity);
  call.launch(recipe, "reduce_partials", 1, partials, static_cast<std::uint32_t>(groups), out, identity);
}

/// The map gives values of the type `mapped`.
void reduce_mapped(Call& call, const std::vector<Operand>& in, const Expression& map, const Element& mapped,
                   const Combiner& combiner, const Operand& out) {
  Recipe recipe(call.device(), call.device().usual_group, {"tiles", "group_scan", "reduce"});
  recipe.define("X", in.front().type).define("Y", in.back().type).define_sum(combiner);
  recipe.define("RESULT(sum)", out.type.lane == Number::f16 ? "STORED(R, sum)" : "sum");
  recipe.function(mapped, "map", map_parameters(in.size(), in.front().type, in.back().type), map);
  run_reduction(call, recipe, in, combiner.empty, out);
}

void reduce_elements(Call& call, const Operand& in, const Combiner& combiner, const Operand& out) {
  if (combiner.lambda) return fold_all(call, combiner, in, out);
  by_lanes(call, combiner, in, out, {}, [&](const Operand& from, const Operand& to, std::size_t /*lane*/) {
    reduce_mapped(call, {as(from, combiner.type)}, "x", combiner.type, combiner, as(to, combiner.type));
  });
}

/// It works in the combiner's type, which cannot overflow.
void dot(Call& call, std::vector<Operand> in, const Combiner& combiner, const Operand& out) {
  const Element whole = in.front().type;
  if (whole.size != whole.lanes * number(whole.lane).size)
    return reduce_mapped(call, in, "x.x * y.x + x.y * y.y + x.z * y.z", combiner.type, combiner, out);
  for (Operand& operand : in) operand = as(operand, wrapping(out.type));
  const std::string product = product_of(combiner.type, out.type.shape == Shape::complex ? "conj(x)" : "x", "y");
  reduce_mapped(call, in, product, combiner.type, combiner, out);
}

}  // namespace

Scalar reduce(const std::vector<Operand>& in, const Map* map, const Operator& combine, Element type,
              const std::optional<Operand>& result, const OptionalQueue& queue) {
  const char* plain_name = in.size() == 1 ? "reduce" : "dot";
  const char* name = map != nullptr ? "transform_reduce" : plain_name;
  const Combiner combiner(name, combine, type);
  Call call(name, queue);
  call.inputs(in);
  if (map != nullptr) call.input(*map);
  call.input(combiner.expression);
  call.result("result", result);
  if (in.front().size == 0 && !result) return converted(combiner.empty, type, name);
  call.begin();
  std::vector<Operand> dense;
  dense.reserve(in.size());
  for (const Operand& operand : in) dense.push_back(packed(call, operand));
  const Operand out = call.place_for(result, type);
  if (map == nullptr && in.size() == 2) {
    dot(call, dense, combiner, out);
  } else if (map == nullptr) {
    reduce_elements(call, dense.front(), combiner, out);
  } else if (!map->lambda && !combiner.lambda && (!combiner.is_by_lanes || type.lanes == 1)) {
    reduce_mapped(call, dense, *map, widened(type), combiner, out);
  } else {
    const Operand mapped = call.scratch(type, in.front().size);
    transform_within(call, dense, mapped, *map);
    reduce_elements(call, mapped, combiner, out);
  }
  return call.fetch(result, out);
}

std::uint64_t find_extremum(const Operand& in, bool greatest, const std::optional<Operand>& result,
                            const OptionalQueue& queue) {
  Call call(greatest ? "argmax" : "argmin", queue);
  call.input("in", in);
  call.result("index", result);
  if (in.size == 0) call.refuse(Errc::invalid_argument, "`in` has no elements");
  const Abilities& device = call.begin();
  const Scalar last = Scalar::of(ulong2{UINT64_MAX, UINT64_MAX});
  Recipe recipe(device, device.usual_group, {"tiles", "order", "extremum", "group_scan", "reduce"});
  recipe.define_key(in.type)
      .define("X", "KEY")
      .define("Y", "KEY")
      .define("SUM", last.type)
      .define("RESULT(sum)", "sum.y")
      .define("FINDS_GREATEST", greatest ? 1 : 0);
  const Operand out = call.place_for(result, u64);
  run_reduction(call, recipe, {packed(call, in)}, last, out);
  return call.fetch(result, out).as<std::uint64_t>();
}

}  // namespace simgpu::detail
