#include <simgpu/algorithms/random.hpp>

#include "algorithms/steps.hpp"

namespace simgpu::detail {

using namespace algorithms;

void fill_random(const Operand& out, RandomStream stream, bool is_normal, const OptionalQueue& queue) {
  Call call(is_normal ? "fill_normal" : "fill_uniform", queue);
  call.output("out", out);
  if (out.size == 0) return;
  const Abilities& device = call.begin();
  const Element lane = number(out.type.lane);
  constexpr std::array<std::size_t, 3> digits{11, 24, 53};
  Recipe recipe(device, device.usual_group, {"random"});
  recipe.define("X", lane).define("REAL", widened(lane)).define("BITS", lane == boolean ? 1 : 8 * lane.size);
  recipe.define("DIGITS", is_real(lane.lane) ? digits.at(lane.size / 4) : 0);
  const PackedOutput target(call, out, false);
  call.launch(recipe, "fill_random", parts_of(out.size, recipe.group()), target.get(), out.size,
              static_cast<std::uint32_t>(out.type.lanes), static_cast<std::uint32_t>(out.type.size / lane.size),
              stream.seed, stream.first, is_normal ? 1U : 0U);
  target.finish();
}

}  // namespace simgpu::detail
