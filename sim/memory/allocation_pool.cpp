#include "memory/allocation_pool.hpp"

#include <bit>
#include <cstring>

namespace simgpu::sim {

Allocation& AllocationPool::take(Target::Kind kind, std::size_t bytes, std::uint32_t skew) {
  const std::size_t capacity = std::bit_ceil(std::max<std::size_t>(bytes, 16));
  std::vector<Allocation*>& spare = spare_[{capacity, skew}];
  if (spare.empty()) {
    Allocation& made = all_.emplace_back(Allocation{
        .pages = Pages(capacity), .kind = kind, .definedness = Definedness(false), .size = bytes, .skew = skew});
    addresses_.add(made);
    return made;
  }
  Allocation& used = *spare.back();
  spare.pop_back();
  used.kind = kind;
  used.visits = {};
  ++used.lives;
  used.race_shadow.cells.clear();
  set_ended(used, false);
  addresses_.resize(used, bytes);
  if (addresses_.checked()) std::memset(used.definedness.prepare(capacity, true), 0xff, bytes);
  return used;
}

void AllocationPool::give_back(Allocation& allocation) {
  constexpr std::size_t most_blocks = 1 << 14, most_bytes = 64 << 20;
  set_ended(allocation, true);
  quarantine_.push_back(&allocation);
  quarantined_bytes_ += allocation.pages.size();
  const std::size_t kept = addresses_.checked() ? most_blocks : 0;
  while (quarantine_.size() > kept || (quarantine_.size() > 1 && quarantined_bytes_ > most_bytes)) {
    Allocation* oldest = quarantine_.front();
    quarantine_.pop_front();
    quarantined_bytes_ -= oldest->pages.size();
    spare_[{oldest->pages.size(), oldest->skew}].push_back(oldest);
  }
}

void AllocationPool::set_ended(Allocation& allocation, bool has_ended) {
  RaceShadow& shadow = allocation.race_shadow;
  allocation.has_ended = has_ended;
  shadow.may_read = shadow.may_write = !has_ended;
  shadow.is_plain = !has_ended && shadow.finds_races && shadow.footprint == nullptr;
}

}  // namespace simgpu::sim
