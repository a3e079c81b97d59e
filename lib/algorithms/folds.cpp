// An operator that is a lambda has one kernel, `fold_ranges`, in which a thread folds a range in order.
#include "algorithms/steps.hpp"
#include "support/fail.hpp"

namespace simgpu::algorithms {
namespace {

constexpr std::size_t fold_length = 32;

struct Fold {
  std::optional<Operand> offsets{}, seeds{}, totals{}, steps{};
  bool is_inclusive = false;
};

void fold(Call& call, const Combiner& combiner, const Operand& in, std::size_t ranges, const Scalar& first,
          const Fold& how) {
  if (!combiner.lambda) fail_internally("an operator is no lambda");
  call.launch(*combiner.lambda, ranges, first, in, in.size, how.offsets, fold_length, ranges, how.seeds, how.totals,
              how.steps, how.is_inclusive);
}

Operand totals_of(Call& call, const Combiner& combiner, const Operand& in) {
  Operand totals = call.scratch(in.type, parts_of(in.size, fold_length));
  fold(call, combiner, in, totals.size, combiner.identity, {.totals = totals});
  return totals;
}

}  // namespace

void fold_all(Call& call, const Combiner& combiner, const Operand& in, const Operand& out) {
  if (in.size > fold_length) return fold_all(call, combiner, totals_of(call, combiner, in), out);
  fold(call, combiner, in, 1, combiner.identity, {.totals = out});
}

void fold_in_steps(Call& call, const Combiner& combiner, const Operand& in, const Operand& out, bool is_inclusive,
                   const Scalar& initial) {
  std::optional<Operand> seeds;
  if (in.size > fold_length) {
    seeds = totals_of(call, combiner, in);
    fold_in_steps(call, combiner, *seeds, *seeds, false, initial);
  }
  fold(call, combiner, in, parts_of(in.size, fold_length), initial,
       {.seeds = seeds, .steps = out, .is_inclusive = is_inclusive});
}

void fold_segments(Call& call, const Combiner& combiner, const Operand& in, const Operand& offsets,
                   const Operand& out) {
  fold(call, combiner, in, out.size, combiner.identity, {.offsets = offsets, .totals = out});
}

}  // namespace simgpu::algorithms
