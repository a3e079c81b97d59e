/// The algorithms as steps of a call that has begun. Unless it says otherwise, each takes operands with no gaps.
#pragma once

#include "algorithms/call.hpp"

namespace simgpu::algorithms {

/// The statements' arrays may have gaps.
void for_each_within(Call& call, const detail::Axes& extent, std::size_t rank, const Expression& statements);
inline void for_each_within(Call& call, std::size_t count, const Expression& statements) {
  for_each_within(call, {count, 1, 1}, 1, statements);
}

void transform_within(Call& call, const std::vector<Operand>& in, const Operand& out, const detail::Map& map);
/// `initial` has the combiner's type or the elements'.
void scan_within(Call& call, const Operand& in, const Operand& out, const Combiner& combiner, bool is_inclusive,
                 const Scalar& initial);
/// For a kernel that places its tiles' results by tile_scan.cl: defines what that needs, and gives its board. Where
/// groups do not look back, `counting` is the kernel that counts each tile's results.
std::optional<Operand> board_of_counts(Call& call, Recipe& recipe, std::string_view counting, const Operand& in,
                                       std::size_t tiles);
void permute_within(Call& call, bool gathers, const Operand& in, const Operand& indices, const Operand& out);

/// The operand itself, or if there are gaps between its rows or it `is_underaligned`, a copy that has neither fault.
Operand packed(Call& call, const Operand& operand);

/// Where to write an operand that may have gaps, or be under-aligned.
class PackedOutput {
 public:
  /// With `keeps_cells`, it begins as a copy, for an algorithm that reads its output or writes only some of it.
  PackedOutput(Call& call, const Operand& operand, bool keeps_cells);

  [[nodiscard]] const Operand& get() const { return packed_; }
  /// Puts the cells in their place.
  void finish() const;

 private:
  Call& call_;
  Operand operand_, packed_;
};

/// Calls `each(in, out, lane)` with an array of the combiner's type for each lane of the elements, or once with the
/// whole elements if it is not by lanes. With a `count`, only so many of the results are used.
void by_lanes(Call& call, const Combiner& combiner, const Operand& in, const Operand& out,
              const std::optional<Operand>& count,
              const std::function<void(const Operand&, const Operand&, std::size_t)>& each);

// These three are for a combiner that is a lambda.
void fold_all(Call& call, const Combiner& combiner, const Operand& in, const Operand& out);
void fold_in_steps(Call& call, const Combiner& combiner, const Operand& in, const Operand& out, bool is_inclusive,
                   const Scalar& initial);
/// The offsets are of 64 bits.
void fold_segments(Call& call, const Combiner& combiner, const Operand& in, const Operand& offsets, const Operand& out);

}  // namespace simgpu::algorithms
