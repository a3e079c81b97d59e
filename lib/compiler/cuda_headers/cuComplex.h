// CUDA's complex numbers.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

// Division scales by the divisor first, so that its square neither overflows nor vanishes.
#define __SIMGPU_COMPLEX(Complex, T, f)                                                                      \
  typedef T##2 Complex;                                                                                      \
  __SIMGPU_BOTH Complex make_##Complex(T real, T imaginary) { return make_##T##2(real, imaginary); }         \
  __SIMGPU_BOTH T cuCreal##f(Complex a) { return a.x; }                                                      \
  __SIMGPU_BOTH T cuCimag##f(Complex a) { return a.y; }                                                      \
  __SIMGPU_BOTH T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                                        \
  __SIMGPU_BOTH Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); }                           \
  __SIMGPU_BOTH Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); }     \
  __SIMGPU_BOTH Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); }     \
  __SIMGPU_BOTH Complex cuCmul##f(Complex a, Complex b) {                                                    \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                     \
  }                                                                                                          \
  __SIMGPU_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); } \
  __SIMGPU_BOTH Complex cuCdiv##f(Complex a, Complex b) {                                                    \
    const T scale = fmax##f(fabs##f(b.x), fabs##f(b.y));                                                     \
    const Complex unit = {b.x / scale, b.y / scale};                                                         \
    const Complex product = cuCmul##f(make_##Complex(a.x / scale, a.y / scale), cuConj##f(unit));            \
    const T norm = unit.x * unit.x + unit.y * unit.y;                                                        \
    return make_##Complex(product.x / norm, product.y / norm);                                               \
  }
__SIMGPU_COMPLEX(cuFloatComplex, float, f)
__SIMGPU_COMPLEX(cuDoubleComplex, double, )
#undef __SIMGPU_COMPLEX

typedef cuFloatComplex cuComplex;
__SIMGPU_BOTH cuComplex make_cuComplex(float real, float imaginary) { return make_float2(real, imaginary); }
__SIMGPU_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_double2(a.x, a.y); }
__SIMGPU_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_float2((float)a.x, (float)a.y); }
