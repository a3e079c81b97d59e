// Copies in scratch memory that give the kernels the one layout that they take: aligned numbers or vectors, no gaps.
#include <fmt/format.h>

#include "algorithms/steps.hpp"

namespace simgpu::algorithms {
namespace {

bool has_gaps(const Operand& operand) {
  const auto& [origin, extent, row_pitch, slice_pitch] = operand.cells.window();
  return operand.size != 0 &&
         ((extent[1] > 1 && extent[0] != row_pitch) || (extent[2] > 1 && extent[0] * extent[1] != slice_pitch));
}

bool needs_copy(const Operand& operand) { return has_gaps(operand) || is_underaligned(operand); }

void copy_rows(Call& call, const Operand& cells, const Operand& dense, bool packs) {
  const std::size_t rank = cells.cells.rank();
  const char* cell =
      std::array{"cells[i]", "SIMGPU_AT(cells, row, column)", "SIMGPU_AT3D(cells, slice, row, column)"}.at(rank - 1);
  const Element words = words_of(cells.type);
  for_each_within(call, cells.cells.window().extent, rank,
                  {packs ? fmt::format("dense[i] = {};", cell) : fmt::format("{} = dense[i];", cell),
                   {bind("cells", as(cells, words)), bind("dense", as(dense, words))}});
}

/// One array for each lane, `pitch` apart.
struct Planes {
  Planes(Call& call, const Operand& elements, const Element& type)
      : count(elements.size), pitch(round_up(count, 64)), all(call.scratch(type, pitch * elements.type.lanes)) {}

  [[nodiscard]] Operand plane(std::size_t lane) const {
    const std::size_t size = all.type.size;
    return {all.cells.part({lane * pitch * size, 0, 0}, {{count * size, 1, 1}}), all.type, count, false};
  }

  void copy(Call& call, const Operand& elements, bool splits, const std::optional<Operand>& used) const {
    const Element lane = number(elements.type.lane);
    const bool is_half = lane.lane == Number::f16;
    const char* split = is_half ? "*plane = vload_half(0, cell)" : "*plane = *cell";
    const char* join = is_half ? "vstore_half_rte(*plane, 0, cell)" : "*cell = *plane";
    const std::string statement = fmt::format(
        "#define plane (planes + lane * pitch + i)\n#define cell (cells + i * stride + lane)\n"
        "for (uint lane = 0; i < used && lane < lanes; ++lane) {};",
        splits ? split : join);
    for_each_within(call, count,
                    {statement,
                     {bind("cells", as(elements, lane)),
                      bind("planes", all),
                      {"pitch", pitch},
                      {"lanes", static_cast<std::uint32_t>(elements.type.lanes)},
                      {"stride", elements.type.size / lane.size},
                      used ? bind("used", *used, false) : Binding("used", count)}});
  }

  std::size_t count, pitch;
  Operand all;
};

}  // namespace

Operand packed(Call& call, const Operand& operand) { return PackedOutput(call, operand, true).get(); }

PackedOutput::PackedOutput(Call& call, const Operand& operand, bool keeps_cells)
    : call_(call),
      operand_(operand),
      packed_(needs_copy(operand) ? call.scratch(operand.type, operand.size) : operand) {
  if (keeps_cells && needs_copy(operand)) copy_rows(call, operand, packed_, true);
}

void PackedOutput::finish() const {
  if (needs_copy(operand_)) copy_rows(call_, operand_, packed_, false);
}

void by_lanes(Call& call, const Combiner& combiner, const Operand& in, const Operand& out,
              const std::optional<Operand>& count,
              const std::function<void(const Operand&, const Operand&, std::size_t)>& each) {
  if (!combiner.is_by_lanes) return each(in, out, 0);
  const Planes from(call, in, combiner.type);
  const Planes to(call, out, combiner.type);
  from.copy(call, in, true, {});
  for (std::size_t lane = 0; lane < in.type.lanes; ++lane) {
    const Call::Scope scope(call);
    each(from.plane(lane), to.plane(lane), lane);
  }
  to.copy(call, out, false, count);
}

}  // namespace simgpu::algorithms
