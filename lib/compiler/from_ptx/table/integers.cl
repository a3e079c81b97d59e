// Integer, bit and predicate instructions.
#include "table.h"

typedef __int128 int128;
typedef unsigned __int128 uint128;

// R is the register that holds a T. Its signed forms are unsigned, so that overflow wraps.
#define OP_1(name, type, R, T, value)  \
  R __ptx_##name##_##type(R x) {       \
    const T a = x;                     \
    return value;                      \
  }
#define OP_2(name, type, R, T, value)  \
  R __ptx_##name##_##type(R x, R y) {  \
    const T a = x, b = y;              \
    return value;                      \
  }
#define OP_3(name, type, R, T, value)       \
  R __ptx_##name##_##type(R x, R y, R z) {  \
    const T a = x, b = y;                   \
    return value;                           \
  }

#define COMMON(type, R, T)                                                              \
  OP_2(setp_eq, type, R, T, a == b)                                                     \
  OP_2(setp_ne, type, R, T, a != b)                                                     \
  MOVES_BITS(2) OP_3(selp, type, R, T, (z & 1) != 0 ? a : b)                                          \
  MOVES_BITS(2) R __ptx_slct_##type##_s32(R x, R y, int z) { return z >= 0 ? x : y; }                 \
  MOVES_BITS(2) R __ptx_slct_##type##_f32(R x, R y, float z) { return z >= 0 ? x : y; } \
  R __ptx_shr_##type(R x, uint y) { return y < 8 * sizeof(T) ? (T)x >> y : (T)x < 0 ? -1 : 0; }

#define ARITHMETIC(type, R, T, Wide)                                                   \
  COMMON(type, R, T)                                                                   \
  OP_2(add, type, R, T, x + y)                                                         \
  OP_2(sub, type, R, T, x - y)                                                         \
  OP_2(mul_lo, type, R, T, x* y)                                                       \
  OP_2(mul_hi, type, R, T, (Wide)a* b >> 8 * sizeof(T))                                \
  OP_3(mad_lo, type, R, T, x* y + z)                                                   \
  OP_3(mad_hi, type, R, T, __ptx_mul_hi_##type(x, y) + z)                              \
  OP_2(div, type, R, T, b == 0 ? -1 : (Wide)a / b)                                     \
  OP_2(rem, type, R, T, b == 0 ? -1 : (Wide)a % b)                                     \
  OP_2(min, type, R, T, a < b ? a : b)                                                 \
  OP_2(max, type, R, T, a < b ? b : a)                                                 \
  OP_1(neg, type, R, T, -x)                                                            \
  OP_1(abs, type, R, T, a < 0 ? -x : x)                                                \
  OP_3(sad, type, R, T, (a < b ? y - x : x - y) + z)                                   \
  OP_2(setp_lt, type, R, T, a < b)                                                     \
  OP_2(setp_le, type, R, T, a <= b)                                                    \
  OP_2(setp_gt, type, R, T, a > b)                                                     \
  OP_2(setp_ge, type, R, T, a >= b)

#define WIDTH(bits, R, S, U, SWide, UWide)                                             \
  ARITHMETIC(s##bits, R, S, SWide)                                                     \
  ARITHMETIC(u##bits, R, U, UWide)                                                     \
  COMMON(b##bits, R, U)                                                                \
  OP_2(setp_lo, u##bits, R, U, a < b)                                                  \
  OP_2(setp_ls, u##bits, R, U, a <= b)                                                 \
  OP_2(setp_hi, u##bits, R, U, a > b)                                                  \
  OP_2(setp_hs, u##bits, R, U, a >= b)                                                 \
  OP_2(and, b##bits, R, U, a& b)                                                       \
  OP_2(or, b##bits, R, U, a | b)                                                       \
  OP_2(xor, b##bits, R, U, a ^ b)                                                      \
  OP_1(not, b##bits, R, U, ~a)                                                         \
  OP_1(cnot, b##bits, R, U, a == 0)                                                    \
  R __ptx_shl_b##bits(R x, uint y) { return y < bits ? x << y : 0; }

WIDTH(16, uint, short, ushort, int, uint)
WIDTH(32, uint, int, uint, long, ulong)
WIDTH(64, ulong, long, ulong, int128, uint128)

OP_2(and, pred, uint, uint, a& b & 1)
OP_2(or, pred, uint, uint, (a | b) & 1)
OP_2(xor, pred, uint, uint, (a ^ b) & 1)
OP_1(not, pred, uint, uint, ~a & 1)
OP_2(add_sat, s32, uint, int, __builtin_elementwise_add_sat(a, b))
OP_2(sub_sat, s32, uint, int, __builtin_elementwise_sub_sat(a, b))
OP_3(mad_hi_sat, s32, uint, int, __ptx_add_sat_s32(__ptx_mul_hi_s32(a, b), z))
OP_2(min_relu, s32, uint, int, __ptx_max_s32(__ptx_min_s32(a, b), 0))
OP_2(max_relu, s32, uint, int, __ptx_max_s32(__ptx_max_s32(a, b), 0))

#define OF_24_BITS(type, T)                                                                   \
  static long product_##type(uint x, uint y) { return (long)((T)(x << 8) >> 8) * ((T)(y << 8) >> 8); } \
  OP_2(mul24_lo, type, uint, uint, product_##type(a, b))                                      \
  OP_2(mul24_hi, type, uint, uint, product_##type(a, b) >> 16)                                \
  OP_3(mad24_lo, type, uint, uint, product_##type(a, b) + z)                                  \
  OP_3(mad24_hi, type, uint, uint, (product_##type(a, b) >> 16) + z)
OF_24_BITS(s32, int)
OF_24_BITS(u32, uint)
OP_3(mad24_hi_sat, s32, uint, uint, __ptx_add_sat_s32(__ptx_mul24_hi_s32(a, b), z))

#define ON_PAIRS(name, type) \
  OP_2(name, type##x2, uint, uint, (ushort)__ptx_##name##_##type(a, b) | __ptx_##name##_##type(a >> 16, b >> 16) << 16)
ON_PAIRS(add, s16)
ON_PAIRS(add, u16)
ON_PAIRS(min, s16)
ON_PAIRS(min, u16)
ON_PAIRS(max, s16)
ON_PAIRS(max, u16)
OP_2(min_relu, s16x2, uint, uint, __ptx_max_s16x2(__ptx_min_s16x2(a, b), 0))
OP_2(max_relu, s16x2, uint, uint, __ptx_max_s16x2(__ptx_max_s16x2(a, b), 0))

#define WIDE(type, T, Result)                                                                 \
  Result __ptx_mul_wide_##type(uint x, uint y) { return (Result)(T)x * (Result)(T)y; }        \
  Result __ptx_mad_wide_##type(uint x, uint y, Result z) { return __ptx_mul_wide_##type(x, y) + z; }
WIDE(s16, short, uint)
WIDE(u16, ushort, uint)
WIDE(s32, int, ulong)
WIDE(u32, uint, ulong)

// A subtraction adds the complement and a first carry of 1, so its flag is set where it does not borrow. nvcc's
// division of 128 bits counts on that, by reading the flag with `addc`.
#define CARRY_FORMS(plain, carrying, type, R, Wide, parameters, a, b, first_carry)            \
  R __ptx_##plain##_cc_##type parameters {                                                    \
    const Wide sum = (Wide)(a) + (b) + first_carry;                                           \
    __simgpu_runtime_exchange_carry(sum >> 8 * sizeof(R));                                    \
    return sum;                                                                               \
  }                                                                                           \
  R __ptx_##carrying##_cc_##type parameters {                                                 \
    const Wide sum = (Wide)(a) + (b) + __simgpu_runtime_exchange_carry(0);                    \
    __simgpu_runtime_exchange_carry(sum >> 8 * sizeof(R));                                    \
    return sum;                                                                               \
  }                                                                                           \
  R __ptx_##carrying##_##type parameters {                                                    \
    const uint carry = __simgpu_runtime_exchange_carry(0);                                    \
    __simgpu_runtime_exchange_carry(carry);                                                   \
    return (a) + (b) + carry;                                                                 \
  }
#define CARRIES(type, R, Wide)                                                                \
  CARRY_FORMS(add, addc, type, R, Wide, (R x, R y), x, y, 0)                                  \
  CARRY_FORMS(sub, subc, type, R, Wide, (R x, R y), x, ~y, 1)                                 \
  CARRY_FORMS(mad_lo, madc_lo, type, R, Wide, (R x, R y, R z), x* y, z, 0)                    \
  CARRY_FORMS(mad_hi, madc_hi, type, R, Wide, (R x, R y, R z), __ptx_mul_hi_##type(x, y), z, 0)
CARRIES(s32, uint, ulong)
CARRIES(u32, uint, ulong)
CARRIES(s64, ulong, uint128)
CARRIES(u64, ulong, uint128)

#define BIT_FIELDS(bits, U, S)                                                                \
  static U low_bits_##bits(uint count) { return __ptx_shl_b##bits(1, count) - 1; }            \
  uint __ptx_popc_b##bits(U x) { return __builtin_popcountl(x); }                             \
  uint __ptx_clz_b##bits(U x) { return x == 0 ? bits : __builtin_clzl(x) - (64 - bits); }     \
  U __ptx_brev_b##bits(U x) { return __builtin_bitreverse##bits(x); }                         \
  uint __ptx_bfind_u##bits(U x) { return bits - 1 - __ptx_clz_b##bits(x); }                   \
  uint __ptx_bfind_s##bits(S x) { return __ptx_bfind_u##bits(x < 0 ? ~x : x); }               \
  uint __ptx_bfind_shiftamt_u##bits(U x) { return x == 0 ? -1 : __ptx_clz_b##bits(x); }       \
  uint __ptx_bfind_shiftamt_s##bits(S x) { return __ptx_bfind_shiftamt_u##bits(x < 0 ? ~x : x); } \
  U __ptx_bfe_u##bits(U x, uint start, uint count) {                                          \
    return __ptx_shr_u##bits(x, start & 255) & low_bits_##bits(count & 255);                  \
  }                                                                                           \
  U __ptx_bfe_s##bits(U x, uint start, uint count) {                                          \
    const U moved = __ptx_shr_s##bits(x, start & 255), field = low_bits_##bits(count & 255);  \
    return (moved & field & ~(field >> 1)) != 0 ? moved | ~field : moved & field;             \
  }                                                                                           \
  U __ptx_bfi_b##bits(U inserted, U x, uint start, uint count) {                              \
    const U field = __ptx_shl_b##bits(low_bits_##bits(count & 255), start & 255);             \
    return (x & ~field) | (__ptx_shl_b##bits(inserted, start & 255) & field);                 \
  }
BIT_FIELDS(32, uint, int)
BIT_FIELDS(64, ulong, long)

static ulong joined(uint low, uint high) { return (ulong)high << 32 | low; }

OP_2(szext_clamp, s32, uint, uint, __ptx_bfe_s32(a, 0, b < 32 ? b : 32))
OP_2(szext_clamp, u32, uint, uint, __ptx_bfe_u32(a, 0, b < 32 ? b : 32))
OP_2(szext_wrap, s32, uint, uint, __ptx_bfe_s32(a, 0, b & 31))
OP_2(szext_wrap, u32, uint, uint, __ptx_bfe_u32(a, 0, b & 31))
OP_2(bmsk_clamp, b32, uint, uint, __ptx_shl_b32(low_bits_32(b), a))
OP_2(bmsk_wrap, b32, uint, uint, low_bits_32(b & 31) << (a & 31))
MOVES_BITS(2) OP_3(shf_l_wrap, b32, uint, uint, joined(a, b) << (z & 31) >> 32)
MOVES_BITS(2) OP_3(shf_l_clamp, b32, uint, uint, joined(a, b) << (z < 32 ? z : 32) >> 32)
MOVES_BITS(2) OP_3(shf_r_wrap, b32, uint, uint, joined(a, b) >> (z & 31))
MOVES_BITS(2) OP_3(shf_r_clamp, b32, uint, uint, joined(a, b) >> (z < 32 ? z : 32))

uint __ptx_prmt_b32(uint low, uint high, uint selector) {
  uint result = 0;
  for (int i = 0; i < 4; ++i, selector >>= 4) {
    const char byte = joined(low, high) >> 8 * (selector & 7);
    result |= (uint)(uchar)((selector & 8) != 0 ? byte >> 7 : byte) << 8 * i;
  }
  return result;
}

// A mode has four selectors, of which the last input picks one.
#define PERMUTATION(mode, selectors) OP_3(prmt_##mode, b32, uint, uint, __ptx_prmt_b32(a, b, selectors >> 16 * (z & 3)))
PERMUTATION(f4e, 0x6543543243213210UL)
PERMUTATION(b4e, 0x0123701267015670UL)
PERMUTATION(rc8, 0x3333222211110000UL)
PERMUTATION(ecl, 0x3333322232113210UL)
PERMUTATION(ecr, 0x3210221011100000UL)
PERMUTATION(rc16, 0x3232101032321010UL)

uint __ptx_lop3_b32(uint a, uint b, uint c, uint truth_table) {
  uint result = 0;
  for (int row = 0; row < 8; ++row) {
    if ((truth_table >> row & 1) != 0) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

// The place of the nth set bit from `start`, counting downward for a negative n.
uint __ptx_fns_b32(uint mask, uint start, int n) {
  if (n == 0) return start < 32 && (mask >> start & 1) != 0 ? start : -1;
  const int step = n > 0 ? 1 : -1;
  for (uint place = start; place < 32; place += step) {
    if ((mask >> place & 1) != 0 && (n -= step) == 0) return place;
  }
  return -1;
}

#define DOTS(types, A, B)                                                                                  \
  uint __ptx_dp4a_##types(uint x, uint y, uint sum) {                                                      \
    for (int i = 0; i < 4; ++i) sum += (A##char)(x >> 8 * i) * (B##char)(y >> 8 * i);                      \
    return sum;                                                                                            \
  }                                                                                                        \
  uint __ptx_dp2a_lo_##types(uint x, uint y, uint sum) {                                                   \
    return sum + (A##short)x * (B##char)y + (A##short)(x >> 16) * (B##char)(y >> 8);                       \
  }                                                                                                        \
  uint __ptx_dp2a_hi_##types(uint x, uint y, uint sum) { return __ptx_dp2a_lo_##types(x, y >> 16, sum); }
DOTS(s32_s32, , )
DOTS(s32_u32, , u)
DOTS(u32_s32, u, )
DOTS(u32_u32, u, u)
