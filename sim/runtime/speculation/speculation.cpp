#include "runtime/speculation/speculation.hpp"

#include <algorithm>

#include "runtime/speculation/speculator.hpp"
#include "runtime/team.hpp"

namespace simgpu::sim {
namespace {

/// A group that takes more may hang, which only exact code can prove.
constexpr std::uint64_t steps_for_a_group = 1 << 30;

std::int64_t quick_budget(const KernelImage& image) {
  constexpr std::int64_t for_any_kernel = 1 << 22, for_an_instruction = 1 << 14;
  return for_any_kernel + for_an_instruction * static_cast<std::int64_t>(image.length);
}

std::int64_t least_steps(const KernelImage& image, std::uint64_t work_items) {
  return static_cast<std::int64_t>(work_items * image.length);
}

SpeculationResult attempt(SpeculativeLaunch& launch, SpeculationHistory& history) {
  const Job& job = launch.job;
  const bool is_quick = job.image.tier == Tier::quick;
  auto steps = static_cast<std::int64_t>(std::min(steps_for_a_group, job.settings.max_steps / 2));
  if (is_quick) {
    if (is_outgrown(job.image, history, job.launch.work_items())) return SpeculationResult::out_of_steps;
    history.quick_steps += least_steps(job.image, job.launch.work_items());
    steps = std::min(steps, quick_budget(job.image) - history.quick_steps);
  }
  std::atomic<SpeculationResult> result = SpeculationResult::clean;
  Team team(job, is_quick ? 1 : job.settings.threads);
  team.run([&] {
    Speculator speculator(launch);
    while (const auto share = team.next()) {
      for (std::uint64_t group = share->first; group < share->end && result == SpeculationResult::clean; ++group) {
        const SpeculationResult own = speculator.run(group, steps);
        if (own != SpeculationResult::clean) {
          result = own;
          team.stop();
        } else if (is_quick) {
          history.quick_steps += steps - speculator.steps_left();
          steps = speculator.steps_left();
        }
      }
    }
  });
  return result;
}

}  // namespace

bool is_outgrown(const KernelImage& image, const SpeculationHistory& history, std::uint64_t work_items) {
  return image.tier == Tier::quick && history.quick_steps + least_steps(image, work_items) > quick_budget(image);
}

SpeculationResult speculate(const Job& job, SpeculationHistory& history) {
  if (!TagLayout(job).fits()) return SpeculationResult::doubtful;
  while (true) {
    SpeculativeLaunch launch(job, history.mixes_pointers);
    std::ranges::fill(job.measures.counts, 0);
    const SpeculationResult result = attempt(launch, history);
    if (result == SpeculationResult::clean && job.copies == nullptr) launch.commit();
    if (result == SpeculationResult::clean || !launch.has_misjudged_usage() ||
        std::exchange(history.mixes_pointers, true)) {
      return result;
    }
  }
}

}  // namespace simgpu::sim
