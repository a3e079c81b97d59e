// The primitives of asynchronous copies from global to shared memory. Before sm_80 a copy is an ordinary one.
#pragma once

__SIMGPU_DEVICE void __pipeline_memcpy_async(void* target, const void* source, size_t size, size_t zeros = 0) {
#ifdef __CUDA_ARCH__
  if ((size != 4 && size != 8 && size != 16) || zeros > size)
    __assertfail("a copy has 4, 8 or 16 bytes, and no more zeros", __FILE__, __LINE__, "__pipeline_memcpy_async", 1);
#endif
#if __CUDA_ARCH__ >= 800
#define __SIMGPU_COPY(bytes)                                              \
  if (size == bytes)                                                      \
  asm volatile("cp.async.ca.shared.global [%0], [%1], " #bytes            \
               ", %2;" ::"r"(unsigned(__cvta_generic_to_shared(target))), \
               "l"(source), "r"(unsigned(size - zeros))                   \
               : "memory")
  __SIMGPU_COPY(4);
  __SIMGPU_COPY(8);
  __SIMGPU_COPY(16);
#undef __SIMGPU_COPY
#else
  __builtin_memcpy(target, source, size - zeros);
  __builtin_memset(static_cast<char*>(target) + size - zeros, 0, zeros);
#endif
}

__SIMGPU_DEVICE void __pipeline_commit() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

__SIMGPU_DEVICE void __pipeline_wait_prior(size_t batches) {
#if __CUDA_ARCH__ >= 800
#define __SIMGPU_WAIT(count) \
  case count: asm volatile("cp.async.wait_group " #count ";" ::: "memory"); break;
  // clang-format off
  switch (batches < 8 ? batches : 8) {
    __SIMGPU_WAIT(0) __SIMGPU_WAIT(1) __SIMGPU_WAIT(2) __SIMGPU_WAIT(3) __SIMGPU_WAIT(4) __SIMGPU_WAIT(5)
    __SIMGPU_WAIT(6) __SIMGPU_WAIT(7) __SIMGPU_WAIT(8)
  }
  // clang-format on
#undef __SIMGPU_WAIT
#endif
}
