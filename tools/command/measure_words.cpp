#include "measure_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/text.hpp"

namespace simgpu::command {
namespace {

/// With one decimal, unless it is whole.
std::string mean(std::uint64_t sum, std::uint64_t count) {
  if (count == 0 || sum % count == 0) return std::to_string(count == 0 ? 0 : sum / count);
  return fmt::format("{:.1f}", static_cast<double>(sum) / static_cast<double>(count));
}

std::string cause_of(const report::AccessKey& key, const Traffic& traffic) {
  const std::uint64_t strided = traffic[Traffic::strided];
  const char* conflict = key.is_local ? ", so lanes meet in one bank" : "";
  if (strided == 0 || 2 * strided < traffic[Traffic::wasteful])
    return key.is_local ? "lanes want different words of one bank" : "the lanes' addresses are scattered";
  const std::uint64_t stride = traffic[Traffic::strides] / strided;
  if (stride <= key.bytes && !key.is_local) return "the lanes' cells do not begin at a multiple of 32 bytes";
  return fmt::format("the stride is {}{} bytes{}", traffic[Traffic::strides] % strided == 0 ? "" : "about ", stride,
                     conflict);
}

std::string describe_totals(const sim::Cost& total) {
  const std::uint64_t requests =
      total.global_load_requests + total.global_store_requests + total.local_load_requests + total.local_store_requests;
  if (requests == 0) return "simgpu: no load or store of global or shared memory was counted\n";
  std::string text =
      fmt::format("simgpu: global memory: {} sectors for {} loads, and {} for {} stores\n", total.global_load_sectors,
                  total.global_load_requests, total.global_store_sectors, total.global_store_requests);
  if (total.local_load_requests + total.local_store_requests != 0) {
    text +=
        fmt::format("simgpu: shared memory: {} passes for {} loads, and {} for {} stores\n", total.local_load_passes,
                    total.local_load_requests, total.local_store_passes, total.local_store_requests);
  }
  return text + fmt::format("simgpu: {} of a warp's 32 lanes were active in these requests\n",
                            mean(total.active_lanes, requests));
}

}  // namespace

bool is_wasteful(const Traffic& traffic) { return 5 * traffic[Traffic::units] > 6 * traffic[Traffic::least_units]; }

std::vector<Waste> wasteful_lines(const report::Measures& measures) {
  std::multimap<std::uint64_t, Waste, std::greater<>> by_waste;
  for (const auto& [source, file] : measures.files) {
    for (const auto& [key, traffic] : file.traffic) {
      if (is_wasteful(traffic)) by_waste.emplace(traffic.waste(), Waste{&source, &key, &traffic});
    }
  }
  std::vector<Waste> lines;
  lines.reserve(by_waste.size());
  for (const auto& [waste, line] : by_waste) lines.push_back(line);
  return lines;
}

std::string describe(const report::AccessKey& key, const Traffic& traffic) {
  constexpr std::uint64_t most_of_a_warp = 28;
  const std::uint64_t requests = traffic[Traffic::requests];
  const std::string units = mean(traffic[Traffic::units], requests);
  const char* unit = key.is_local ? "pass" : "sector";
  const char* plural = key.is_local ? "es" : "s";
  std::string text = fmt::format("a {} {} takes {} {}{} a request", key.is_local ? "shared" : "global",
                                 key.is_store ? "store" : "load", units, unit, units == "1" ? "" : plural);
  if (is_wasteful(traffic))
    text +=
        fmt::format(" where {} would do: {}", mean(traffic[Traffic::least_units], requests), cause_of(key, traffic));
  if (traffic[Traffic::lanes] < most_of_a_warp * requests)
    text += fmt::format("; {} of 32 lanes are active", mean(traffic[Traffic::lanes], requests));
  return text;
}

void Coverage::add(const report::FileMeasures& file) {
  for (const auto& [line, count] : file.lines) lines.add(count);
  for (const auto& [place, count] : file.functions) functions.add(count);
  for (const auto& [place, taken] : file.branches) {
    for (const std::uint64_t count : taken) arms.add(count);
  }
}

std::string Coverage::describe() const {
  return fmt::format("{} of {} lines, {} of {} branches and {} of {} functions ran", lines.hit, lines.all, arms.hit,
                     arms.all, functions.hit, functions.all);
}

std::string summary_of(const report::Measures& measures) {
  constexpr std::size_t most_shown = 5;
  std::string text;
  const std::vector<Waste> worst = wasteful_lines(measures);
  for (const auto& [source, key, traffic] : std::span(worst).first(std::min(worst.size(), most_shown))) {
    text += fmt::format("{}:{}: in kernel {}, {}\n", source->name, key->line, key->kernel, describe(*key, *traffic));
    if (const auto lines = lines_of(source->text); key->line - 1 < lines.size())
      text += fmt::format("{:5} | {:.1000}\n", key->line, without_line_end(lines[key->line - 1]));
  }
  if (worst.size() > most_shown)
    text += fmt::format("simgpu: {} more accesses waste less; --html shows them all\n", worst.size() - most_shown);
  for (const std::string& failure : measures.uncounted) text += fmt::format("simgpu: {}\n", failure);
  if (measures.has_traffic) text += describe_totals(measures.total());
  Coverage coverage;
  for (const auto& [source, file] : measures.files) coverage.add(file);
  if (measures.has_coverage) text += fmt::format("simgpu: {}\n", coverage.describe());
  return text;
}

}  // namespace simgpu::command
