// Work-item functions, barriers and fences.
#include "library.h"

#define ALONG(axis, name, otherwise)                       \
  (axis == 0   ? (size_t)(uint)__nvvm_read_ptx_sreg_##name##_x() \
   : axis == 1 ? (size_t)(uint)__nvvm_read_ptx_sreg_##name##_y() \
   : axis == 2 ? (size_t)(uint)__nvvm_read_ptx_sreg_##name##_z() \
               : (size_t)(otherwise))

BUILTIN uint get_work_dim(void) { return __simgpu_work_dimensions(); }
BUILTIN size_t get_local_id(uint axis) { return ALONG(axis, tid, 0); }
BUILTIN size_t get_local_size(uint axis) { return ALONG(axis, ntid, 1); }
BUILTIN size_t get_group_id(uint axis) { return ALONG(axis, ctaid, 0); }
BUILTIN size_t get_num_groups(uint axis) { return ALONG(axis, nctaid, 1); }
BUILTIN size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }

BUILTIN size_t get_global_offset(uint axis) {
  const size_t x = __simgpu_global_offset(0), y = __simgpu_global_offset(1), z = __simgpu_global_offset(2);
  return axis == 0 ? x : axis == 1 ? y : axis == 2 ? z : 0;
}

BUILTIN size_t get_global_id(uint axis) {
  return get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}

BUILTIN void barrier(cl_mem_fence_flags flags) { __simgpu_barrier(flags); }
BUILTIN void mem_fence(cl_mem_fence_flags flags) { __simgpu_fence(flags, order_acquire_release, scope_device); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __simgpu_fence(flags, order_acquire, scope_device); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __simgpu_fence(flags, order_release, scope_device); }
