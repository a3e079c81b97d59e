#include <fmt/format.h>
#include <simgpu/algorithms/matrix.hpp>

#include <algorithm>

#include "algorithms/call.hpp"
#include "support/fail.hpp"

namespace simgpu::detail {

using namespace algorithms;

namespace {

void require_extent(const Call& call, std::string_view name, const Operand& operand, std::size_t height,
                    std::size_t width) {
  if (operand.height == height && operand.width == width) return;
  call.refuse(Errc::size_mismatch,
              fmt::format("`{}` is {}x{}, and must be {}x{}", name, operand.height, operand.width, height, width));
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
  require_extent(call, "out", out, in.width, in.height);
  if (in.size == 0) return;
  const Abilities& device = call.begin();
  const std::size_t side = device.nvidia && size_of(in.type) == 4 ? 64 : 32;
  Recipe recipe(device, device.usual_group, {"transpose"});
  recipe.define("X", bits_of(in.type)).define("SIDE", side);
  call.launch(recipe, "transpose", {parts_of(in.height, side), parts_of(in.width, side)}, in, in.pitch, out, out.pitch,
              in.height, in.width);
}

void gemv(Factors factors, const Operand& a, const Operand& x, const Operand& y, const OptionalQueue& queue) {
  Call call("gemv", queue);
  call.input("a", a);
  if (!check_vectors(call, a.height, a.width, x, y)) return;
  const Abilities& device = call.begin();
  const Number type = wrapping(a.type);
  Recipe recipe(device, device.usual_group, {"rows", "gemv"});
  recipe.define("X", type);
  const std::uint32_t lanes = lanes_for(a.width, recipe.group());
  call.launch(recipe, "gemv", parts_of(a.height * lanes, recipe.group()), a, a.pitch, a.height, a.width, lanes, x, y,
              argument_of(type, factors.alpha), argument_of(type, factors.beta));
}

void gemm(Factors factors, const Operand& a, const Operand& b, const Operand& c, const OptionalQueue& queue) {
  Call call("gemm", queue);
  call.input("a", a);
  call.input("b", b);
  call.output("c", c);
  require_extent(call, "b", b, a.width, b.width);
  require_extent(call, "c", c, a.height, b.width);
  if (c.size == 0) return;
  const Abilities& device = call.begin();
  const Number type = wrapping(a.type);
  struct Blocking {
    std::size_t group, across, own_rows, own_columns, slice;
  };
  const auto [group, across, own_rows, own_columns, slice] =
      device.nvidia && size_of(type) == 4 ? Blocking{256, 16, 8, 8, 8}
                                          : Blocking{std::min<std::size_t>(device.usual_group, 128), 8, 4, 8, 8};
  Recipe recipe(device, group, {"gemm"});
  recipe.define("X", type)
      .define("ACROSS", across)
      .define("OWN_ROWS", own_rows)
      .define("OWN_COLUMNS", own_columns)
      .define("SLICE", slice);
  call.launch(recipe, "gemm", {parts_of(c.width, across * own_columns), parts_of(c.height, group / across * own_rows)},
              a, a.pitch, b, b.pitch, c, c.pitch, c.height, c.width, a.width, argument_of(type, factors.alpha),
              argument_of(type, factors.beta));
}

void spmv(Factors factors, const Operand& row_starts, const Operand& columns, const Operand& values, std::size_t width,
          const Operand& x, const Operand& y, const OptionalQueue& queue) {
  Call call("spmv", queue);
  call.input("a", row_starts);
  call.input("a", values);
  const std::size_t height = std::max<std::size_t>(row_starts.size, 1) - 1;
  if (!check_vectors(call, height, width, x, y)) return;
  const Abilities& device = call.begin();
  const Number type = wrapping(values.type);
  Recipe recipe(device, device.usual_group, {"rows", "spmv"});
  recipe.define("X", type);
  const std::uint32_t lanes = lanes_for(2 * values.size / height, recipe.group());
  call.launch(recipe, "spmv", parts_of(height * lanes, recipe.group()), row_starts, columns, values, height, lanes, x,
              y, argument_of(type, factors.alpha), argument_of(type, factors.beta));
}

void check_sparse_rows(std::size_t width, std::span<const std::uint64_t> row_starts,
                       std::span<const std::uint32_t> columns, std::size_t values) {
  const auto refuse = [](std::string_view cause) { fail(Errc::invalid_argument, "SparseMatrix: {}", cause); };
  if (columns.size() != values) refuse(fmt::format("there are {} columns for {} values", columns.size(), values));
  if (row_starts.empty() || row_starts.front() != 0 || row_starts.back() != values ||
      !std::ranges::is_sorted(row_starts)) {
    refuse(fmt::format("the row starts must rise from 0 to the number of values, {}", values));
  }
  const auto outside = std::ranges::find_if(columns, [&](std::uint32_t column) { return column >= width; });
  if (outside != columns.end())
    refuse(fmt::format("entry {} is in column {}, and there are {}", outside - columns.begin(), *outside, width));
}

}  // namespace simgpu::detail
