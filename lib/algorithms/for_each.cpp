#include <simgpu/algorithms/for_each.hpp>

#include "algorithms/steps.hpp"

namespace simgpu {

using namespace algorithms;

void algorithms::for_each_within(Call& call, const detail::Axes& extent, std::size_t rank,
                                 const Expression& statements) {
  const std::size_t count = detail::cells_in(extent);
  if (count == 0) return;
  std::vector<Recipe::Parameter> indices{{"i", i64}, {"row", i64}, {"column", i64}, {"slice", i64}};
  indices.resize(rank == 1 ? 1 : rank + 1, indices.front());
  Recipe recipe(call.device(), call.device().usual_group, {"for_each"});
  recipe.define("RANK", rank).function({}, "statements", indices, statements);
  call.launch(recipe, "for_each", parts_of(count, recipe.group()), count, extent[0], extent[1]);
}

void detail::for_each(const Axes& extent, std::size_t rank, const Expression& statements, const OptionalQueue& queue) {
  Call call("for_each", queue);
  call.input(statements);
  std::size_t count = 0;
  if (__builtin_mul_overflow(extent[0], extent[1], &count) || __builtin_mul_overflow(count, extent[2], &count))
    call.refuse(Errc::invalid_argument, "the number of indices overflows a 64-bit size");
  if (count == 0) return;
  call.begin();
  for_each_within(call, extent, rank, statements);
}

}  // namespace simgpu
