#include "dropin/cuda/objects/allocations.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <deque>
#include <map>

#include "support/arithmetic.hpp"
#include "dropin/cuda/objects/process.hpp"

namespace simgpu::cudart {
namespace {

/// A freed block is known for what it was until this many more have been freed.
constexpr std::size_t quarantine_length = 4096;
/// Unused bytes on each side of the host's memory, for overruns to land in.
constexpr std::size_t guard_bytes = 16 << 10;

struct Blocks {
  std::map<std::uintptr_t, Block> by_address;
  std::deque<std::pair<std::uintptr_t, std::uint64_t>> quarantine;  // each one's address and id
};

/// With checks on, the device's addresses are none that the host can have.
bool is_virtual(const Block& block) { return block.address >> 56 != 0; }

/// How far outside a block an address may be and still belong to it.
std::uintptr_t margin_of(const Block& block) {
  if (is_virtual(block)) return std::uintptr_t{1} << 41;
  return block.pages ? guard_bytes : 0;
}

std::size_t mapped_bytes(std::size_t size) { return round_up(size, guard_bytes) + 2 * guard_bytes; }

std::shared_ptr<void> map_pages(std::size_t size) {
  void* pages =
      ::mmap(nullptr, mapped_bytes(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return {pages, [size](void* own) { ::munmap(own, mapped_bytes(size)); }};
}

const Block& add(Block block) {
  block.address = block.memory->address();
  if (block.is_on_host) keep_work_moving();
  return lasting<Blocks>().by_address.insert_or_assign(block.address, std::move(block)).first->second;
}

}  // namespace

std::string Block::description() const {
  if (kind == Kind::variable) return fmt::format("`{}` ({} bytes)", name, size);
  constexpr std::array kinds{"device", "managed", "pinned", "registered"};
  return fmt::format("buffer {} ({} bytes of {} memory)", id, size, kinds.at(static_cast<std::size_t>(kind)));
}

Finding Block::finding(Finding::Kind finding_kind, std::uintptr_t at, std::string message) const {
  return {.kind = finding_kind,
          .message = std::move(message),
          .other = finding_kind == Finding::Kind::use_after_free ? trail.line() : std::nullopt,
          .memory = Finding::Memory{id, name, {}, size, static_cast<std::int64_t>(at - address)}};
}

const Block* block_near(std::uintptr_t address) {
  const auto& all = lasting<Blocks>().by_address;
  const auto next = all.upper_bound(address);
  if (next != all.begin()) {
    const Block& before = std::prev(next)->second;
    if (address - before.address < before.size + margin_of(before)) return &before;
  }
  return next != all.end() && next->first - address <= margin_of(next->second) ? &next->second : nullptr;
}

const Block* block_in(std::uintptr_t address, std::size_t size) {
  const auto& all = lasting<Blocks>().by_address;
  const auto next = all.lower_bound(address + size);
  if (next == all.begin()) return nullptr;
  const Block& last = std::prev(next)->second;
  return last.address + last.size > address ? &last : nullptr;
}

const Block& make_block(Block::Kind kind, std::size_t size, unsigned flags, void* host) {
  if (size > limits().max_allocation_bytes)
    refuse(cudaErrorMemoryAllocation, "{} bytes exceed the device's largest allocation, {}", size,
           limits().max_allocation_bytes);
  Block block{
      .kind = kind, .size = size, .is_on_host = kind != Block::Kind::device, .flags = flags, .trail = Trail::here()};
  backend::MemoryRequest request{.bytes = size, .host = static_cast<std::byte*>(host)};
  if (block.is_on_host && host == nullptr) {
    block.pages = map_pages(size);
    request.host = static_cast<std::byte*>(block.pages.get()) + guard_bytes;
  }
  block.memory = simulation().allocate(request);
  block.id = request.id;
  return add(std::move(block));
}

const Block& add_variable(const std::string& name, std::shared_ptr<backend::Memory> memory, std::size_t size,
                          bool is_on_host) {
  return add({.kind = Block::Kind::variable,
              .size = size,
              .memory = std::move(memory),
              .name = name,
              .is_on_host = is_on_host});
}

void free_block(const Block& block) {
  auto& [all, quarantine] = lasting<Blocks>();
  Block& own = all.at(block.address);
  own.memory->release();
  own.memory = nullptr;
  if (margin_of(own) == 0) {  // the host may use its addresses again at once
    all.erase(std::uintptr_t{own.address});
    return;
  }
  own.trail = Trail::here();
  // The pages go, and their addresses stay, so that the host faults there.
  if (own.pages) {
    ::mprotect(own.pages.get(), mapped_bytes(own.size), PROT_NONE);
    ::madvise(own.pages.get(), mapped_bytes(own.size), MADV_DONTNEED);
  }
  quarantine.emplace_back(own.address, own.id);
  if (quarantine.size() <= quarantine_length) return;
  const auto oldest = all.find(quarantine.front().first);
  if (oldest != all.end() && oldest->second.id == quarantine.front().second && !oldest->second.memory)
    all.erase(oldest);
  quarantine.pop_front();
}

void free_all_blocks() {
  std::vector<std::uintptr_t> live;
  for (const auto& [address, block] : lasting<Blocks>().by_address) {
    if (block.memory) live.push_back(address);
  }
  for (const std::uintptr_t address : live) free_block(lasting<Blocks>().by_address.at(address));
}

void report_leaks() {
  // After a crash nothing can be freed.
  if (!simulation().device().wants_leaks() || sticky_error() != cudaSuccess) return;
  std::vector<const Block*> left;
  for (const auto& [address, block] : lasting<Blocks>().by_address) {
    if (block.memory && block.kind != Block::Kind::variable) left.push_back(&block);
  }
  std::ranges::sort(left, {}, &Block::id);
  for (const Block* block : left) {
    Finding leak = block->finding(Finding::Kind::leak, block->address, block->description() + " was never freed");
    block->trail.place(leak);
    simulation().report(std::move(leak));
  }
}

}  // namespace simgpu::cudart
