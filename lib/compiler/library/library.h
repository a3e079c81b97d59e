// What the files of the device library share.
#pragma once

#include <opencl-c.h>

#include "abi/sync_operation.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define BUILTIN __attribute__((overloadable))
// For a long function, so that its vector forms stay small.
#define OUTLINED __attribute__((overloadable, noinline))

// Notes for the simulator, which become attributes of the function. See device_library.hpp.
#define MOVES_BITS(count) __attribute__((annotate("simgpu-moves-bits=" #count)))
#define MIXES_LANES __attribute__((annotate("simgpu-mixes-lanes")))
#define ASYNCHRONOUS __attribute__((annotate("simgpu-asynchronous")))

// Each target supplies these.
uint __simgpu_work_dimensions(void);
__attribute__((const)) size_t __simgpu_global_offset(uint axis);
__attribute__((const)) size_t __simgpu_global_size(uint axis);
__attribute__((const)) uint __simgpu_enqueued_size(uint axis);
void __simgpu_barrier(uint fence_flags);
void __simgpu_fence(uint fence_flags, enum MemoryOrder order, enum MemoryScope scope);
ulong __simgpu_sync(enum SyncOperation operation, uint mask, ulong value, uint operand);

// The `SyncFlags` for OpenCL's flags, in which 4 stands for images. Those are in global memory.
static inline uint spaces_of(uint fence_flags) { return (fence_flags | (fence_flags >> 1 & fences_global)) & 3; }

#define SERVICE(name, result, parameters, attributes) result __simgpu_runtime_##name parameters;
#include "abi/services.def"
#undef SERVICE

#include "rounding.h"

ushort __simgpu_narrow(double value, int exponent_bits, int rounding);
float __simgpu_widen(ushort bits, int exponent_bits);
double __simgpu_fma_for_narrowing(double a, double b, double c);

#define EACH_VECTOR_WIDTH(F, ...) \
  F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define EACH_WIDTH(F, ...) F(, __VA_ARGS__) EACH_VECTOR_WIDTH(F, __VA_ARGS__)

#define EACH_INTEGER(F) F(char) F(uchar) F(short) F(ushort) F(int) F(uint) F(long) F(ulong)
#define EACH_REAL(F) F(float) F(double)

// These move N lanes between `value` and `first`, with the alignment of the type `Vector##N`. That is one access,
// except for three lanes, which Clang may take for four.
#define READ_LANES(N, value, Vector, space, first) READ_##N(N, value, Vector, space, first)
#define WRITE_LANES(N, value, Vector, space, first) WRITE_##N(N, value, Vector, space, first)
#define READ_2(N, value, Vector, space, first) value = *(const space Vector##N*)(first)
#define WRITE_2(N, value, Vector, space, first) *(space Vector##N*)(first) = value
#define READ_3(N, value, Vector, space, first)                           \
  typedef Vector##2 __attribute__((aligned(__alignof(Vector##3)))) Pair; \
  value = 0, value.xy = *(const space Pair*)(first), value.z = (first)[2]
#define WRITE_3(N, value, Vector, space, first)                          \
  typedef Vector##2 __attribute__((aligned(__alignof(Vector##3)))) Pair; \
  *(space Pair*)(first) = value.xy, (first)[2] = value.z
#define READ_4 READ_2
#define READ_8 READ_2
#define READ_16 READ_2
#define WRITE_4 WRITE_2
#define WRITE_8 WRITE_2
#define WRITE_16 WRITE_2

// The body of a vector function whose lane `i` is `lane`.
#define LANEWISE(Result, N, lane)                                   \
  {                                                                 \
    Result##N result = 0;                                           \
    _Pragma("unroll") for (int i = 0; i < N; ++i) result[i] = lane; \
    return result;                                                  \
  }

#define VECTOR_UNARY(N, name, T) BUILTIN T##N name(T##N x) LANEWISE(T, N, name(x[i]))
#define VECTOR_BINARY(N, name, T, U) BUILTIN T##N name(T##N x, U##N y) LANEWISE(T, N, name(x[i], y[i]))
#define VECTOR_WITH_SCALAR(N, name, T, U) BUILTIN T##N name(T##N x, U y) LANEWISE(T, N, name(x[i], y))

// These add the vector forms of a scalar function.
#define VECTORS_1(name, T) EACH_VECTOR_WIDTH(VECTOR_UNARY, name, T)
#define VECTORS_2(name, T, U) EACH_VECTOR_WIDTH(VECTOR_BINARY, name, T, U)
