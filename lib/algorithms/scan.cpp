#include <simgpu/algorithms/scan.hpp>

#include "algorithms/call.hpp"

namespace simgpu {

using namespace algorithms;

void algorithms::scan_within(Call& call, const Argument& in, const Argument& out, std::size_t count,
                             const Combiner& combiner, bool is_inclusive, Scalar initial, std::size_t slot) {
  const Abilities& device = call.device();
  const bool is_narrow = size_of(combiner.type) == 4;
  // Looking back groups the operations as the timing falls, which would change a real's bits.
  const bool looks_back = device.nvidia && is_narrow && !is_real(combiner.type);
  Recipe recipe(device, device.usual_group, {"tiles", "group_scan", "tile_scan", "scan"});
  const std::size_t tiles = parts_of(count, recipe.define_tile(looks_back ? 32 : 16));
  recipe.define_sum(combiner).define("RUN", "WARP").define("LOOKS_BACK", looks_back ? 1 : 0);
  recipe.define("PREFIX", "SUM").define("COMBINE_PREFIXES(a, b)", "combine(a, b, bound)");
  const Argument identity = argument_of(combiner.type, combiner.identity);
  View<std::byte> board;
  if (looks_back) {
    board = call.cleared_board(slot, tiles);
  } else if (tiles > 1) {
    board = call.scratch(slot, tiles * size_of(combiner.type));
    call.launch(recipe, "sum_tiles", tiles, in, count, board, identity);
    scan_within(call, Argument(board), Argument(board), tiles, combiner, true, combiner.identity, slot + 1);
  }
  call.launch(recipe, "scan", tiles, in, out, count, board, identity, argument_of(combiner.type, initial),
              is_inclusive ? 1U : 0U);
}

void detail::scan(const Operand& in, const Operand& out, const Operator& combine, bool is_inclusive,
                  const std::optional<Scalar>& initial, const OptionalQueue& queue) {
  const char* name = is_inclusive ? "inclusive_scan" : "exclusive_scan";
  const Combiner combiner(name, combine, in.type);
  Call call(name, queue);
  call.input("in", in);
  call.input(combiner.expression);
  call.output("out", out, true);
  call.require_size("out", out, in.size, "as `in` has");
  if (in.size == 0) return;
  call.begin();
  scan_within(call, in.argument, out.argument, in.size, combiner, is_inclusive,
              initial.value_or(is_inclusive ? combiner.identity : combiner.empty));
}

}  // namespace simgpu
