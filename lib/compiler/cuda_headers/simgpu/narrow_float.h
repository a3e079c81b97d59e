// A 16-bit floating-point type and its pair. cuda_fp16.h and cuda_bf16.h each include this with their own names.

extern "C" {
// The rounding modes are 0 to nearest, 1 toward zero, 2 down and 3 up.
__host__ __device__ unsigned short __simgpu_narrow(double value, int exponent_bits, int rounding);
__host__ __device__ float __simgpu_widen(unsigned short bits, int exponent_bits);
__host__ __device__ double __simgpu_fma_for_narrowing(double a, double b, double c);
}

#include <simgpu/narrow_float_types.h>

#include <simgpu/narrow_float_conversions.h>

#include <simgpu/narrow_float_arithmetic.h>

#undef __SIMGPU_ONE
#undef __SIMGPU_TWO
#undef __SIMGPU_RAW
#undef __SIMGPU_RAW2
#undef __SIMGPU_EXPONENT_BITS
#undef __SIMGPU_NAME
#undef __SIMGPU_PLURAL
#undef __SIMGPU_BROADCAST
#undef __SIMGPU_OTHER
