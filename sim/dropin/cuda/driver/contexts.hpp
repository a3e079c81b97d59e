/// Contexts. All share the one device, and each thread has a stack of them. Used under the runtime's lock.
#pragma once

#include "cuda.h"

namespace simgpu::cudart {

CUcontext retain_primary_context();
void release_primary_context();
bool is_primary_context_active();

/// It becomes the current one.
CUcontext create_context();
/// Its memory is freed.
void destroy_context(CUcontext context);

/// Null if there is none. A call of the runtime makes the primary one current.
CUcontext current_context();
/// Null stands for the current one. Throws unless there is such a context.
CUcontext checked_context(CUcontext context);
void push_context(CUcontext context);
CUcontext pop_context();
/// Replaces the current one. Null only takes that away.
void set_context(CUcontext context);

/// Makes the allocation the current context's.
void give_to_context(CUdeviceptr address);

}  // namespace simgpu::cudart
