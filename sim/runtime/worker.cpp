#include "runtime/worker.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "abi/sync_operation.h"
#include "checks/synchronization.hpp"
#include "runtime/prepare_allocations.hpp"

namespace simgpu::sim {
namespace {

Finding common_details(const Job& job) {
  const backend::CallSite& where = job.launch.where;
  return {
      .kernel = job.signature.name, .launched_at = {.file = where.file, .line = where.line}, .seed = job.settings.seed};
}

}  // namespace

Execution::Execution(const Job& launch)
    : job(launch),
      memory(job),
      report(job.image.sites, common_details(job), job.settings.report),
      hang_watch(job.settings.max_steps),
      ordering(job.memory.clock, job.group_items()),
      races(job.image.sites, ordering, report, *this),
      uninitialized(report, *this) {
  prepare_allocations(job);
  const backend::Geometry& geometry = job.launch.geometry;
  local_ids_.reserve(job.group_items());
  for (std::size_t item = 0; item < job.group_items(); ++item) {
    const auto [width, height, depth] = geometry.group_size;
    local_ids_.push_back({static_cast<std::uint16_t>(item % width), static_cast<std::uint16_t>(item / width % height),
                          static_cast<std::uint16_t>(item / width / height)});
  }
  context_.execution = this;
  context_.regions = job.memory.regions();
  context_.arguments = memory.arguments();
  context_.addresses = memory.addresses();
  context_.bounds = memory.bounds();
  context_.local_ids = local_ids_.data();
  context_.max_steps = context_.steps = static_cast<std::int64_t>(
      std::min<std::uint64_t>(job.settings.max_steps, std::numeric_limits<std::int64_t>::max()));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    context_.group_size[axis] = static_cast<std::uint32_t>(geometry.group_size[axis]);
    context_.groups[axis] = static_cast<std::uint32_t>(geometry.groups[axis]);
    context_.offset[axis] = geometry.offset[axis];
  }
  context_.dimensions = geometry.dimensions;
  context_.shared_bytes = static_cast<std::uint32_t>(geometry.shared_bytes);
}

void Execution::switch_to(Group& group, std::uint64_t index, bool starts) {
  if (job.memory.checked()) ordering.switch_to(group.order, index, starts);
  if (starts) uninitialized.forget_stores();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t rest = index < context_.groups[axis] ? 0 : index / context_.groups[axis];  // dividing is slow
    context_.group_id[axis] = static_cast<std::uint32_t>(index - rest * context_.groups[axis]);
    index = rest;
  }
  context_.mailboxes = group.mailboxes();
  memory.switch_to(group);
}

// Compiled kernels have no unwind tables, so an exception could not leave them.
bool Execution::run(Group& group) {
  context_.last_barrier = group.order.barrier[local_space] << ShadowCell::time_shift;
  if (setjmp(exit_) != 0) return false;
  job.entry(&context_, group.frames(), group.states().data(), group.runnable().data(),
            static_cast<std::uint32_t>(group.runnable().size()));
  races.settle();
  return true;
}

void Execution::abandon() { std::longjmp(exit_, 1); }

WorkItem Execution::work_item_in(const std::array<std::uint64_t, 3>& group, std::uint32_t item) const {
  WorkItem found{.group = group};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    found.id[axis] = context_.offset[axis] + group[axis] * context_.group_size[axis] + local_ids_[item][axis];
  }
  return found;
}

Occurrence Execution::occurrence(ItemIndex item, SiteId site) const {
  return {site, work_item_in({context_.group_id[0], context_.group_id[1], context_.group_id[2]}, item)};
}

WorkItem Execution::work_item(std::uint64_t group, std::uint32_t item) const {
  const auto [width, height, depth] = context_.groups;
  return work_item_in({group % width, group / width % height, group / width / height}, item);
}

void Execution::on_barrier(std::span<const std::uint32_t> states, std::uint32_t flags, bool uniform) {
  const Checks& checks = job.settings.report.checks;
  if (checks.sync && !uniform)
    check_barrier(report, *this, ordering.group().index, states, state_done, job.language == Language::cuda);
  if (checks.race) ordering.pass_barrier(flags);
}

void Execution::on_warp_operation(std::size_t first, std::span<const std::uint32_t> states, std::uint32_t lanes,
                                  std::uint32_t mask) {
  const Checks& checks = job.settings.report.checks;
  if (checks.sync && (lanes & ~mask) != 0) {
    const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes & ~mask));
    report_caller_outside_mask(report, occurrence(static_cast<ItemIndex>(first + lane), states[lane]), lane, mask);
    for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
      report.taint(occurrence(static_cast<ItemIndex>(first + std::countr_zero(rest)), 0).item);
    }
  }
  // CUDA promises no order of memory from a shuffle or a vote.
  if (checks.race && report.site(states[std::countr_zero(lanes)]).operation == sync_warp) {
    ordering.synchronize_warp(static_cast<std::uint32_t>(first), lanes);
  }
}

}  // namespace simgpu::sim
