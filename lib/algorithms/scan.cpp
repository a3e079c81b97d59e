#include <fmt/format.h>
#include <simgpu/algorithms/scan.hpp>

#include "algorithms/steps.hpp"

namespace simgpu {

using namespace algorithms;

namespace {

void scan_tiles(Call& call, const Operand& in, const Operand& out, const Combiner& combiner, bool is_inclusive,
                const Scalar& initial) {
  const Call::Scope scope(call);
  const Abilities& device = call.device();
  const bool looks_back = device.nvidia && words_of(combiner.type) == u32 && combiner.type.lanes == 1;
  Recipe recipe(device, device.usual_group, {"tiles", "group_scan", "tile_scan", "scan"});
  const std::size_t tiles = parts_of(in.size, recipe.define_tile(items_for(looks_back ? 32 : 16, combiner.type.size)));
  recipe.define_sum(combiner).define("RUN", "WARP").define("LOOKS_BACK", looks_back ? 1 : 0);
  recipe.define("PREFIX", "SUM").define("COMBINE_PREFIXES(a, b)", "combine(a, b, bound)");
  std::optional<Operand> board;
  if (looks_back) {
    board = call.cleared_board(tiles);
  } else if (tiles > 1) {
    board = call.scratch(combiner.type, tiles);
    call.launch(recipe, "sum_tiles", tiles, in, in.size, board, combiner.identity);
    scan_tiles(call, *board, *board, combiner, true, combiner.identity);
  }
  call.launch(recipe, "scan", tiles, in, out, in.size, board, combiner.identity, initial, is_inclusive ? 1U : 0U);
}

}  // namespace

void algorithms::scan_within(Call& call, const Operand& in, const Operand& out, const Combiner& combiner,
                             bool is_inclusive, const Scalar& initial) {
  if (combiner.lambda) return fold_in_steps(call, combiner, in, out, is_inclusive, initial);
  by_lanes(call, combiner, in, out, {}, [&](const Operand& from, const Operand& to, std::size_t lane) {
    const Scalar own = combiner.is_by_lanes ? lane_of(initial, lane % initial.type.lanes) : initial;
    scan_tiles(call, from, to, combiner, is_inclusive, converted(own, combiner.type, "the initial value"));
  });
}

std::optional<Operand> algorithms::board_of_counts(Call& call, Recipe& recipe, std::string_view counting,
                                                   const Operand& in, std::size_t tiles) {
  const bool looks_back = call.device().nvidia;
  recipe.define("LOOKS_BACK", looks_back ? 1 : 0).define("PREFIX", u64).define("COMBINE_PREFIXES(a, b)", "((a) + (b))");
  if (looks_back) return call.cleared_board(tiles);
  if (tiles == 1) return std::nullopt;
  Operand board = call.scratch(u64, tiles);
  call.launch(recipe, counting, tiles, in, in.size, board);
  scan_tiles(call, board, board, {counting, op::plus, u64}, true, Scalar{u64});
  return board;
}

void detail::scan(const Operand& in, const Operand& out, const Operator& combine, bool is_inclusive,
                  const std::optional<Scalar>& initial, const OptionalQueue& queue) {
  const char* name = is_inclusive ? "inclusive_scan" : "exclusive_scan";
  const Combiner combiner(name, combine, in.type);
  Call call(name, queue);
  call.input("in", in);
  call.input(combiner.expression);
  call.output("out", out, true);
  call.require_like("out", out, in, "as `in` has");
  const Scalar& usual = is_inclusive ? combiner.identity : combiner.empty;
  const Scalar first = initial ? converted(*initial, in.type, fmt::format("{}: the initial value", name)) : usual;
  if (in.size == 0) return;
  call.begin();
  const PackedOutput target(call, out, false);
  scan_within(call, packed(call, in), target.get(), combiner, is_inclusive, first);
  target.finish();
}

}  // namespace simgpu
