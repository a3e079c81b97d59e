// Which space a generic pointer leads to.
#include "library.h"

#define IS_IN(space, pointer)                                                                                   \
  ({                                                                                                            \
    uint result;                                                                                                \
    __asm__("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(result) : "l"(pointer)); \
    result != 0;                                                                                                \
  })

// The optimiser would join this cast to the one that made the pointer, and no GPU casts from one space to another.
static void* hidden(void* pointer) {
  __asm__("mov.b64 %0, %0;" : "+l"(pointer));
  return pointer;
}

// Clang calls these for `to_global` and its kin.
global void* __to_global(void* pointer) { return IS_IN("global", pointer) ? (global void*)hidden(pointer) : 0; }
local void* __to_local(void* pointer) { return IS_IN("shared", pointer) ? (local void*)hidden(pointer) : 0; }
private void* __to_private(void* pointer) { return IS_IN("local", pointer) ? (private void*)hidden(pointer) : 0; }

BUILTIN cl_mem_fence_flags get_fence(const void* pointer) {
  return IS_IN("shared", pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
BUILTIN cl_mem_fence_flags get_fence(void* pointer) { return get_fence((const void*)pointer); }
