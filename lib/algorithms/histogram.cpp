#include <fmt/format.h>
#include <simgpu/algorithms/histogram.hpp>

#include <algorithm>
#include <cmath>

#include "algorithms/steps.hpp"
#include "support/fail.hpp"

namespace simgpu::detail {

using namespace algorithms;

namespace {

__extension__ using Wide = unsigned __int128;

/// `offset * bins / range` with no division: the quotient's whole part, and its fraction rounded up to twice the
/// offset's bits, which is exact for every offset below `range`.
template <class T>
Expression even_bins(T lower, T upper, std::uint64_t bins) {
  using Bits = std::make_unsigned_t<T>;
  const Bits range = static_cast<Bits>(upper) - static_cast<Bits>(lower);
  const Wide scaled = Wide{bins % range} << 64;
  const auto high = static_cast<std::uint64_t>(scaled / range);
  const auto low = static_cast<std::uint64_t>(((scaled % range << 64) + range - 1) / range);
  const char* bin =
      sizeof(T) == 4
          ? "(uint)x - lower < range ? (long)(((uint)x - lower) * whole + ((((uint)x - lower) * (high >> 32) + "
            "mul_hi((uint)x - lower, (uint)high)) >> 32)) : -1"
          : "(ulong)x - lower < range ? (long)(((ulong)x - lower) * whole + mul_hi((ulong)x - lower, high) + "
            "(((ulong)x - lower) * high + mul_hi((ulong)x - lower, low) < ((ulong)x - lower) * high)) : -1";
  return {bin,
          {{"lower", static_cast<Bits>(lower)},
           {"range", range},
           {"whole", bins / range},
           {"high", high + (sizeof(T) == 4 && low != 0 ? 1 : 0)},
           {"low", low}}};
}

/// Rounding may take a value just below `upper` past the last bin.
template <std::floating_point T>
Expression even_bins(T lower, T upper, std::uint64_t bins) {
  return {"x >= lower && x < upper ? (long)min((uint)((x - lower) * scale), last) : -1",
          {{"lower", lower},
           {"upper", upper},
           {"scale", static_cast<T>(bins) / (upper - lower)},
           {"last", static_cast<std::uint32_t>(bins - 1)}}};
}

}  // namespace

void histogram(const Operand& in, const Operand& counts, const Map& bin, const OptionalQueue& queue) {
  Call call("histogram", queue);
  call.input("in", in);
  call.input(bin);
  call.output("counts", counts);
  if (in.size > greatest_of(counts.type))
    call.refuse(Errc::invalid_argument, fmt::format("{} elements could overflow a count; use 64-bit counts", in.size));
  if (counts.size == 0) return;
  const Abilities& device = call.begin();
  const Operand elements = packed(call, in);
  const Operand source = bin.lambda ? call.scratch(i64, in.size) : elements;
  if (bin.lambda) transform_within(call, {elements}, source, bin);
  const PackedOutput target(call, counts, false);
  // Atomic additions have 32 bits.
  const bool is_narrow = counts.type.size < u32.size;
  const Operand totals = is_narrow ? call.scratch(u32, counts.size) : target.get();
  const std::size_t words = totals.type.size / u32.size;
  Recipe recipe(device, device.nvidia ? 512 : device.usual_group, {"tiles", "histogram"});
  const std::size_t tile = recipe.define_tile(items_for(16, source.type.size));
  recipe.define("X", source.type).define("WORDS", words);
  recipe.function(i64, "bin_of", {{"x", source.type}, {"i", i64}}, bin.lambda ? Map("x") : bin);
  // A group's own counts have 32 bits.
  const std::size_t groups = std::min(parts_of(in.size, tile), std::max(device.compute_units * 8, (in.size >> 31) + 1));
  constexpr std::size_t most_local_bins = 7936;  // 31 KiB
  call.launch(recipe, "clear", parts_of(counts.size * words, recipe.group()), totals, counts.size);
  if (counts.size <= most_local_bins) {
    call.launch(recipe, "count_in_group", groups, source, in.size, totals, static_cast<std::uint32_t>(counts.size),
                Local<std::uint32_t>(counts.size));
  } else {
    call.launch(recipe, "count_directly", groups, source, in.size, totals, counts.size);
  }
  if (is_narrow) transform_within(call, {totals}, target.get(), "x");
  target.finish();
}

void histogram(const Operand& in, const Operand& counts, const Scalar& lower, const Scalar& upper,
               const OptionalQueue& queue) {
  with_type(in.type.lane, [&]<class Given>(Given) {
    using T = decltype(+Given{});
    const T first = +lower.as<Given>();
    const T end = +upper.as<Given>();
    bool is_valid = first < end;
    if constexpr (std::is_floating_point_v<T>) {
      is_valid = is_valid && std::isfinite(end - first) && std::isfinite(static_cast<T>(counts.size) / (end - first)) &&
                 counts.size >> 31 == 0;
    }
    if (!is_valid)
      fail(Errc::invalid_argument, "histogram: {} bins cannot lie from {} up to {}", counts.size, first, end);
    detail::histogram(in, counts, even_bins(first, end, counts.size), queue);
  });
}

}  // namespace simgpu::detail
