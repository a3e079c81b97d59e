// What cuda_headers/simgpu/device_runtime.h and `lower_child_launches` call.
#include "table.h"

void __simgpu_configure_child(const ulong* configuration) { __simgpu_runtime_configure_child((ulong)configuration); }
void __simgpu_pass_to_child(const void* value, ulong size) { __simgpu_runtime_pass_to_child((ulong)value, size); }
void __simgpu_launch_child(uint index) { __simgpu_runtime_launch_child(index); }
void* __simgpu_new_handle(void) { return (void*)__simgpu_runtime_new_handle(); }
uint __simgpu_last_error(uint clears) { return __simgpu_runtime_last_error(clears); }

void __simgpu_order_children(uint records, void* event, void* stream) {
  __simgpu_runtime_order_children(records, (ulong)event, (ulong)stream);
}
