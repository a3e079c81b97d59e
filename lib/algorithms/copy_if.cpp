#include <simgpu/algorithms/copy_if.hpp>

#include <algorithm>

#include "algorithms/steps.hpp"

namespace simgpu::detail {

using namespace algorithms;

std::uint64_t copy_if(const Operand& in, const Operand& out, const Map* keeps, const std::optional<Operand>& count,
                      const OptionalQueue& queue) {
  const char* name = keeps != nullptr ? "copy_if" : "unique";
  Call call(name, queue);
  call.input("in", in);
  if (keeps != nullptr) call.input(*keeps);
  call.output("out", out);
  call.result("count", count);
  if (out.size < in.size) call.require_size("out", out, in.size, "in case all of `in` is kept");
  if (in.size == 0 && !count) return 0;
  const Abilities& device = call.begin();
  const Operand source = packed(call, in);
  const PackedOutput target(call, out, true);

  std::vector<std::string_view> files{"tiles", "group_scan", "tile_scan", "copy_if"};
  if (keeps == nullptr) files.insert(files.begin(), {"order", "equality"});
  Recipe recipe(device, device.usual_group, files);
  const std::size_t tile = recipe.define_tile(items_for(device.nvidia && in.type.size <= 4 ? 32 : 16, in.type.size));
  const std::size_t tiles = std::max<std::size_t>(parts_of(in.size, tile), 1);
  if (keeps == nullptr) {
    recipe.define("X", recipe.define_equality(in.type));
  } else if (keeps->lambda) {
    const Operand kept = call.scratch(boolean, in.size);
    transform_within(call, {source}, kept, *keeps);
    const Element words = words_of(in.type);
    recipe.define("X", words).function(boolean, "keeps", {{"x", words}, {"i", i64}}, {"kept[i]", {bind("kept", kept)}});
  } else {
    recipe.define("X", in.type).function(boolean, "keeps", {{"x", in.type}, {"i", i64}}, *keeps);
  }
  recipe.define("RUN", "WARP")
      .define_sum({name, op::plus, u32})
      .define("STAGES", tile * in.type.size <= device.staging_bytes ? 1 : 0);
  const std::optional board = board_of_counts(call, recipe, "count_tiles", source, tiles);
  const Operand copied = call.place_for(count, u64);
  call.launch(recipe, "copy_if", tiles, source, target.get(), in.size, board, copied);
  target.finish();
  return call.fetch(count, copied).as<std::uint64_t>();
}

}  // namespace simgpu::detail
