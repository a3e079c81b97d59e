// The modules for a build with no compiler. Each is stored behind its source, so one of another version is never used.
#include <fmt/format.h>
#include <simgpu/algorithms.hpp>
#include <simgpu/sim.hpp>

#include <atomic>
#include <charconv>
#include <future>

#include "algorithms/workshop.hpp"
#include "module/embedded.hpp"
#include "module/workspace.hpp"

namespace simgpu::algorithms {
namespace {

std::string with_length(std::string_view bytes) { return fmt::format("{}\n{}", bytes.size(), bytes); }

std::string_view take_with_length(std::string_view& rest) {
  std::size_t length = 0;
  std::from_chars(rest.begin(), rest.end(), length);
  const std::string_view bytes = rest.substr(rest.find('\n') + 1, length);
  rest = {bytes.end(), rest.end()};
  return bytes;
}

/// Calls each algorithm that needs no expression, with one type.
void call_built_ins(const Device& device, const Element& type) {
  Buffer<std::uint64_t> cells(device, 12, 0);
  const auto cell = [&](std::size_t index, const Element& own, std::size_t count = 1) {
    Operand operand = detail::operand_of(cells.view(index, count));
    operand.type = own;
    return operand;
  };
  const Operand a = cell(0, type);
  const Operand b = cell(1, type);
  const Operand c = cell(2, type);
  const Operand count = cell(8, u64);
  const Scalar zero{type};
  const Scalar one = converted(Scalar::of(1), type, "one");
  for (const op built_in : {op::plus, op::multiplies, op::min, op::max, op::bit_and, op::bit_or, op::bit_xor}) {
    if (built_in >= op::bit_and && is_real(type.lane)) continue;
    detail::transform({a, b}, c, built_in, {});
    detail::reduce({a}, nullptr, built_in, type, c, {});
    detail::scan(a, c, built_in, true, {}, {});
  }
  detail::iota(c, zero, one, {});
  detail::reduce({a, b}, nullptr, op::plus, type, c, {});
  for (const bool greatest : {false, true}) detail::find_extremum(a, greatest, count, {});
  detail::sort(cell(0, type, 2), {}, Order::ascending, {});
  detail::copy_if(a, c, nullptr, count, {});
  detail::fill_random(c, {}, false, {});
  for (const Element& integer : {number(Number::i32), u32, i64, u64}) {
    detail::sort(cell(0, type, 2), cell(4, integer, 2), Order::ascending, {});
    detail::search(false, a, b, cell(2, integer), {});
    detail::histogram(a, cell(2, integer), zero, one, {});
    detail::histogram(a, cell(2, integer), "x", {});
    detail::permute(true, a, cell(1, integer), c, {});
  }
  detail::transpose(a, c, {});
  detail::gemv({one, zero}, a, b, c, {});
  detail::gemm({one, zero}, a, b, c, {});
  detail::spmv({one, zero}, cell(4, u64, 2), cell(6, u32), a, 1, b, c, {});
}

}  // namespace

std::optional<std::string_view> precompiled_module(std::string_view text) {
  for (const embedded::File& file : embedded::algorithm_modules()) {
    for (std::string_view rest = file.contents; !rest.empty();) {
      const std::string_view source = take_with_length(rest);
      const std::string_view module = take_with_length(rest);
      if (source == text) return module;
    }
  }
  return std::nullopt;
}

}  // namespace simgpu::algorithms

std::string simgpu::detail::precompile_algorithms() {
  using namespace algorithms;
  const Device device = sim::open({.profile = sim::Profile::named("h100")});
  const auto& wanted = device.attached<Workshop>().wanted.emplace();
  for (const Number type : {Number::i32, Number::u32, Number::i64, Number::u64, Number::f32, Number::f64})
    call_built_ins(device, number(type));

  const std::vector<std::string> texts(wanted.begin(), wanted.end());
  std::vector<std::string> entries(texts.size());
  const Workspace folder;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < texts.size(); i = next++) {
      const std::string file = fmt::format("{}.cl", i);
      folder.write(file, texts[i]);
      entries[i] = with_length(texts[i]) + with_length(compile_module(folder.path(file), {.name = "algorithm"}).bytes);
    }
  };
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
  return fmt::to_string(fmt::join(entries, ""));
}
