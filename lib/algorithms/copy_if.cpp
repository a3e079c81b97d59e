#include <fmt/format.h>
#include <simgpu/algorithms/copy_if.hpp>

#include <algorithm>

#include "algorithms/call.hpp"

namespace simgpu::detail {

using namespace algorithms;

std::uint64_t copy_if(const Operand& in, const Operand& out, const Expression& keeps,
                      const std::optional<Operand>& count, const OptionalQueue& queue) {
  Call call("copy_if", queue);
  call.input("in", in);
  call.input(keeps);
  call.output("out", out);
  call.result("count", count);
  if (out.size < in.size) call.require_size("out", out, in.size, "in case all of `in` is kept");
  if (in.size == 0 && !count) return 0;
  const Abilities& device = call.begin();
  Recipe recipe(device, device.usual_group, {"tiles", "group_scan", "tile_scan", "copy_if"});
  const std::size_t tile = recipe.define_tile(device.nvidia && size_of(in.type) == 4 ? 32 : 16);
  const std::size_t tiles = std::max<std::size_t>(parts_of(in.size, tile), 1);
  recipe.define("X", in.type).function("bool", "keeps", fmt::format("{} x, long i", name_of(in.type)), keeps);
  recipe.define_sum({"copy_if", op::plus, Number::u32})
      .define("RUN", "WARP")
      .define("LOOKS_BACK", device.nvidia ? 1 : 0);
  recipe.define("PREFIX", Number::u64).define("COMBINE_PREFIXES(a, b)", "((a) + (b))");
  const Argument copied = call.place_for(count, Number::u64);
  View<std::byte> board;
  if (device.nvidia) {
    board = call.cleared_board(tiles_slot, tiles);
  } else if (tiles > 1) {
    board = call.scratch(tiles_slot, tiles * sizeof(std::uint64_t));
    call.launch(recipe, "count_tiles", tiles, in, in.size, board);
    scan_within(call, Argument(board), Argument(board), tiles, {"copy_if", op::plus, Number::u64}, true, {});
  }
  call.launch(recipe, "copy_if", tiles, in, out, in.size, board, copied);
  return call.fetch(count, Number::u64).bits;
}

}  // namespace simgpu::detail
