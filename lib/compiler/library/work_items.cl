// Work-item functions, barriers and fences.
#include "library.h"

#define ALONG(axis, name, otherwise)                       \
  (axis == 0   ? (size_t)(uint)__nvvm_read_ptx_sreg_##name##_x() \
   : axis == 1 ? (size_t)(uint)__nvvm_read_ptx_sreg_##name##_y() \
   : axis == 2 ? (size_t)(uint)__nvvm_read_ptx_sreg_##name##_z() \
               : (size_t)(otherwise))

#define GIVEN(axis, function, otherwise) \
  (axis == 0 ? function(0) : axis == 1 ? function(1) : axis == 2 ? function(2) : (size_t)(otherwise))

BUILTIN uint get_work_dim(void) { return __simgpu_work_dimensions(); }
BUILTIN size_t get_local_id(uint axis) { return ALONG(axis, tid, 0); }
BUILTIN size_t get_local_size(uint axis) { return ALONG(axis, ntid, 1); }
BUILTIN size_t get_group_id(uint axis) { return ALONG(axis, ctaid, 0); }
BUILTIN size_t get_num_groups(uint axis) { return ALONG(axis, nctaid, 1); }
BUILTIN size_t get_global_size(uint axis) { return GIVEN(axis, __simgpu_global_size, 1); }
BUILTIN size_t get_global_offset(uint axis) { return GIVEN(axis, __simgpu_global_offset, 0); }
BUILTIN size_t get_enqueued_local_size(uint axis) { return GIVEN(axis, __simgpu_enqueued_size, 1); }

BUILTIN size_t get_global_id(uint axis) {
  return get_global_offset(axis) + get_group_id(axis) * get_enqueued_local_size(axis) + get_local_id(axis);
}

BUILTIN size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

static size_t from_offset(uint axis) { return get_global_id(axis) - get_global_offset(axis); }

BUILTIN size_t get_global_linear_id(void) {
  return (from_offset(2) * get_global_size(1) + from_offset(1)) * get_global_size(0) + from_offset(0);
}

BUILTIN void barrier(cl_mem_fence_flags flags) { __simgpu_barrier(spaces_of(flags)); }
BUILTIN void mem_fence(cl_mem_fence_flags flags) { __simgpu_fence(spaces_of(flags), order_acquire_release, scope_device); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __simgpu_fence(spaces_of(flags), order_acquire, scope_device); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __simgpu_fence(spaces_of(flags), order_release, scope_device); }
