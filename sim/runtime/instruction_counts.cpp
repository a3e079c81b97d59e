#include "runtime/instruction_counts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace simgpu::sim {

void print_instruction_counts(const Job& job, std::span<const std::uint64_t> block_runs) {
  std::map<std::string, std::uint64_t> totals;
  for (std::size_t block = 0; block < block_runs.size(); ++block) {
    if (block_runs[block] == 0) continue;
    for (const auto& [kind, count] : job.image.blocks[block]) totals[kind] += count * block_runs[block];
  }
  std::vector<std::pair<std::string, std::uint64_t>> rows(totals.begin(), totals.end());
  std::ranges::sort(
      rows, [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
  std::string text = fmt::format("Instructions executed for kernel '{}':\n", job.signature.name);
  for (const auto& [kind, count] : rows) text += fmt::format("{:16} - {}\n", count, kind);
  std::puts(text.c_str());
  std::fflush(stdout);
}

}  // namespace simgpu::sim
