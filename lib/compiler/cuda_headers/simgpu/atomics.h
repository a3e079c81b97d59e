// CUDA's atomic functions, at each scope. They order no other access.
#pragma once

#define __SIMGPU_ATOMIC(name, scope, instruction, T, kind)                                                           \
  static __SIMGPU_DEVICE T name(T* cell, T value) {                                                                  \
    T old;                                                                                                           \
    asm volatile("atom" scope "." instruction " %0, [%1], %2;" : "=" kind(old) : "l"(cell), kind(value) : "memory"); \
    return old;                                                                                                      \
  }

#define __SIMGPU_CAS(name, scope, bits, T, kind)                 \
  static __SIMGPU_DEVICE T name(T* cell, T expected, T value) {  \
    T old;                                                       \
    asm volatile("atom" scope ".cas.b" bits " %0, [%1], %2, %3;" \
                 : "=" kind(old)                                 \
                 : "l"(cell), kind(expected), kind(value)        \
                 : "memory");                                    \
    return old;                                                  \
  }

#define __SIMGPU_INTEGER_ATOMICS(suffix, scope, sign, bits, T, kind)   \
  __SIMGPU_ATOMIC(atomicMin##suffix, scope, "min." sign bits, T, kind) \
  __SIMGPU_ATOMIC(atomicMax##suffix, scope, "max." sign bits, T, kind) \
  __SIMGPU_ATOMIC(atomicAnd##suffix, scope, "and.b" bits, T, kind)     \
  __SIMGPU_ATOMIC(atomicOr##suffix, scope, "or.b" bits, T, kind)       \
  __SIMGPU_ATOMIC(atomicXor##suffix, scope, "xor.b" bits, T, kind)

#define __SIMGPU_EXCHANGES(suffix, scope, bits, T, kind)             \
  __SIMGPU_ATOMIC(atomicAdd##suffix, scope, "add.u" bits, T, kind)   \
  __SIMGPU_ATOMIC(atomicExch##suffix, scope, "exch.b" bits, T, kind) \
  __SIMGPU_CAS(atomicCAS##suffix, scope, bits, T, kind)

#define __SIMGPU_ATOMICS(suffix, scope)                                                  \
  __SIMGPU_INTEGER_ATOMICS(suffix, scope, "s", "32", int, "r")                           \
  __SIMGPU_INTEGER_ATOMICS(suffix, scope, "u", "32", unsigned, "r")                      \
  __SIMGPU_INTEGER_ATOMICS(suffix, scope, "s", "64", long long, "l")                     \
  __SIMGPU_INTEGER_ATOMICS(suffix, scope, "u", "64", unsigned long long, "l")            \
  __SIMGPU_EXCHANGES(suffix, scope, "32", int, "r")                                      \
  __SIMGPU_EXCHANGES(suffix, scope, "32", unsigned, "r")                                 \
  __SIMGPU_EXCHANGES(suffix, scope, "64", unsigned long long, "l")                       \
  __SIMGPU_CAS(atomicCAS##suffix, scope, "16", unsigned short, "h")                      \
  __SIMGPU_ATOMIC(atomicInc##suffix, scope, "inc.u32", unsigned, "r")                    \
  __SIMGPU_ATOMIC(atomicDec##suffix, scope, "dec.u32", unsigned, "r")                    \
  __SIMGPU_ATOMIC(atomicAdd##suffix, scope, "add.f32", float, "f")                       \
  __SIMGPU_ATOMIC(atomicAdd##suffix, scope, "add.f64", double, "d")                      \
  __SIMGPU_ATOMIC(atomicExch##suffix, scope, "exch.b32", float, "f")                     \
  static __SIMGPU_DEVICE int atomicSub##suffix(int* cell, int value) {                   \
    return atomicAdd##suffix(cell, int(0U - value));                                     \
  }                                                                                      \
  static __SIMGPU_DEVICE unsigned atomicSub##suffix(unsigned* cell, unsigned value) {    \
    return atomicAdd##suffix(cell, 0U - value);                                          \
  }                                                                                      \
  static __SIMGPU_DEVICE float2 atomicAdd##suffix(float2* cell, float2 value) {          \
    return {atomicAdd##suffix(&cell->x, value.x), atomicAdd##suffix(&cell->y, value.y)}; \
  }                                                                                      \
  static __SIMGPU_DEVICE float4 atomicAdd##suffix(float4* cell, float4 value) {          \
    return {atomicAdd##suffix(&cell->x, value.x), atomicAdd##suffix(&cell->y, value.y),  \
            atomicAdd##suffix(&cell->z, value.z), atomicAdd##suffix(&cell->w, value.w)}; \
  }

__SIMGPU_ATOMICS(, ".gpu")
__SIMGPU_ATOMICS(_block, ".cta")
__SIMGPU_ATOMICS(_system, ".sys")

#undef __SIMGPU_ATOMICS
#undef __SIMGPU_EXCHANGES
#undef __SIMGPU_INTEGER_ATOMICS
#undef __SIMGPU_CAS
#undef __SIMGPU_ATOMIC
