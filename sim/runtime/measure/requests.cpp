#include "runtime/measure/requests.hpp"

#include <algorithm>
#include <bit>

namespace simgpu::sim {
namespace {

constexpr std::uint32_t sector_bytes = 32, word_bytes = 4, banks = 32, row_bytes = banks * word_bytes;

/// The addresses of some lanes, in their order.
class Addresses {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the first `count_` are read
  Addresses(const WarpRequest& request, std::uint32_t lanes, std::uint32_t skew) {
    if (lanes == ~0U) {
      for (std::size_t lane = 0; lane < warp_size; ++lane) all_[lane] = request.addresses[lane] - skew;
      count_ = warp_size;
      return;
    }
    for (; lanes != 0; lanes &= lanes - 1) all_[count_++] = request.addresses[std::countr_zero(lanes)] - skew;
  }

  [[nodiscard]] std::uint32_t size() const { return count_; }

  /// How many neighbours are that far apart.
  [[nodiscard]] std::uint32_t steps_of(std::uint32_t stride) const {
    std::uint32_t steps = 0;
    for (std::uint32_t i = 1; i < count_; ++i) steps += all_[i] - all_[i - 1] == stride ? 1 : 0;
    return steps;
  }

  /// The distance between most neighbours, or 0.
  [[nodiscard]] std::uint32_t stride() const {
    const std::uint32_t first = count_ > 1 ? all_[1] - all_[0] : 0;
    return 4 * steps_of(first) >= 3 * (count_ - 1) ? std::min(first, 0 - first) : 0;
  }

  /// An access is aligned to its size, so it lies in one.
  [[nodiscard]] std::uint32_t sectors() const {
    std::uint32_t changes = 0;
    std::uint32_t descents = 0;
    for (std::uint32_t i = 1; i < count_; ++i) {
      changes += all_[i] / sector_bytes != all_[i - 1] / sector_bytes ? 1 : 0;
      descents += all_[i] < all_[i - 1] ? 1 : 0;
    }
    return descents == 0 ? changes + 1 : spread(sector_bytes, banks).distinct;
  }

  /// Lanes that want one word get it together, and each further word in its bank takes another pass.
  [[nodiscard]] std::uint32_t passes(std::uint32_t bytes) const {
    std::uint32_t least = UINT32_MAX;
    std::uint32_t most = 0;
    for (std::uint32_t i = 0; i < count_; ++i) least = std::min(least, all_[i]), most = std::max(most, all_[i]);
    const std::uint32_t cell = std::max(bytes, word_bytes);
    return most - (least & -cell) < row_bytes ? 1 : spread(cell, row_bytes / cell).deepest;
  }

 private:
  struct Spread {
    std::uint32_t distinct = 0, deepest = 0;
  };

  /// How many different cells there are in all, and in the fullest of the places that cells take in turn.
  [[nodiscard]] Spread spread(std::uint32_t cell_bytes, std::uint32_t places) const {
    const int shift = std::countr_zero(cell_bytes);
    std::array<std::uint32_t, banks> holders{};  // the lanes that have brought a new cell to each
    Spread found;
    for (std::uint32_t i = 0; i < count_; ++i) {
      std::uint32_t& own = holders[all_[i] >> shift & (places - 1)];
      std::uint32_t rest = own;
      std::uint32_t depth = 1;
      for (; rest != 0 && all_[std::countr_zero(rest)] >> shift != all_[i] >> shift; rest &= rest - 1) ++depth;
      if (rest != 0) continue;
      own |= 1U << i;
      found = {found.distinct + 1, std::max(found.deepest, depth)};
    }
    return found;
  }

  std::array<std::uint32_t, warp_size> all_;
  std::uint32_t count_ = 0;
};

void add(const WarpRequest& request, std::uint32_t units, std::uint32_t least, std::uint64_t* counts) {
  ++counts[Traffic::requests];
  counts[Traffic::lanes] += std::popcount(request.lanes);
  counts[Traffic::units] += units;
  counts[Traffic::least_units] += std::min(units, least);
  if (units <= least) return;
  ++counts[Traffic::wasteful];
  const std::uint32_t stride = Addresses(request, request.lanes, 0).stride();
  counts[Traffic::strided] += stride != 0 ? 1 : 0;
  counts[Traffic::strides] += stride;
}

/// Whether each lane that has a partner at that distance wants the same address as it.
bool goes_in_pairs(const WarpRequest& request, unsigned distance) {
  std::uint32_t differ = 0;
  for (std::uint32_t rest = request.lanes; rest != 0 && differ == 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    if ((request.lanes >> (lane ^ distance) & 1) != 0)
      differ = request.addresses[lane] ^ request.addresses[lane ^ distance];
  }
  return differ == 0;
}

}  // namespace

void count_sectors(const WarpRequest& request, const MeasureMap::Access& access, std::uint32_t skew,
                   std::uint64_t* counts) {
  const Addresses addresses(request, request.lanes, skew);
  add(request, addresses.sectors(), (addresses.size() * access.bytes + sector_bytes - 1) / sector_bytes, counts);
}

// A pass moves 128 bytes, so wide accesses are served by half or quarter warps. Loads in which pairs of lanes agree are
// served by parts of twice that size.
void count_passes(const WarpRequest& request, const MeasureMap::Access& access, std::uint32_t skew,
                  std::uint64_t* counts) {
  std::uint32_t part = row_bytes / std::max(access.bytes, word_bytes);
  if (part < warp_size && !access.is_store && (goes_in_pairs(request, 1) || goes_in_pairs(request, 2))) part *= 2;
  std::uint32_t passes = 0;
  std::uint32_t parts = 0;
  for (std::uint32_t first = 0; first < warp_size; first += part) {
    const std::uint32_t lanes = request.lanes & ~0U >> (warp_size - part) << first;
    if (lanes == 0) continue;
    passes += Addresses(request, lanes, skew).passes(access.bytes);
    ++parts;
  }
  add(request, passes, parts, counts);
}

std::uint32_t WarpTrace::find(unsigned lane, std::uint64_t key) {
  constexpr std::uint32_t most_searched = 32;
  const auto has_lane = [&](std::uint32_t index) { return (requests_[index].lanes >> lane & 1) != 0; };
  if (size_ <= most_searched) {
    std::uint32_t index = 0;
    while (index < size_ && (requests_[index].key != key || has_lane(index))) ++index;
    return index;
  }
  for (; indexed_ < size_; ++indexed_) by_key_[requests_[indexed_].key].push_back(indexed_);
  const std::vector<std::uint32_t>& alike = by_key_[key];
  const auto found = std::ranges::partition_point(alike, has_lane);
  return found != alike.end() ? *found : size_;
}

void WarpTrace::join(unsigned lane, std::uint32_t access, std::uint64_t key, std::uint64_t address) {
  const std::uint32_t index = (makers_ & ~(1U << lane)) == 0 ? size_ : find(lane, key);
  if (index == size_) {
    requests_.emplace_back(access, key, address);
    makers_ |= 1U << lane;
    ++size_;
  }
  enter(lane, index, address);
}

void WarpTrace::clear() {
  requests_.clear();
  next_ = {};
  if (indexed_ != 0) by_key_ = {};
  size_ = makers_ = indexed_ = 0;
}

}  // namespace simgpu::sim
