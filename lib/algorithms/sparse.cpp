// Making a sparse matrix.
#include <fmt/format.h>
#include <simgpu/algorithms.hpp>

#include <algorithm>

#include "algorithms/steps.hpp"
#include "support/fail.hpp"

namespace simgpu::detail {

using namespace algorithms;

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

Buffer<std::uint64_t> places_of_triplets(Extent2D extent, const Operand& rows, const Operand& columns,
                                         const Operand& values, const OptionalQueue& queue) {
  Call call("from_triplets", queue);
  call.input("rows", rows);
  call.input("columns", columns);
  call.input("values", values);
  call.require_size("columns", columns, rows.size, "as `rows` has");
  call.require_size("values", values, rows.size, "as `rows` has");
  if (std::max(extent.height, extent.width) > UINT32_MAX)
    call.refuse(Errc::unsupported, "a sparse matrix has fewer than 2^32 rows and columns");
  const Location location = queue ? queue->device() : values.cells.location();
  if (location.is_host()) call.refuse(Errc::invalid_argument, "`values` is on the host; copy it with to(device)");
  auto places = Buffer<std::uint64_t>::uninitialized(location, rows.size);
  if (places.empty()) return places;

  const Map outside("(ulong)(long)x >= height || (ulong)(long)y >= width ? i : LONG_MAX",
                    {{"height", std::size_t{extent.height}}, {"width", std::size_t{extent.width}}});
  if (const auto first = reduce_to_value<std::size_t>({rows, columns}, &outside, op::min, queue); first < rows.size) {
    const auto entry_of = [&](Operand indices) {
      indices.cells = indices.cells.part({first, 0, 0}, {{1, 1, 1}});
      indices.size = 1;
      const Map itself("x");
      return reduce_to_value<std::int64_t>({indices}, &itself, op::plus, queue);
    };
    call.refuse(Errc::invalid_argument,
                fmt::format("entry {} is at row {}, column {}, outside a matrix of {}x{}", first, entry_of(rows),
                            entry_of(columns), std::size_t{extent.height}, std::size_t{extent.width}));
  }
  transform({rows, columns}, output(places), Map("(ulong)x << 32 | (ulong)y"), queue);
  return places;
}

void compress_rows(std::size_t height, const View<const std::uint64_t>& places, Buffer<std::uint64_t>& row_starts,
                   Buffer<std::uint32_t>& columns, const OptionalQueue& queue) {
  auto firsts = Buffer<std::uint64_t>::uninitialized(places.location(), height + 1);
  row_starts = Buffer<std::uint64_t>::uninitialized(places.location(), height + 1);
  columns = Buffer<std::uint32_t>::uninitialized(places.location(), places.size());
  simgpu::iota(firsts, 0, std::uint64_t{1} << 32, queue);
  simgpu::lower_bound(places, firsts, row_starts, queue);
  simgpu::transform(places, columns, "x", queue);
}

}  // namespace simgpu::detail
