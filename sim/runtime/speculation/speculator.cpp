#include "runtime/speculation/speculator.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/context.hpp"

namespace simgpu::sim {
namespace {

constexpr Window empty_window{};

std::vector<ItemIndex> ascending_items(const Job& job) {
  std::vector<ItemIndex> items(job.group_items());
  std::iota(items.begin(), items.end(), ItemIndex{0});
  return items;
}

std::size_t local_cells(const SpeculativeLaunch& launch, std::size_t variable) {
  const KernelImage& image = launch.job.image;
  return image.variables[variable].is_local() ? launch.memory.placements()[variable].size >> image.cell_shift(variable)
                                              : 0;
}

}  // namespace

Speculator::Speculator(SpeculativeLaunch& launch)
    : meter(launch.job),
      launch_(launch),
      job_(launch.job),
      layout_(launch.layout),
      items_(ascending_items(job_)),
      group_(job_.image, items_, 0, true),
      local_(launch.memory.local_bytes()) {
  const std::size_t variables = job_.image.variables.size();
  std::size_t cells = 0;
  for (std::size_t i = 0; i < variables; ++i) cells += local_cells(launch, i);
  local_tags_.resize(cells);
  Tag* next_tags = local_tags_.data();
  for (std::size_t i = 0; i < variables; ++i) windows_.push_back(variable_window(i, next_tags));
  for (std::size_t i = 0; i < job_.buffers.size() + job_.image.held_pointers.size(); ++i)
    windows_.push_back(launch.argument_window(i));
  describe_launch(context_, job_, launch.memory, launch.local_ids);
  context_.speculator = this;
  context_.counts = meter.counts();
  context_.windows = windows_.data();
  context_.addresses = launch.memory.addresses().data();
  context_.mailboxes = group_.mailboxes();
}

Window Speculator::variable_window(std::size_t index, Tag*& next_tags) {
  const Variable& variable = job_.image.variables[index];
  if (variable.kind == Variable::Kind::program) {
    Usage usage = variable.usage;
    return usage.is_used ? launch_.allocation_window(*job_.variables[index], usage) : Window{};
  }
  const auto [offset, size] = launch_.memory.placements()[index];
  Window window{launch_.memory.addresses()[index], size, size};
  if (variable.is_local()) {
    window.host = local_.data() + offset;
    window.local_tags = std::exchange(next_tags, next_tags + local_cells(launch_, index));
    window.watch = &launch_.new_watch();
    *window.watch = {.local_tags = window.local_tags, .shift = job_.image.cell_shift(index)};
  } else {
    window.host = group_.memory.private_.data() + offset;
    window.shadow_offset = static_cast<std::int64_t>(group_.memory.private_.size() / 2);
  }
  return window;
}

SpeculationResult Speculator::run(std::uint64_t group, std::int64_t steps) {
  describe_group(context_, group);
  context_.steps = steps;
  context_.local_phase = local_tag::phase_step;
  group_tag_ = layout_.first_of(group);
  std::ranges::fill(local_tags_, 0);
  group_.start();
  meter.begin_turn(group_);
  if (setjmp(exit_) != 0) return result_;
  while (true) {
    job_.entry(&context_, group_.frames(), group_.states().data(), group_.runnable().data(),
               static_cast<std::uint32_t>(group_.runnable().size()));
    meter.end_turn(group_);
    const Group::Status status = group_.advance(*this);
    if (status == Group::Status::deadlocked) return SpeculationResult::doubtful;
    if (status == Group::Status::finished || result_ != SpeculationResult::clean) return result_;
  }
}

void Speculator::give_up(SpeculationResult result) {
  result_ = result;
  std::longjmp(exit_, 1);
}

void Speculator::on_barrier(std::span<const std::uint32_t> states, std::uint32_t flags, bool uniform) {
  if (!uniform) {
    const std::uint32_t place = std::ranges::min(states);
    const bool may_have_ended = job_.language == Language::cuda;
    if (!std::ranges::all_of(states,
                             [&](auto state) { return state == place || (may_have_ended && state == state_done); }))
      result_ = SpeculationResult::doubtful;
  }
  if ((flags & fences_global) != 0) group_tag_ = layout_.after_barrier(group_tag_);
  if ((flags & fences_local) != 0) context_.local_phase += local_tag::phase_step;
  if (context_.local_phase != 0) return;
  for (Tag& tag : local_tags_) tag = std::min<Tag>(tag, 1);
  context_.local_phase = local_tag::phase_step;
}

void Speculator::on_warp_operation(std::size_t /*first*/, std::span<const std::uint32_t> /*states*/,
                                   std::uint32_t lanes, std::uint32_t mask) {
  if ((lanes & ~mask) != 0) result_ = SpeculationResult::doubtful;
}

void Speculator::on_arrival(std::uint32_t /*named_barrier*/, ItemIndex /*item*/) {
  result_ = SpeculationResult::doubtful;
}

void Speculator::on_named_barrier(std::uint32_t /*number*/, std::span<const ItemIndex> /*waiting*/) {
  result_ = SpeculationResult::doubtful;
}

const Speculator::FoundWindow* Speculator::find_window(std::size_t slot, Usage usage) noexcept try {
  if (const auto known = found_.find(slot); known != found_.end()) return &known->second;
  FoundWindow found{.slot = slot, .usage = usage};
  const std::size_t variable = slot - first_launch_slot;
  if (Allocation* allocation = job_.memory.allocation_in(slot)) {
    found.window = launch_.allocation_window(*allocation, found.usage);
  } else if (variable < job_.image.variables.size() && job_.image.variables[variable].is_local()) {
    found = {slot, windows_[variable], {true, static_cast<std::uint8_t>(job_.image.cell_shift(variable))}};
  } else {
    return nullptr;
  }
  return &(found_[slot] = found);
} catch (const std::exception&) {
  return nullptr;
}

const Window* Speculator::window_of(std::uint64_t address, Usage usage) noexcept {
  const std::size_t slot = job_.memory.slot_of(address);
  const FoundWindow*& found = lately_found_[slot % lately_found_.size()];
  if (found == nullptr || found->slot != slot) found = find_window(slot, usage);
  if (found == nullptr) return &empty_window;
  if ((found->usage.is_written || !usage.is_written) && found->usage.shift <= usage.shift) return &found->window;
  launch_.note_misjudged_usage();
  return &empty_window;
}

Tag* Speculator::open_chunk(Watch& watch, std::size_t chunk) noexcept try {
  const std::size_t bytes = watch.global->block_bytes();
  if (spare_.size() < bytes) spare_ = launch_.pool.take();
  watch.chunks.push_back(chunk);
  Tag* block = watch.global->open(chunk, spare_.data());
  if (block == static_cast<void*>(spare_.data())) {
    spare_ = spare_.subspan(bytes);
  } else {
    watch.chunks.pop_back();
  }
  return block;
} catch (const std::exception&) {
  return nullptr;
}

// No two threads touch one cell unless both read or both are atomic, so the tags need to order nothing.
[[gnu::always_inline]] inline void Speculator::claim_cell(Watch& watch, Tag own, std::uint64_t offset, unsigned bits) {
  const std::size_t chunk = offset / GlobalTags::chunk_bytes;
  Tag* block = std::atomic_ref(watch.blocks[chunk]).load(std::memory_order_acquire);
  if (block == nullptr) [[unlikely]] {
    block = open_chunk(watch, chunk);
    if (block == nullptr) give_up();
  }
  const std::atomic_ref place(block[offset % GlobalTags::chunk_bytes >> watch.shift]);
  for (Tag tag = place.load(std::memory_order_relaxed);;) {
    const Tag next = layout_.claimed(tag, own, bits);
    if (next == TagLayout::conflict) give_up();
    if (next == tag || place.compare_exchange_weak(tag, next, std::memory_order_relaxed)) {
      watch.defined_cells += tag == TagLayout::undefined ? 1 : 0;
      return;
    }
  }
}

[[gnu::noinline]] void Speculator::claim_cells(Watch& watch, Tag own, std::uint64_t offset, std::uint64_t size,
                                               unsigned bits) {
  if (watch.rows != nullptr && (bits & claim_writes) != 0 && !watch.rows->has(offset, size)) give_up();
  if (watch.may_alias && (bits & claim_needs_value) != 0) bits |= claim_needs_unwritten;
  for (std::uint64_t done = 0; done < size; done += std::uint64_t{1} << watch.shift)
    claim_cell(watch, own, watch.start + offset + done, bits);
}

[[gnu::always_inline]] inline void Speculator::claim_global(Watch& watch, std::uint32_t item, std::uint64_t offset,
                                                            std::uint64_t size, unsigned bits) {
  const Tag own = group_tag_ | item << TagLayout::item_shift;
  if (size >> watch.shift != 1 || watch.rows != nullptr || watch.may_alias)
    return claim_cells(watch, own, offset, size, bits);
  claim_cell(watch, own, watch.start + offset, bits);
}

// `claim_inline` in passes/lower/lower_claims.cpp does the same for one cell.
void Speculator::claim_local(const Watch& watch, std::uint32_t item, std::uint64_t offset, std::uint64_t size,
                             unsigned bits) {
  const Tag phase = context_.local_phase;
  const unsigned key = bits >> atomic_key_shift;
  const Tag own = phase + (key != 0 ? local_tag::atomic(key) : 2 * item + 1);
  for (Tag& tag : std::span(watch.local_tags + (offset >> watch.shift), size >> watch.shift)) {
    const bool is_anothers = tag >= phase && (tag | 1) != own;
    const bool writes = (bits & claim_writes) != 0;
    if ((tag == 0 && (bits & claim_needs_value) != 0) || (is_anothers && (writes || (tag & 1) != 0))) give_up();
    if (writes) {
      tag = own;
    } else {
      tag = is_anothers ? phase + local_tag::shared : std::max(tag, own - 1);
    }
  }
}

void speculation::give_up(Speculator* speculator, std::uint32_t /*item*/, SiteId /*site*/, unsigned is_out_of_steps) {
  speculator->give_up(is_out_of_steps != 0 ? SpeculationResult::out_of_steps : SpeculationResult::doubtful);
}

void* speculation::window_of(Speculator* speculator, std::uint32_t /*item*/, SiteId /*site*/, std::uint64_t address,
                             unsigned is_written, unsigned shift) {
  return const_cast<Window*>(speculator->window_of(address, {is_written != 0, static_cast<std::uint8_t>(shift), true}));
}

void speculation::claim_global(Speculator* speculator, std::uint32_t item, SiteId /*site*/, void* watch,
                               std::uint64_t offset, std::uint64_t size, unsigned bits) {
  speculator->claim_global(*static_cast<Watch*>(watch), item, offset, size, bits);
}

void speculation::claim(Speculator* speculator, std::uint32_t item, SiteId site, void* watch, std::uint64_t offset,
                        std::uint64_t size, unsigned bits) {
  const auto& own = *static_cast<Watch*>(watch);
  if (own.global != nullptr) return claim_global(speculator, item, site, watch, offset, size, bits);
  speculator->claim_local(own, item, offset, size, bits);
}

void speculation::trace_quickly(Speculator* speculator, std::uint32_t item, SiteId /*site*/, unsigned access,
                                std::uint64_t key, std::uint64_t address) {
  speculator->meter.trace(item, access, key, address);
}

void speculation::require_defined(Speculator* speculator, std::uint32_t /*item*/, SiteId /*site*/, void* shadow,
                                  std::uint64_t size) {
  const std::span bytes(static_cast<const std::uint8_t*>(shadow), size);
  if (std::reduce(bytes.begin(), bytes.end(), 0, std::bit_or()) != 0) speculator->give_up();
}

}  // namespace simgpu::sim
