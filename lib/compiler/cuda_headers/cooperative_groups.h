// Cooperative groups: the grid, the cluster, the block, its tiles, and coalesced threads.
#pragma once

namespace cooperative_groups {

class thread_block;
class coalesced_group;

namespace __detail {

constexpr unsigned whole_warp = 0xffffffffU;

__SIMGPU_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__SIMGPU_DEVICE unsigned block_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__SIMGPU_DEVICE unsigned lane() { return block_rank() % 32; }
__SIMGPU_DEVICE unsigned rank_in(unsigned mask) { return __popc(mask & ((1U << lane()) - 1)); }
__SIMGPU_DEVICE unsigned tile_mask(unsigned size) { return whole_warp >> (32 - size) << (lane() & ~(size - 1)); }

__SIMGPU_DEVICE void check_tile_size(unsigned size) {
  if (size > 32 || __popc(size) != 1)
    __assertfail("a tile's size is a power of two up to 32", __FILE__, __LINE__, "tiled_partition", 1);
}

// Reads a value of any plain type from another lane.
template <class T>
__SIMGPU_DEVICE T read_lane(unsigned mask, T value, int lane) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (unsigned& word : words) word = __shfl_sync(mask, word, lane);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

// What tiles and coalesced groups share. `Group` has `__mask()`, `__lane_of(rank)`, `__by_rank(lanes)` and its ranks.
template <class Group>
class WarpGroup {
 public:
  __SIMGPU_DEVICE void sync() const { __syncwarp(mask()); }
  __SIMGPU_DEVICE int any(int vote) const { return __any_sync(mask(), vote); }
  __SIMGPU_DEVICE int all(int vote) const { return __all_sync(mask(), vote); }
  __SIMGPU_DEVICE unsigned ballot(int vote) const { return self().__by_rank(__ballot_sync(mask(), vote)); }

  template <class T>
  __SIMGPU_DEVICE T shfl(T value, int rank) const {
    return from(value, unsigned(rank) % self().size());
  }
  template <class T>
  __SIMGPU_DEVICE T shfl_up(T value, unsigned delta) const {
    return from(value, self().thread_rank() - delta);
  }
  template <class T>
  __SIMGPU_DEVICE T shfl_down(T value, unsigned delta) const {
    return from(value, self().thread_rank() + delta);
  }
  template <class T>
  __SIMGPU_DEVICE T shfl_xor(T value, unsigned bits) const {
    return from(value, self().thread_rank() ^ bits);
  }

  template <class T>
  __SIMGPU_DEVICE unsigned match_any(T value) const {
    return self().__by_rank(__match_any_sync(mask(), value));
  }
  template <class T>
  __SIMGPU_DEVICE unsigned match_all(T value, int& all_equal) const {
    return self().__by_rank(__match_all_sync(mask(), value, &all_equal));
  }

 private:
  __SIMGPU_DEVICE const Group& self() const { return static_cast<const Group&>(*this); }
  __SIMGPU_DEVICE unsigned mask() const { return self().__mask(); }

  // A rank outside the group gives the thread its own value.
  template <class T>
  __SIMGPU_DEVICE T from(T value, unsigned rank) const {
    return read_lane(mask(), value, rank < self().size() ? self().__lane_of(rank) : lane());
  }
};

// What a tile of several warps can do. Its threads meet at a barrier of its own, and pass values in shared memory.
template <unsigned Size>
class WideGroup {
 public:
  // No two tiles of any sizes have the same middle, so that numbers the barrier. A block has only 16 barriers, and with
  // more than 512 threads a tile of 64 shares its number with a wider one, or with the block.
  static __SIMGPU_DEVICE void sync() {
    const unsigned middle = block_rank() / Size * Size + Size / 2;
    const unsigned number = block_size() <= 512 ? middle / 32 : (middle + 32) / 64 % 16;
    asm volatile("bar.sync %0, %1;" : : "r"(number), "n"(Size) : "memory");
  }

  // Combines one value of each warp, which its lane `from` has.
  template <class T, class Operator>
  static __SIMGPU_DEVICE T __across_warps(T value, Operator combine, unsigned from = 0) {
    struct alignas(T) Bytes {
      char bytes[sizeof(T)];
    };
    __shared__ Bytes of_warp[32];
    if (lane() == from) of_warp[block_rank() / 32] = __builtin_bit_cast(Bytes, value);
    sync();
    const Bytes* own = of_warp + block_rank() / Size * (Size / 32);
    value = __builtin_bit_cast(T, own[0]);
    for (unsigned warp = 1; warp < Size / 32; ++warp) value = combine(value, __builtin_bit_cast(T, own[warp]), warp);
    sync();
    return value;
  }

  static __SIMGPU_DEVICE int any(int vote) {
    return __across_warps(__any_sync(whole_warp, vote), [](int a, int b, unsigned) { return a | b; });
  }
  static __SIMGPU_DEVICE int all(int vote) { return !any(!vote); }
  template <class T>
  static __SIMGPU_DEVICE T shfl(T value, int rank) {
    return __across_warps(value, [=](T a, T b, unsigned warp) { return warp == rank % Size / 32 ? b : a; }, rank % 32);
  }
};

template <unsigned Size, class Tile, bool = (Size > 32)>
struct TileBase : WarpGroup<Tile> {};
template <unsigned Size, class Tile>
struct TileBase<Size, Tile, true> : WideGroup<Size> {};

}  // namespace __detail

// A GPU before sm_80 needs this for tiles of several warps.
template <unsigned MostThreads = 1024>
struct block_tile_memory {};

// A group whose kind is known only at run time.
class thread_group {
 public:
  // A mask of 0 stands for the whole block.
  explicit __SIMGPU_DEVICE thread_group(unsigned mask) : mask_(mask) {}

  __SIMGPU_DEVICE void sync() const {
    if (mask_ == 0)
      __syncthreads();
    else
      __syncwarp(mask_);
  }
  __SIMGPU_DEVICE unsigned long long size() const { return mask_ == 0 ? __detail::block_size() : __popc(mask_); }
  __SIMGPU_DEVICE unsigned long long num_threads() const { return size(); }
  __SIMGPU_DEVICE unsigned long long thread_rank() const {
    return mask_ == 0 ? __detail::block_rank() : __detail::rank_in(mask_);
  }
  __SIMGPU_DEVICE unsigned __mask() const { return mask_; }

 private:
  unsigned mask_;
};

class thread_block : public thread_group {
 public:
  __SIMGPU_DEVICE thread_block() : thread_group(0) {}

  static __SIMGPU_DEVICE void sync() { __syncthreads(); }
  static __SIMGPU_DEVICE unsigned size() { return __detail::block_size(); }
  static __SIMGPU_DEVICE unsigned num_threads() { return size(); }
  static __SIMGPU_DEVICE unsigned thread_rank() { return __detail::block_rank(); }
  static __SIMGPU_DEVICE dim3 group_index() { return blockIdx; }
  static __SIMGPU_DEVICE dim3 thread_index() { return threadIdx; }
  static __SIMGPU_DEVICE dim3 group_dim() { return blockDim; }
  static __SIMGPU_DEVICE dim3 dim_threads() { return blockDim; }
};

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public __detail::TileBase<Size, thread_block_tile<Size, void>> {
  static_assert(Size >= 1 && Size <= 512 && (Size & (Size - 1)) == 0, "a tile's size is a power of two up to 512");

 public:
  __SIMGPU_DEVICE thread_block_tile(unsigned parent_rank, unsigned parent_size)
      : meta_rank_(parent_rank / Size), meta_size_((parent_size + Size - 1) / Size) {}

  static __SIMGPU_DEVICE constexpr unsigned size() { return Size; }
  static __SIMGPU_DEVICE constexpr unsigned num_threads() { return Size; }
  static __SIMGPU_DEVICE unsigned thread_rank() { return __detail::block_rank() % Size; }
  __SIMGPU_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  __SIMGPU_DEVICE unsigned meta_group_size() const { return meta_size_; }
  __SIMGPU_DEVICE operator thread_group() const { return thread_group(__mask()); }

  static __SIMGPU_DEVICE unsigned __mask() {
    static_assert(Size <= 32, "simgpu has this only for tiles of up to a warp");
    return __detail::tile_mask(Size);
  }
  static __SIMGPU_DEVICE unsigned __lane_of(unsigned rank) { return (__detail::lane() & ~(Size - 1)) + rank; }
  static __SIMGPU_DEVICE unsigned __by_rank(unsigned lanes) { return (lanes & __mask()) >> __lane_of(0); }

 private:
  unsigned meta_rank_, meta_size_;
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  using thread_block_tile<Size, void>::thread_block_tile;
};

class coalesced_group : public __detail::WarpGroup<coalesced_group> {
 public:
  explicit __SIMGPU_DEVICE coalesced_group(unsigned mask, unsigned meta_rank = 0, unsigned meta_size = 1)
      : mask_(mask), meta_rank_(meta_rank), meta_size_(meta_size) {}

  __SIMGPU_DEVICE unsigned size() const { return __popc(mask_); }
  __SIMGPU_DEVICE unsigned num_threads() const { return size(); }
  __SIMGPU_DEVICE unsigned thread_rank() const { return __detail::rank_in(mask_); }
  __SIMGPU_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  __SIMGPU_DEVICE unsigned meta_group_size() const { return meta_size_; }
  __SIMGPU_DEVICE operator thread_group() const { return thread_group(mask_); }

  __SIMGPU_DEVICE unsigned __mask() const { return mask_; }
  __SIMGPU_DEVICE unsigned __lane_of(unsigned rank) const { return __fns(mask_, 0, rank + 1); }
  __SIMGPU_DEVICE unsigned __by_rank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rank = 0, rest = mask_; rest != 0; ++rank, rest &= rest - 1) {
      if ((lanes & rest & -rest) != 0) ranks |= 1U << rank;
    }
    return ranks;
  }

 private:
  unsigned mask_, meta_rank_, meta_size_;
};

class grid_group {
 public:
  static __SIMGPU_DEVICE bool is_valid() { return arrivals() != nullptr; }

  // Blocks only ever add to the count, so each barrier ends at its next multiple of their number.
  static __SIMGPU_DEVICE void sync() {
    if (!is_valid()) __assertfail("grid.sync() has a cooperative launch", __FILE__, __LINE__, "sync", 1);
    __syncthreads();
    if (__detail::block_rank() == 0) {
      const unsigned blocks = num_blocks();
      __threadfence();
      const unsigned goal = (atomicAdd(arrivals(), 1) / blocks + 1) * blocks;
      while (*static_cast<volatile unsigned*>(arrivals()) < goal) {
      }
      __threadfence();
    }
    __syncthreads();
  }

  static __SIMGPU_DEVICE unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static __SIMGPU_DEVICE unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __SIMGPU_DEVICE unsigned long long size() { return num_blocks() * __detail::block_size(); }
  static __SIMGPU_DEVICE unsigned long long num_threads() { return size(); }
  static __SIMGPU_DEVICE unsigned long long thread_rank() {
    return block_rank() * __detail::block_size() + __detail::block_rank();
  }
  static __SIMGPU_DEVICE dim3 block_index() { return blockIdx; }
  static __SIMGPU_DEVICE dim3 dim_blocks() { return gridDim; }
  static __SIMGPU_DEVICE dim3 group_dim() { return gridDim; }
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  static __SIMGPU_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static __SIMGPU_DEVICE dim3 cluster_index() { return __clusterIdx(); }
  static __SIMGPU_DEVICE unsigned long long num_clusters() { return num_blocks() / __clusterSizeInBlocks(); }
  static __SIMGPU_DEVICE unsigned long long cluster_rank() {
    const dim3 index = cluster_index(), count = dim_clusters();
    return (1ULL * index.z * count.y + index.y) * count.x + index.x;
  }
#endif

 private:
  // Null unless the launch is cooperative.
  static __SIMGPU_DEVICE unsigned* arrivals() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
    return reinterpret_cast<unsigned*>(1ULL * high << 32 | low);
  }
};

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
class cluster_group {
 public:
  struct arrival_token {};

  static __SIMGPU_DEVICE arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token{}; }
  static __SIMGPU_DEVICE void barrier_wait() { __cluster_barrier_wait(); }
  static __SIMGPU_DEVICE void barrier_wait(arrival_token&&) { barrier_wait(); }
  static __SIMGPU_DEVICE void sync() { barrier_wait(barrier_arrive()); }

  static __SIMGPU_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __SIMGPU_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __SIMGPU_DEVICE dim3 dim_blocks() { return __clusterDim(); }
  static __SIMGPU_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __SIMGPU_DEVICE unsigned size() { return num_blocks() * __detail::block_size(); }
  static __SIMGPU_DEVICE unsigned num_threads() { return size(); }
  static __SIMGPU_DEVICE unsigned thread_rank() {
    return block_rank() * __detail::block_size() + __detail::block_rank();
  }
  static __SIMGPU_DEVICE dim3 dim_threads() {
    const dim3 count = dim_blocks();
    return {count.x * blockDim.x, count.y * blockDim.y, count.z * blockDim.z};
  }
  static __SIMGPU_DEVICE dim3 thread_index() {
    const dim3 own = block_index();
    return {own.x * blockDim.x + threadIdx.x, own.y * blockDim.y + threadIdx.y, own.z * blockDim.z + threadIdx.z};
  }

  template <class T>
  static __SIMGPU_DEVICE T* map_shared_rank(T* pointer, int rank) {
    return static_cast<T*>(__cluster_map_shared_rank(pointer, rank));
  }
  static __SIMGPU_DEVICE unsigned query_shared_rank(const void* pointer) {
    return __cluster_query_shared_rank(pointer);
  }
};

__SIMGPU_DEVICE cluster_group this_cluster() { return {}; }
#endif

__SIMGPU_DEVICE grid_group this_grid() { return {}; }
__SIMGPU_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned MostThreads>
__SIMGPU_DEVICE thread_block this_thread_block(block_tile_memory<MostThreads>&) {
  return {};
}
__SIMGPU_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
__SIMGPU_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
__SIMGPU_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return {unsigned(parent.thread_rank()), unsigned(parent.size())};
}

__SIMGPU_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  __detail::check_tile_size(size);
  const unsigned tile = parent.thread_rank() / size;
  unsigned mask = 0;
  for (unsigned rank = tile * size; rank < min((tile + 1) * size, parent.size()); ++rank) {
    mask |= 1U << parent.__lane_of(rank);
  }
  return coalesced_group(mask, tile, (parent.size() + size - 1) / size);
}

__SIMGPU_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) {
  if (parent.__mask() != 0) return tiled_partition(coalesced_group(parent.__mask()), size);
  __detail::check_tile_size(size);
  const unsigned lanes_in_warp = min(__detail::block_size() - __detail::block_rank() / 32 * 32, 32U);
  return thread_group(__detail::tile_mask(size) & __detail::whole_warp >> (32 - lanes_in_warp));
}

template <class Group, class Label>
__SIMGPU_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
  const unsigned peers = __match_any_sync(parent.__mask(), (unsigned long long)label);
  const unsigned leaders = __ballot_sync(parent.__mask(), __detail::rank_in(peers) == 0);
  return coalesced_group(peers, __popc(leaders & ((peers & -peers) - 1)), __popc(leaders));
}

template <class Group>
__SIMGPU_DEVICE coalesced_group binary_partition(const Group& parent, bool side) {
  const unsigned chosen = __ballot_sync(parent.__mask(), side);
  const bool split = chosen != 0 && chosen != parent.__mask();
  return coalesced_group(side ? chosen : parent.__mask() & ~chosen, split && side, split ? 2 : 1);
}

template <class Group>
__SIMGPU_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
__SIMGPU_DEVICE void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
__SIMGPU_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
__SIMGPU_DEVICE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

#define __SIMGPU_OPERATOR(name, value)                             \
  template <class T>                                               \
  struct name {                                                    \
    __SIMGPU_DEVICE T operator()(T a, T b) const { return value; } \
  };
__SIMGPU_OPERATOR(plus, a + b)
__SIMGPU_OPERATOR(less, b < a ? b : a)
__SIMGPU_OPERATOR(greater, a < b ? b : a)
__SIMGPU_OPERATOR(bit_and, (a & b))
__SIMGPU_OPERATOR(bit_or, a | b)
__SIMGPU_OPERATOR(bit_xor, a ^ b)
#undef __SIMGPU_OPERATOR

}  // namespace cooperative_groups
