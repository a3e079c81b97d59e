// Special registers, state spaces, fences and the calls that CUDA leaves to its driver.
#include "table.h"

// This public header must declare a service for itself. Here the two declarations meet, and must agree.
#define __SIMGPU_CHECKS__
#define __OPENCL_VERSION__ 120
#include "include/simgpu/kernel.h"

int vprintf(const char* format, const char* values) { return __simgpu_runtime_print((ulong)format, (ulong)values); }

void __assertfail(const char* condition, const char* file, uint line, const char* function, size_t character_size) {
  __simgpu_runtime_fail_assertion((ulong)condition);
}

void cudaGraphSetConditional(uint* handle, uint value) { *handle = value; }

void __simgpu_exit(void);
void __ptx_exit(void) { __simgpu_exit(); }
void __ptx_trap(void) { __simgpu_runtime_trap(); }
void __ptx_brkpt(void) { __simgpu_runtime_trap(); }

AXES(tid, __simgpu_local_id)
AXES(ntid, __simgpu_group_size)
AXES(ctaid, __simgpu_group_id)
AXES(nctaid, __simgpu_groups)

uint __ptx_sreg_warpsize(void) { return 32; }
uint __ptx_sreg_laneid(void) { return __simgpu_item_index() % 32; }
uint __ptx_sreg_warpid(void) { return __simgpu_item_index() / 32; }
uint __ptx_sreg_nwarpid(void) { return 64; }
uint __ptx_sreg_nsmid(void) { return __simgpu_runtime_compute_units(); }
uint __ptx_sreg_envreg1(void) { return __simgpu_runtime_grid_barrier() >> 32; }
uint __ptx_sreg_envreg2(void) { return __simgpu_runtime_grid_barrier(); }
uint __ptx_sreg_smid(void) {
  const ulong row = (ulong)__simgpu_group_id(2) * __simgpu_groups(1) + __simgpu_group_id(1);
  return (row * __simgpu_groups(0) + __simgpu_group_id(0)) % __ptx_sreg_nsmid();
}
uint __ptx_sreg_lanemask_eq(void) { return 1U << __ptx_sreg_laneid(); }
uint __ptx_sreg_lanemask_lt(void) { return __ptx_sreg_lanemask_eq() - 1; }
uint __ptx_sreg_lanemask_le(void) { return 2 * __ptx_sreg_lanemask_eq() - 1; }
uint __ptx_sreg_lanemask_gt(void) { return ~__ptx_sreg_lanemask_le(); }
uint __ptx_sreg_lanemask_ge(void) { return ~__ptx_sreg_lanemask_lt(); }
uint __ptx_sreg_dynamic_smem_size(void) { return __simgpu_shared_bytes(); }
uint __ptx_sreg_clock(void) { return __simgpu_runtime_clock(); }
ulong __ptx_sreg_clock64(void) { return __simgpu_runtime_clock(); }
ulong __ptx_sreg_globaltimer(void) { return __simgpu_runtime_clock(); }
uint __ptx_sreg_globaltimer_lo(void) { return __simgpu_runtime_clock(); }
uint __ptx_sreg_globaltimer_hi(void) { return __simgpu_runtime_clock() >> 32; }
uint __ptx_sreg_clock_hi(void) { return __simgpu_runtime_clock() >> 32; }

#define FENCES(old_name, name, scope)                                                                           \
  void __ptx_membar_##old_name(void) { __simgpu_fence(ALL_MEMORY, order_acquire_release, scope); }              \
  void __ptx_fence_sc_##name(void) { __ptx_membar_##old_name(); }                                               \
  void __ptx_fence_##name##_sc(void) { __ptx_membar_##old_name(); }                                             \
  void __ptx_fence_##name(void) { __simgpu_fence(ALL_MEMORY | lets_loads_pass, order_acquire_release, scope); } \
  void __ptx_fence_acquire_##name(void) { __simgpu_fence(ALL_MEMORY, order_acquire, scope); }                   \
  void __ptx_fence_release_##name(void) { __simgpu_fence(ALL_MEMORY, order_release, scope); }
FENCES(cta, cta, scope_group)
FENCES(gl, gpu, scope_device)
FENCES(sys, sys, scope_device)

ulong __ptx_cvta_to_shared_u64(const void* address) { return __simgpu_runtime_to_shared((ulong)address); }
void* __ptx_cvta_shared_u64(const void* offset) { return __simgpu_runtime_from_shared((ulong)offset); }
uint __ptx_isspacep_shared(const void* address) { return __simgpu_runtime_space_of((ulong)address) == 's'; }

#define FLAT_SPACE(name, letter)                                           \
  void* __ptx_cvta_to_##name##_u64(void* address) { return address; }      \
  void* __ptx_cvta_##name##_u64(void* address) { return address; }         \
  uint __ptx_isspacep_##name(const void* address) { return __simgpu_runtime_space_of((ulong)address) == letter; }
FLAT_SPACE(global, 'g')
FLAT_SPACE(const, 'c')
FLAT_SPACE(local, 'l')

// An asynchronous copy moves its bytes at once, and the race check takes it to be under way until its wait. What the
// source lacks of `bytes` is filled with zeros.
static void copy(void* target, const void* source, uint bytes, uint source_bytes) {
  if (source_bytes < bytes) {
    __builtin_memcpy(target, source, source_bytes);
    __builtin_memset((char*)target + source_bytes, 0, bytes - source_bytes);
  } else if (bytes == 16) {
    *(uint4*)target = *(const uint4*)source;
  } else if (bytes == 8) {
    *(uint2*)target = *(const uint2*)source;
  } else {
    *(uint*)target = *(const uint*)source;
  }
}

#define COPY(cache)                                                                                                 \
  ASYNCHRONOUS void __ptx_cp_async_##cache##_shared_global(void* to, const void* from, uint bytes) {                \
    copy(to, from, bytes, bytes);                                                                                   \
  }                                                                                                                 \
  ASYNCHRONOUS void __ptx_cp_async_##cache##_shared_global_of_4(void* to, const void* from, uint bytes, uint some) { \
    copy(to, from, bytes, some);                                                                                    \
  }
COPY(ca)
COPY(cg)
void __ptx_cp_async_commit_group(void) { __simgpu_runtime_commit_copies(); }
void __ptx_cp_async_wait_group(uint pending) { __simgpu_runtime_wait_for_copies(pending); }
void __ptx_cp_async_wait_all(void) {
  __simgpu_runtime_commit_copies();
  __simgpu_runtime_wait_for_copies(0);
}

void __simgpu_order_totally(void) { __simgpu_runtime_order_totally(); }

// The device runtime's barrier for a cooperative launch. The first block adds what makes the top bit turn over.
ulong cudaCGGetIntrinsicHandle(uint scope) { return __simgpu_runtime_grid_barrier(); }

uint cudaCGSynchronize(ulong handle, uint flags) {
  uint* arrivals = (uint*)handle + 1;
  __simgpu_barrier(ALL_MEMORY | meets_anywhere);
  if (__simgpu_item_index() == 0) {
    const uint others = __simgpu_groups(0) * __simgpu_groups(1) * __simgpu_groups(2) - 1;
    const bool is_first = (__simgpu_group_id(0) | __simgpu_group_id(1) | __simgpu_group_id(2)) == 0;
    const uint before = __atomic_fetch_add(arrivals, is_first ? 0x80000000 - others : 1, __ATOMIC_ACQ_REL);
    while (((before ^ __atomic_load_n(arrivals, __ATOMIC_ACQUIRE)) & 0x80000000) == 0) {}
  }
  __simgpu_barrier(ALL_MEMORY | meets_anywhere);
  return 0;
}
