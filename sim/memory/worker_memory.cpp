#include "memory/worker_memory.hpp"

#include <algorithm>
#include <bit>

#include "memory/cluster_memory.hpp"

namespace simgpu::sim {
namespace {

/// What a call costs beside its variables.
constexpr std::size_t call_bytes = 32;
constexpr std::size_t stack_alignment = 16;
/// A shared offset is a variable's index above this many bits, with the variable in the middle of their range.
constexpr unsigned shared_shift = 20;
constexpr std::uint64_t shared_middle = std::uint64_t{1} << (shared_shift - 1);

}  // namespace

WorkerMemory::WorkerMemory(const Job& job, const LaunchMemory& launch)
    : job_(job),
      launch_(launch),
      placements_(launch.placements()),
      zeros_(job.image.widest_access),
      scratch_(job.image.widest_access),
      remnant_(2 * job.image.widest_access),
      addresses_(launch.addresses().begin(), launch.addresses().end()) {
  if (std::ranges::count(job.image.variables, Variable::Kind::stack, &Variable::kind) != 0)
    stack_ = Pages(2 * job.device.private_memory_bytes);  // its shadow is the second half
}

WorkerMemory::~WorkerMemory() {
  if (!job_.memory.checked()) return;
  std::fill(job_.memory.regions() + first_launch_slot, job_.memory.regions() + stack_slot(stacked_.size()), Region{});
}

void WorkerMemory::switch_to(GroupMemory& group) {
  group_ = &group;
  group.race_shadows.resize(placements_.size());
  for (std::size_t i = 0; i < placements_.size(); ++i) {
    const Variable::Kind kind = job_.image.variables[i].kind;
    const bool is_local = job_.image.variables[i].is_local();
    if (kind != Variable::Kind::private_ && !is_local) continue;
    if (is_local && group.cluster) {
      addresses_[i] = group.cluster->address_of({group.rank, i});
      continue;
    }
    const Pages& pages = is_local ? group.local : group.private_;
    std::byte* host = pages.data() + placements_[i].offset;
    const std::uint64_t stride = kind == Variable::Kind::private_ && job_.image.suspends ? job_.image.private_bytes : 0;
    if (job_.memory.checked()) {
      Region& region = job_.memory.regions()[first_launch_slot + i];
      region = {addresses_[i], placements_[i].size, host, stride, static_cast<std::int64_t>(pages.size() / 2)};
      if (!is_local || !job_.settings.report.checks.race) continue;
      region.race_shadow = &group.race_shadows[i];
      if (region.race_shadow->region == nullptr) {
        *region.race_shadow = {.region = &region, .space = local_space, .finds_races = true};
        region.race_shadow->prepare(region.size, job_.image.cell_shift(i));
      }
      region.first_cells = region.race_shadow->cells.as<ShadowCell>() + region.race_shadow->count;
    } else {
      addresses_[i] = std::bit_cast<std::uint64_t>(host);
    }
  }
}

std::size_t WorkerMemory::stack_slot(std::size_t depth) const { return first_launch_slot + placements_.size() + depth; }

bool WorkerMemory::enter_call() {
  calls_.push_back({stacked_.size(), stack_bytes_});
  stack_bytes_ += call_bytes;
  return stack_bytes_ <= job_.device.private_memory_bytes;
}

std::optional<std::uint64_t> WorkerMemory::push(std::uint32_t variable) {
  const std::size_t size = placements_[variable].size;
  const std::size_t offset = round_up(stack_bytes_, stack_alignment);
  const std::size_t slot = stack_slot(stacked_.size());
  if (offset + size > stack_.size() / 2 || slot >= first_allocation_slot) return std::nullopt;
  stack_bytes_ = offset + size;
  stacked_.push_back(variable);
  std::byte* host = stack_.data() + offset;
  if (!job_.memory.checked()) return std::bit_cast<std::uint64_t>(host);
  return (job_.memory.regions()[slot] = {base_of(slot) + job_.image.variables[variable].skew, size, host, 0,
                                         static_cast<std::int64_t>(stack_.size() / 2)})
      .base;
}

void WorkerMemory::leave_call() {
  for (; stacked_.size() > calls_.back().variables; stacked_.pop_back()) {
    if (job_.memory.checked()) job_.memory.regions()[stack_slot(stacked_.size() - 1)] = {};
  }
  stack_bytes_ = calls_.back().bytes;
  calls_.pop_back();
}

std::optional<std::size_t> WorkerMemory::variable_at(std::uint64_t address) const {
  if (job_.memory.checked()) {
    const std::size_t index = job_.memory.slot_of(address) - first_launch_slot;
    if (index < placements_.size()) return index;
    if (index - placements_.size() < stacked_.size()) return stacked_[index - placements_.size()];
    return std::nullopt;
  }
  for (std::size_t i = 0; i < placements_.size(); ++i) {
    if (job_.image.variables[i].is_local() && address - addresses_[i] < placements_[i].size) return i;
  }
  return std::nullopt;
}

Target WorkerMemory::target_at(std::uint64_t address) const {
  const std::size_t slot = job_.memory.slot_of(address);
  const std::uint64_t base = base_of(slot);
  if (const auto index = variable_at(address)) {
    const Variable& variable = job_.image.variables[*index];
    return {.kind = variable.is_local() ? Target::Kind::local : Target::Kind::private_,
            .base = base + variable.skew,
            .size = placements_[*index].size,
            .name = variable.name,
            .parameter = variable.kind == Variable::Kind::local_argument ? variable.name : std::string_view(),
            .element = &variable.element,
            .language = job_.language};
  }
  const Allocation* allocation = job_.memory.allocation_in(slot);
  if (allocation == nullptr) {
    if (job_.memory.was_used(slot)) return job_.memory.freed_in(slot);
    constexpr std::uint64_t near_null = std::uint64_t{1} << 32;
    return {.kind = address + near_null < 2 * near_null ? Target::Kind::null : Target::Kind::wild};
  }
  const auto passed = std::ranges::find(job_.buffers, allocation);
  return passed != job_.buffers.end() ? launch_.passed_as(passed - job_.buffers.begin()) : allocation->target();
}

std::uint64_t WorkerMemory::aligned_start(std::size_t array) const {
  const std::size_t count = addresses_.size();
  return (array < count ? addresses_[array] : group_->cluster->address_of({array / count - 1, array % count})) &
         ~std::uint64_t{15};
}

std::uint64_t WorkerMemory::to_shared(std::uint64_t address) const {
  auto index = variable_at(address);
  if (const auto array = group_->cluster ? group_->cluster->array_at(address) : std::nullopt) {
    index = array->variable + (array->rank != group_->rank ? (array->rank + 1) * addresses_.size() : 0);
  } else if (!index || *index >= addresses_.size()) {
    return 0;
  }
  return ((*index + 1) << shared_shift) + shared_middle + (address - aligned_start(*index));
}

std::uint64_t WorkerMemory::from_shared(std::uint64_t offset) const {
  const std::uint64_t index = (offset >> shared_shift) - 1;
  const std::size_t count = addresses_.size();
  const bool is_of_a_rank = group_->cluster && index < count * (group_->cluster->groups() + 1) &&
                            job_.image.variables[index % count].is_local();
  if (index >= count && !is_of_a_rank) return offset;  // it is a whole address already
  return aligned_start(index) + offset % (2 * shared_middle) - shared_middle;
}

Target::Kind WorkerMemory::space_of(std::uint64_t address) const {
  if (job_.memory.checked()) return target_at(address).kind;
  if (variable_at(address) || (group_->cluster && group_->cluster->array_at(address))) return Target::Kind::local;
  if (address - std::bit_cast<std::uint64_t>(stack_.data()) < stack_.size()) return Target::Kind::private_;
  for (std::size_t i = 0; i < placements_.size(); ++i) {
    const Variable& variable = job_.image.variables[i];
    if (variable.kind == Variable::Kind::program && address - addresses_[i] < variable.size)
      return job_.variables[i]->kind;
    const std::uint64_t copies = job_.image.suspends ? job_.group_items() : 1;
    const std::uint64_t from_start = address - (addresses_[i] - variable.offset);
    if (variable.kind == Variable::Kind::private_ && from_start < copies * job_.image.private_bytes)
      return Target::Kind::private_;
  }
  return Target::Kind::buffer;
}

}  // namespace simgpu::sim
