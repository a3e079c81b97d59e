#include <simgpu/algorithms/permute.hpp>

#include "algorithms/steps.hpp"

namespace simgpu {

using namespace algorithms;

void algorithms::permute_within(Call& call, bool gathers, const Operand& in, const Operand& indices,
                                const Operand& out) {
  Recipe recipe(call.device(), call.device().usual_group, {"indices", "permute"});
  // A finding gives the array's size in elements of this type.
  const bool is_named =
      in.type.shape == Shape::number && (in.type.lane != Number::f64 || call.queue().device().properties().has_doubles);
  recipe.define("X", is_named ? in.type : words_of(in.type)).define("INDEX", indices.type);
  call.launch_checking("indices", recipe, gathers ? "gather" : "scatter", parts_of(indices.size, recipe.group()), in,
                       indices, out, indices.size, gathers ? in.size : out.size);
}

void detail::permute(bool gathers, const Operand& in, const Operand& indices, const Operand& out,
                     const OptionalQueue& queue) {
  Call call(gathers ? "gather" : "scatter", queue);
  call.input("in", in);
  call.input("indices", indices);
  call.output("out", out);
  call.require_like(gathers ? "out" : "in", gathers ? out : in, indices, "as `indices` has");
  if (indices.size == 0) return;
  if (in.size == 0 || out.size == 0)
    call.refuse(Errc::size_mismatch, "the indices lead into an array with no elements");
  call.begin();
  const Operand source = packed(call, in);
  const PackedOutput target(call, out, true);
  permute_within(call, gathers, source, packed(call, indices), target.get());
  target.finish();
}

}  // namespace simgpu
