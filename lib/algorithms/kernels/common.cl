// What every algorithm's source stands on. The host has defined GROUP, NVIDIA, the types, and `Bound`, which holds the
// values that expressions name.

#define INLINE SIMGPU_INLINE
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define UNROLLED _Pragma("unroll") for
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define ZERO(Type) JOIN(simgpu_zero_, Type)()
#define VALUE_OF(Type, stored) JOIN(simgpu_value_, Type)(stored)
#define STORED(Type, value) JOIN(simgpu_stored_, Type)(value)
#define ITEM ((uint)get_local_id(0))
#define SYNC_GROUP() barrier(CLK_LOCAL_MEM_FENCE)

// Where there are no warp operations, each work-item is a warp of its own, and the same code runs.
#if NVIDIA
#define WARP 32
#define SHUFFLE(name, mode, limit)                                                                                   \
  INLINE uint name(uint value, uint lanes) {                                                                         \
    __asm__ volatile("shfl.sync." mode ".b32 %0, %0, %1, " limit ", 0xffffffff;" : "+r"(value) : "r"(lanes));         \
    return value;                                                                                                    \
  }
SHUFFLE(from_below, "up", "0")
SHUFFLE(from_lane, "idx", "31")

INLINE uint ballot(bool vote) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                   : "=r"(lanes)
                   : "r"((uint)vote));
  return lanes;
}
#define SYNC_WARP() __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory")

INLINE bool sync_group_or(bool vote) {
  uint any;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
                   : "=r"(any)
                   : "r"((uint)vote)
                   : "memory");
  return any != 0;
}
#else
#define WARP 1
#define from_below(value, lanes) (value)
#define from_lane(value, lane) (value)
#define ballot(vote) (uint)(vote)
#define SYNC_WARP()
#endif

#define WARPS (GROUP / WARP)
#define LANE (ITEM % WARP)
#define OWN_WARP (ITEM / WARP)
