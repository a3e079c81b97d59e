// The native_* functions, on the GPU's approximate instructions. The simulator computes those exactly.
#include "library.h"

#define NATIVE(name, value)                           \
  BUILTIN float native_##name(float x) { return value; } \
  VECTORS_1(native_##name, float)

NATIVE(exp2, __nvvm_ex2_approx_f(x))
NATIVE(exp, native_exp2(x * M_LOG2E_F))
NATIVE(exp10, native_exp2(x * (float)(M_LN10 / M_LN2)))
NATIVE(log2, __nvvm_lg2_approx_f(x))
NATIVE(log, native_log2(x) * M_LN2_F)
NATIVE(log10, native_log2(x) * (float)(M_LN2 / M_LN10))
NATIVE(sin, __nvvm_sin_approx_f(x))
NATIVE(cos, __nvvm_cos_approx_f(x))
NATIVE(tan, native_divide(native_sin(x), native_cos(x)))
NATIVE(sqrt, __nvvm_sqrt_approx_f(x))
NATIVE(rsqrt, __nvvm_rsqrt_approx_f(x))
NATIVE(recip, native_divide(1.0F, x))

BUILTIN float native_divide(float x, float y) { return __nvvm_div_approx_f(x, y); }
VECTORS_2(native_divide, float, float)
BUILTIN float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }
VECTORS_2(native_powr, float, float)
