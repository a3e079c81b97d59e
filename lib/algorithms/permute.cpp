#include <simgpu/algorithms/permute.hpp>

#include "algorithms/call.hpp"

namespace simgpu::detail {

using namespace algorithms;

void permute(bool gathers, const Operand& in, const Operand& indices, const Operand& out, const OptionalQueue& queue) {
  const char* name = gathers ? "gather" : "scatter";
  Call call(name, queue);
  call.input("in", in);
  call.input("indices", indices);
  call.output("out", out);
  call.require_size(gathers ? "out" : "in", gathers ? out : in, indices.size, "as `indices` has");
  if (indices.size == 0) return;
  if (in.size == 0 || out.size == 0)
    call.refuse(Errc::size_mismatch, "the indices lead into an array with no elements");
  const Abilities& device = call.begin();
  Recipe recipe(device, device.usual_group, {"permute"});
  recipe.define("X", bits_of(in.type)).define("INDEX", indices.type);
  call.launch(recipe, name, parts_of(indices.size, recipe.group()), in, indices, out, indices.size);
}

}  // namespace simgpu::detail
