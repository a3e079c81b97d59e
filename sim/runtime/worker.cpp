#include "runtime/worker.hpp"

#include <algorithm>
#include <bit>

#include "abi/sync_operation.h"
#include "checks/synchronization.hpp"
#include "runtime/context.hpp"

namespace simgpu::sim {
namespace {

Finding common_details(const Job& job) {
  const backend::CallSite& where = job.launch.where;
  return {.kernel = job.signature.name,
          .launched_at = {.file = where.file, .line = where.line},
          .seed = job.settings.seed,
          .language = job.language};
}

}  // namespace

Worker::Worker(LaunchState& state)
    : launch(state),
      job(launch.job),
      memory(job, launch.memory),
      report(job.image.sites, common_details(job), job.settings.report, job.observer.on_finding,
             job.launch.find_caller),
      hang_watch(job.settings.max_steps, job.observer.yields_to_host),
      races(job.image.sites, job.image.suspends, launch.ordering, report, *this),
      uninitialized(report, *this),
      meter(job) {
  describe_launch(context_, job, launch.memory, launch.local_ids);
  context_.worker = this;
  context_.counts = meter.counts();
  context_.regions = job.memory.regions();
  context_.addresses = memory.addresses();
  context_.bounds = launch.memory.bounds();
  context_.first_steps = context_.steps = hang_watch.first_steps();
}

void Worker::switch_to(Group& group, std::uint64_t index, bool starts) {
  if (job.memory.checked()) launch.ordering.switch_to(group.order, index, starts);
  races.switch_to(group.races, starts);
  if (starts) uninitialized.forget_stores();
  describe_group(context_, index);
  if (!job.launch.is_uniform()) {
    const std::array size = size_of_group(job.launch.geometry, index);
    std::vector<LocalId>& ids = local_ids_[size];
    if (ids.empty()) ids = local_ids_of(size);
    std::ranges::copy(size, context_.group_size.begin());
    context_.local_ids = ids.data();
  }
  context_.mailboxes = group.mailboxes();
  memory.switch_to(group.memory);
  group_ = &group;
}

// Compiled kernels have no unwind tables, so an exception could not leave them.
bool Worker::run(Group& group) {
  context_.last_barrier = group.order.barrier[local_space] << ShadowCell::time_shift;
  meter.begin_turn(group);
  if (setjmp(exit_) != 0) return false;
  job.entry(&context_, group.frames(), group.states().data(), group.runnable().data(),
            static_cast<std::uint32_t>(group.runnable().size()));
  races.settle();
  meter.end_turn(group);
  return true;
}

void Worker::abandon() { std::longjmp(exit_, 1); }

WorkItem Worker::work_item_in(const std::array<std::uint64_t, 3>& group, std::uint32_t item) const {
  WorkItem found{.group = group};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t first = group[axis] * context_.enqueued_size[axis];
    const auto size = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(context_.enqueued_size[axis], context_.global_size[axis] - first));
    found.local_id[axis] = item % size;
    found.id[axis] = context_.offset[axis] + first + item % size;
    item /= size;
  }
  return found;
}

Occurrence Worker::occurrence(ItemIndex item, SiteId site) const {
  return {site, work_item_in({context_.group_id[0], context_.group_id[1], context_.group_id[2]}, item)};
}

WorkItem Worker::work_item(std::uint64_t group, std::uint32_t item) const {
  const auto [width, height, depth] = context_.groups;
  return work_item_in({group % width, group / width % height, group / width / height}, item);
}

void Worker::on_barrier(std::span<const std::uint32_t> states, std::uint32_t flags, bool uniform) {
  const Checks& checks = job.settings.report.checks;
  if (checks.sync && !uniform)
    check_barrier(report, *this, launch.ordering.group().index, states, state_done, job.language == Language::cuda);
  if (checks.race) races.pass_barrier(flags);
}

void Worker::on_arrival(std::uint32_t named_barrier, ItemIndex item) {
  if (!job.settings.report.checks.race) return;
  launch.ordering.arrive(named_barrier, item);
  races.show_groups_writes();
}

void Worker::on_named_barrier(std::uint32_t number, std::span<const ItemIndex> waiting) {
  if (!job.settings.report.checks.race) return;
  launch.ordering.pass_named_barrier(number, waiting);
  races.show_groups_writes();
}

void Worker::on_warp_operation(std::size_t first, std::span<const std::uint32_t> states, std::uint32_t lanes,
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
    launch.ordering.synchronize_warp(static_cast<std::uint32_t>(first), lanes);
    races.show_groups_writes();
  }
}

}  // namespace simgpu::sim
