#include <fmt/format.h>
#include <simgpu/algorithms/transform.hpp>

#include "algorithms/steps.hpp"

namespace simgpu {

using namespace algorithms;

void algorithms::transform_within(Call& call, const std::vector<Operand>& in, const Operand& out,
                                  const detail::Map& map) {
  const std::optional x = in.empty() ? std::nullopt : std::optional(in.front());
  const std::optional y = in.size() < 2 ? std::nullopt : std::optional(in.back());
  if (out.size == 0) return;
  if (map.lambda) return call.launch(*map.lambda, out.size, x, y, out, out.size);
  const Element x_type = x ? x->type : u32;
  const Element y_type = y ? y->type : x_type;
  Recipe recipe(call.device(), call.device().usual_group, {"tiles", "transform"});
  const std::size_t tile = recipe.define_tile(4);
  recipe.define("INPUTS", in.size()).define("X", x_type).define("Y", y_type).define("R", out.type);
  recipe.function(out.type, "map", map_parameters(in.size(), x_type, y_type), map);
  call.launch(recipe, "transform", parts_of(out.size, tile), x, y, out, out.size);
}

namespace {

/// The kernel sees every operand as elements of the type, if there is one.
void transform_as(const std::optional<Element>& type, std::vector<Operand> in, const Operand& out,
                  const detail::Map& map, const OptionalQueue& queue) {
  Call call(in.empty() ? "iota" : "transform", queue);
  call.inputs(in);
  call.input(map);
  call.output("out", out, true);
  if (!in.empty()) call.require_like("out", out, in.front(), "as the input has");
  if (out.size == 0) return;
  call.begin();
  const auto seen = [&](const Operand& operand) { return type ? as(operand, *type) : operand; };
  for (Operand& operand : in) operand = seen(packed(call, operand));
  const PackedOutput target(call, out, false);
  transform_within(call, in, seen(target.get()), map);
  target.finish();
}

}  // namespace

void detail::transform(const std::vector<Operand>& in, const Operand& out, const Map& map, const OptionalQueue& queue) {
  transform_as({}, in, out, map, queue);
}

void detail::transform(const std::vector<Operand>& in, const Operand& out, op built_in, const OptionalQueue& queue) {
  const Combiner combiner("transform", built_in, out.type);
  const bool is_half = out.type.lane == Number::f16;
  transform_as(is_half ? number(Number::f16) : combiner.type, in, out, combiner.expression, queue);
}

void detail::iota(const Operand& out, const Scalar& first, const Scalar& step, const OptionalQueue& queue) {
  if (!has_arithmetic(out.type))
    Call("iota", queue).refuse(Errc::invalid_argument, "the elements must be numbers or vectors");
  const Element type = wrapping(out.type);
  const Element index =
      is_real(type.lane) || type.lanes > 1 || type.size > sizeof(int) ? widened(number(type.lane)) : u32;
  transform_as(type, {}, out,
               {fmt::format("first + ({})i * step", name_of(index)),
                {bind("first", Scalar{type, first.bytes}), bind("step", Scalar{type, step.bytes})}},
               queue);
}

}  // namespace simgpu
