#include <fmt/format.h>
#include <simgpu/algorithms/matrix.hpp>

#include <algorithm>

#include "algorithms/steps.hpp"

namespace simgpu::detail {

using namespace algorithms;

namespace {

std::size_t height_of(const Operand& matrix) { return matrix.cells.window().extent[1]; }
std::size_t width_of(const Operand& matrix) { return matrix.cells.window().extent[0]; }
std::size_t pitch_of(const Operand& matrix) { return matrix.cells.window().row_pitch; }

/// For products.cl. Returns the factors as its values.
Factors define_products(const Call& call, Recipe& recipe, const Factors& factors) {
  const Element stored = wrapping(factors.alpha.type);
  const Element value = widened(stored);
  if ((stored.shape != Shape::number && stored.shape != Shape::complex) || stored == boolean)
    call.refuse(Errc::invalid_argument, "the elements must be integers, or real or complex numbers");
  recipe.define("X", stored)
      .define("V", value)
      .define("TIMES(a, b)", fmt::format("({})", product_of(value, "(a)", "(b)")));
  recipe.define("IS_ZERO(a)", value.shape == Shape::complex ? "((a).x == 0 && (a).y == 0)" : "((a) == 0)");
  return {converted(factors.alpha, value, "alpha"), converted(factors.beta, value, "beta")};
}

void require_extent(const Call& call, std::string_view name, const Operand& operand, std::size_t height,
                    std::size_t width) {
  if (height_of(operand) == height && width_of(operand) == width) return;
  call.refuse(Errc::size_mismatch, fmt::format("`{}` is {}x{}, and must be {}x{}", name, height_of(operand),
                                               width_of(operand), height, width));
}

/// Checks the vectors of `y = a * x`. Returns false if there is nothing to do.
bool check_vectors(Call& call, std::size_t height, std::size_t width, const Operand& x, const Operand& y) {
  call.input("x", x);
  call.output("y", y);
  call.require_size("x", x, width, "one for each column");
  call.require_size("y", y, height, "one for each row");
  return height != 0;
}

/// For rows.cl.
std::uint32_t lanes_for(std::size_t row_length, std::size_t group) {
  return std::bit_floor(std::clamp<std::size_t>(row_length / 4, 1, group));
}

}  // namespace

void transpose(const Operand& in, const Operand& out, const OptionalQueue& queue) {
  Call call("transpose", queue);
  call.input("in", in);
  call.output("out", out);
  require_extent(call, "out", out, width_of(in), height_of(in));
  if (in.size == 0) return;
  const Abilities& device = call.begin();
  const Element words = words_of(in.type);
  if (words.shape != Shape::number) {
    return for_each_within(call, out.cells.window().extent, 2,
                           {"SIMGPU_AT(out, row, column) = SIMGPU_AT(in, column, row);",
                            {bind("in", as(in, words)), bind("out", as(out, words))}});
  }
  const std::size_t side = device.nvidia && words.size <= 4 ? 64 : 32;
  Recipe recipe(device, device.usual_group, {"transpose"});
  recipe.define("X", words).define("SIDE", side);
  call.launch(recipe, "transpose", {parts_of(height_of(in), side), parts_of(width_of(in), side)}, in, pitch_of(in), out,
              pitch_of(out), height_of(in), width_of(in));
}

void gemv(const Factors& factors, const Operand& a, const Operand& x, const Operand& y, const OptionalQueue& queue) {
  Call call("gemv", queue);
  call.input("a", a);
  if (!check_vectors(call, height_of(a), width_of(a), x, y)) return;
  const Abilities& device = call.begin();
  Recipe recipe(device, device.usual_group, {"products", "rows", "gemv"});
  const auto [alpha, beta] = define_products(call, recipe, factors);
  const std::uint32_t lanes = lanes_for(width_of(a), recipe.group());
  const PackedOutput target(call, y, true);
  call.launch(recipe, "gemv", parts_of(height_of(a) * lanes, recipe.group()), a, pitch_of(a), height_of(a), width_of(a),
              lanes, packed(call, x), target.get(), alpha, beta);
  target.finish();
}

void gemm(const Factors& factors, const Operand& a, const Operand& b, const Operand& c, const OptionalQueue& queue) {
  Call call("gemm", queue);
  call.input("a", a);
  call.input("b", b);
  call.output("c", c);
  require_extent(call, "b", b, width_of(a), width_of(b));
  require_extent(call, "c", c, height_of(a), width_of(b));
  if (c.size == 0) return;
  const Abilities& device = call.begin();
  const auto launch = [&](Recipe& recipe, const Range& groups) {
    const auto [alpha, beta] = define_products(call, recipe, factors);
    call.launch(recipe, "gemm", groups, a, pitch_of(a), b, pitch_of(b), c, pitch_of(c), height_of(c), width_of(c),
                width_of(a), alpha, beta);
  };
  if (a.type.shape != Shape::number || a.type.size < 4) {
    Recipe plain(device, device.usual_group, {"products", "plain_gemm"});
    return launch(plain, parts_of(c.size, plain.group()));
  }
  struct Blocking {
    std::size_t group, across, own_rows, own_columns, slice;
  };
  const auto [group, across, own_rows, own_columns, slice] =
      device.nvidia && a.type.size == 4 ? Blocking{256, 16, 8, 8, 8}
                                        : Blocking{std::min<std::size_t>(device.usual_group, 128), 8, 4, 8, 8};
  Recipe recipe(device, group, {"gemm"});
  recipe.define("ACROSS", across)
      .define("OWN_ROWS", own_rows)
      .define("OWN_COLUMNS", own_columns)
      .define("SLICE", slice);
  launch(recipe, {parts_of(width_of(c), across * own_columns), parts_of(height_of(c), group / across * own_rows)});
}

void spmv(const Factors& factors, const Operand& row_starts, const Operand& columns, const Operand& values,
          std::size_t width, const Operand& x, const Operand& y, const OptionalQueue& queue) {
  Call call("spmv", queue);
  call.input("a", row_starts);
  call.input("a", values);
  const std::size_t height = std::max<std::size_t>(row_starts.size, 1) - 1;
  if (!check_vectors(call, height, width, x, y)) return;
  const Abilities& device = call.begin();
  Recipe recipe(device, device.usual_group, {"products", "rows", "spmv"});
  const auto [alpha, beta] = define_products(call, recipe, factors);
  const std::uint32_t lanes = lanes_for(2 * values.size / height, recipe.group());
  const PackedOutput target(call, y, true);
  call.launch(recipe, "spmv", parts_of(height * lanes, recipe.group()), row_starts, columns, values, height, lanes,
              packed(call, x), target.get(), alpha, beta);
  target.finish();
}

}  // namespace simgpu::detail
