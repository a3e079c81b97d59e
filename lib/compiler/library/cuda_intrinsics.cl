// CUDA's integer, conversion and rounding intrinsics, under the names that Clang's CUDA headers call.
#include "library.h"

#define MIN_MAX(prefix, T)                                    \
  T __nv_##prefix##min(T a, T b) { return a < b ? a : b; }    \
  T __nv_##prefix##max(T a, T b) { return a < b ? b : a; }
MIN_MAX(, int)
MIN_MAX(u, uint)
MIN_MAX(ll, long)
MIN_MAX(ull, ulong)

int __nv_abs(int x) { return x < 0 ? -(uint)x : x; }
long __nv_llabs(long x) { return x < 0 ? -(ulong)x : x; }
int __nv_brev(int x) { return __builtin_bitreverse32(x); }
long __nv_brevll(long x) { return __builtin_bitreverse64(x); }
int __nv_clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
int __nv_clzll(long x) { return x == 0 ? 64 : __builtin_clzl(x); }
int __nv_ffs(int x) { return x == 0 ? 0 : __builtin_ctz(x) + 1; }
int __nv_ffsll(long x) { return x == 0 ? 0 : __builtin_ctzl(x) + 1; }
int __nv_popc(uint x) { return __builtin_popcount(x); }
int __nv_popcll(ulong x) { return __builtin_popcountl(x); }
int __nv_hadd(int a, int b) { return ((long)a + b) >> 1; }
int __nv_rhadd(int a, int b) { return ((long)a + b + 1) >> 1; }
uint __nv_uhadd(uint a, uint b) { return ((ulong)a + b) >> 1; }
uint __nv_urhadd(uint a, uint b) { return ((ulong)a + b + 1) >> 1; }
int __nv_mul24(int a, int b) { return (uint)(a << 8 >> 8) * (uint)(b << 8 >> 8); }
uint __nv_umul24(uint a, uint b) { return (a & 0xffffff) * (b & 0xffffff); }
int __nv_mulhi(int a, int b) { return (long)a * b >> 32; }
uint __nv_umulhi(uint a, uint b) { return (ulong)a * b >> 32; }
long __nv_mul64hi(long a, long b) { return (__int128)a * b >> 64; }
ulong __nv_umul64hi(ulong a, ulong b) { return (unsigned __int128)a * b >> 64; }
int __nv_sad(int a, int b, int c) { return (a < b ? (uint)b - a : (uint)a - b) + c; }
uint __nv_usad(uint a, uint b, uint c) { return (a < b ? b - a : a - b) + c; }
int __nv_byte_perm(int a, int b, int selector) { return __nvvm_prmt(a, b, selector & 0x7777); }

MOVES_BITS(1) int __nv_float_as_int(float x) { return as_int(x); }
MOVES_BITS(1) uint __nv_float_as_uint(float x) { return as_uint(x); }
MOVES_BITS(1) float __nv_int_as_float(int x) { return as_float(x); }
MOVES_BITS(1) float __nv_uint_as_float(uint x) { return as_float(x); }
long __nv_double_as_longlong(double x) { return as_long(x); }
double __nv_longlong_as_double(long x) { return as_double(x); }
MOVES_BITS(1) int __nv_double2hiint(double x) { return as_int2(x).y; }
MOVES_BITS(1) int __nv_double2loint(double x) { return as_int2(x).x; }
MOVES_BITS(2) double __nv_hiloint2double(int high, int low) { return as_double((int2)(low, high)); }
double __nv_int2double_rn(int x) { return x; }
double __nv_uint2double_rn(uint x) { return x; }
float __nv_saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
float __nv_frsqrt_rn(float x) { return rsqrt(x); }

// A NaN becomes 0 from a float to 32 bits, and otherwise has only its top bit set.
#define TO_INTEGER(Real, name, T, mode, suffix)                                               \
  T __nv_##Real##2##name##_##mode(Real x) {                                                   \
    if (x != x) return sizeof(Real) + sizeof(T) == 8 ? 0 : (T)(1UL << (8 * sizeof(T) - 1));   \
    return convert_##T##_sat_##suffix(x);                                                     \
  }
#define TO_REAL(name, T, Real, mode, suffix) \
  Real __nv_##name##2##Real##_##mode(T x) { return convert_##Real##_##suffix(x); }

#define ARITHMETIC(T, letter, mode, ptx) \
  T __nv_##letter##add_##mode(T a, T b) { return __nvvm_add_##ptx##_##letter(a, b); } \
  T __nv_##letter##sub_##mode(T a, T b) { return __nvvm_add_##ptx##_##letter(a, -b); } \
  T __nv_##letter##mul_##mode(T a, T b) { return __nvvm_mul_##ptx##_##letter(a, b); } \
  T __nv_##letter##div_##mode(T a, T b) { return __nvvm_div_##ptx##_##letter(a, b); } \
  T __nv_##letter##rcp_##mode(T a) { return __nvvm_div_##ptx##_##letter(1, a); } \
  T __nv_##letter##sqrt_##mode(T a) { return __nvvm_sqrt_##ptx##_##letter(a); }

// CUDA, PTX and OpenCL each have their own name for a rounding mode.
#define ROUNDED(mode, ptx, suffix) \
  ARITHMETIC(float, f, mode, ptx) \
  ARITHMETIC(double, d, mode, ptx) \
  float __nv_fmaf_##mode(float a, float b, float c) { return __nvvm_fma_##ptx##_f(a, b, c); } \
  float __nv_fmaf_ieee_##mode(float a, float b, float c) { return __nvvm_fma_##ptx##_f(a, b, c); } \
  double __nv_fma_##mode(double a, double b, double c) { return __nvvm_fma_##ptx##_d(a, b, c); } \
  TO_INTEGER(float, int, int, mode, suffix) \
  TO_INTEGER(float, uint, uint, mode, suffix) \
  TO_INTEGER(float, ll, long, mode, suffix) \
  TO_INTEGER(float, ull, ulong, mode, suffix) \
  TO_INTEGER(double, int, int, mode, suffix) \
  TO_INTEGER(double, uint, uint, mode, suffix) \
  TO_INTEGER(double, ll, long, mode, suffix) \
  TO_INTEGER(double, ull, ulong, mode, suffix) \
  TO_REAL(int, int, float, mode, suffix) \
  TO_REAL(uint, uint, float, mode, suffix) \
  TO_REAL(ll, long, float, mode, suffix) \
  TO_REAL(ull, ulong, float, mode, suffix) \
  TO_REAL(ll, long, double, mode, suffix) \
  TO_REAL(ull, ulong, double, mode, suffix) \
  TO_REAL(double, double, float, mode, suffix)

ROUNDED(rn, rn, rte)
ROUNDED(rz, rz, rtz)
ROUNDED(rd, rm, rtn)
ROUNDED(ru, rp, rtp)
