#include <fmt/format.h>
#include <simgpu/algorithms/transform.hpp>

#include "algorithms/call.hpp"

namespace simgpu::detail {

using namespace algorithms;

void transform(const std::vector<Operand>& in, const Operand& out, const Expression& expression,
               const OptionalQueue& queue) {
  Call call(in.empty() ? "iota" : "transform", queue);
  call.inputs(in);
  call.input(expression);
  call.output("out", out, true);
  if (!in.empty()) call.require_size("out", out, in.front().size, "as the input has");
  if (out.size == 0) return;
  const Abilities& device = call.begin();
  const Number x = in.empty() ? Number::u32 : in.front().type;
  const Number y = in.empty() ? Number::u32 : in.back().type;
  Recipe recipe(device, device.usual_group, {"tiles", "transform"});
  const std::size_t tile = recipe.define_tile(4);
  recipe.define("INPUTS", in.size()).define("X", x).define("Y", y).define("R", out.type);
  recipe.function(name_of(out.type), "map", map_parameters(in.size(), x, y), expression);
  call.launch(recipe, "transform", parts_of(out.size, tile), in.empty() ? Argument(nullptr) : in.front().argument,
              in.size() < 2 ? Argument(nullptr) : in.back().argument, out, out.size);
}

void transform(const std::vector<Operand>& in, const Operand& out, op built_in, const OptionalQueue& queue) {
  const Combiner combiner("transform", built_in, out.type);
  std::vector<Operand> all = in;
  all.push_back(out);
  for (Operand& operand : all) operand.type = combiner.type;
  transform({all[0], all[1]}, all[2], combiner.expression, queue);
}

void iota(const Operand& out, Scalar first, Scalar step, const OptionalQueue& queue) {
  Operand own = out;
  own.type = wrapping(out.type);
  with_type(own.type, [&]<class T>(T) {
    transform(
        {}, own,
        {fmt::format("first + ({})i * step", name_of(own.type)), {{"first", first.as<T>()}, {"step", step.as<T>()}}},
        queue);
  });
}

}  // namespace simgpu::detail
