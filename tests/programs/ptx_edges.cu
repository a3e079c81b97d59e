// Instructions of inline PTX on special and on arbitrary words. Each prints a hash of its results.
#include <cstdio>

#include "check.h"

constexpr int specials = 24, lanes = 2 * specials * specials;

// Reals and pairs of halves among them are zeros, subnormals, ties, the largest numbers, infinities and NaNs.
__constant__ unsigned special[specials] = {
    0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x3f800000, 0xbf000000, 0x3f801000,
    0x3f803000, 0x3b400000, 0x43e80000, 0x477ff000, 0xc7700000, 0x7f7fffff, 0x7f800000, 0xff800000,
    0x7fffffff, 0xffffffff, 0x7c00fc00, 0x3c008001, 0x7e003800, 0x00000080, 0x0000007e, 0xffff8000};

__device__ unsigned mixed(unsigned i) { return i = (i + 1) * 0x9e3779b1U, i = (i ^ i >> 15) * 0x2c1b3c6dU, i ^ i >> 13; }

template <class Form>
__global__ void apply(Form form, unsigned* hash) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const bool is_special = i < lanes / 2;
  const unsigned a = is_special ? special[i % specials] : mixed(3 * i);
  const unsigned b = is_special ? special[i / specials] : mixed(3 * i + 1);
  atomicAdd(hash, mixed(form(a, b, mixed(3 * i + 2)) + mixed(i)));
}

template <class Form>
void show(const char* text, Form form) {
  unsigned *hash, result = 0;
  CHECK(cudaMalloc(&hash, sizeof result));
  CHECK(cudaMemset(hash, 0, sizeof result));
  apply<<<lanes / 64, 64>>>(form, hash);
  CHECK(cudaMemcpy(&result, hash, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(hash));
  std::printf("%s %u\n", text, result);
}

#define FORM(text)                                                    \
  show(text, [] __device__(unsigned a, unsigned b, unsigned c) {      \
    unsigned r;                                                       \
    asm(text : "=r"(r) : "r"(a), "r"(b), "r"(c));                     \
    return r;                                                         \
  })
#define HALF(text) "{ .reg .b16 h; cvt.u16.u32 h, %1; " text "; cvt.u32.u16 %0, h; }"

int main() {
  FORM("prmt.b32.f4e %0, %1, %2, %3;");
  FORM("prmt.b32.b4e %0, %1, %2, %3;");
  FORM("prmt.b32.rc8 %0, %1, %2, %3;");
  FORM("prmt.b32.ecl %0, %1, %2, %3;");
  FORM("prmt.b32.ecr %0, %1, %2, %3;");
  FORM("prmt.b32.rc16 %0, %1, %2, %3;");
  FORM("{ .reg .b32 n; and.b32 n, %2, 63; szext.clamp.s32 %0, %1, n; }");
  FORM("{ .reg .b32 n; and.b32 n, %2, 63; szext.clamp.u32 %0, %1, n; }");
  FORM("{ .reg .b32 n; and.b32 n, %2, 63; szext.wrap.s32 %0, %1, n; }");
  FORM("{ .reg .b32 n; and.b32 n, %2, 63; szext.wrap.u32 %0, %1, n; }");
  FORM("mul24.hi.s32 %0, %1, %2;");
  FORM("mad24.hi.u32 %0, %1, %2, %3;");
  FORM("mad24.lo.s32 %0, %1, %2, %3;");
  FORM("mad24.hi.sat.s32 %0, %1, %2, %3;");
  FORM("mad.hi.sat.s32 %0, %1, %2, %3;");
  FORM("bfind.shiftamt.s32 %0, %1;");
  FORM("add.s16x2 %0, %1, %2;");
  FORM("min.s16x2 %0, %1, %2;");
  FORM("max.s16x2.relu %0, %1, %2;");
  FORM("max.s32.relu %0, %1, %2;");
  FORM("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | ~0xaa & 0xff;");
  FORM("add.s32 %0, %1, 1 << 4 + 1 > 3 ? -7 * 2 : 9 / 2;");
  FORM("vadd.s32.s32.u32.sat %0, %1, %2;");
  FORM("vsub.u32.s32.s32.sat %0, %1.h1, %2.b0;");
  FORM("vabsdiff.s32.s32.s32.max %0, %1.b3, %2.h0, %3;");
  FORM("vmin.u32.u32.u32 %0.b2, %1.b1, %2.b0, %3;");
  FORM("vshr.s32.s32.u32.clamp %0, %1, %2.b0;");
  FORM("vshl.u32.u32.u32.wrap.add %0, %1.b1, %2, %3;");
  FORM("vset.s32.u32.lt.add %0, %1, %2, %3;");
  FORM("set.ge.f32.s32 %0, %1, %2;");
  FORM("set.ltu.u32.f32 %0, %1, %2;");
  FORM("set.lt.f16x2.f16x2 %0, %1, %2;");
  FORM("set.geu.u32.f16x2 %0, %1, %2;");
  FORM("slct.f32.s32 %0, %1, %2, %3;");
  FORM("{ .reg .pred p, q; setp.le.bf16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }");
  FORM("{ .reg .pred p; testp.infinite.f32 p, %1; selp.u32 %0, 1, 0, p; }");
  FORM("{ .reg .pred p; testp.notanumber.f32 p, %1; selp.u32 %0, 1, 0, p; }");
  FORM("{ .reg .pred p; testp.normal.f32 p, %1; selp.u32 %0, 1, 0, p; }");
  FORM("{ .reg .pred p; testp.subnormal.f32 p, %1; selp.u32 %0, 1, 0, p; }");
  FORM("add.sat.f32 %0, %1, %2;");
  FORM("mul.ftz.sat.f32 %0, %1, %2;");
  FORM("min.NaN.f32 %0, %1, %2;");
  FORM("max.xorsign.abs.f32 %0, %1, %2;");
  FORM("min.NaN.xorsign.abs.f32 %0, %1, %2;");
  FORM("add.sat.f16x2 %0, %1, %2;");
  FORM("mul.ftz.f16x2 %0, %1, %2;");
  FORM("fma.rn.relu.bf16x2 %0, %1, %2, %3;");
  FORM("fma.rn.sat.f16x2 %0, %1, %2, %3;");
  FORM("max.NaN.f16x2 %0, %1, %2;");
  FORM("min.xorsign.abs.bf16x2 %0, %1, %2;");
  FORM("cvt.rz.f16x2.f32 %0, %1, %2;");
  FORM("cvt.rn.relu.f16x2.f32 %0, %1, %2;");
  FORM("cvt.rn.satfinite.f16x2.f32 %0, %1, %2;");
  FORM("cvt.rz.relu.satfinite.bf16x2.f32 %0, %1, %2;");
  FORM("cvt.rna.tf32.f32 %0, %1;");
  FORM("cvt.rn.tf32.f32 %0, %1;");
  FORM("cvt.rz.tf32.f32 %0, %1;");
  FORM("cvt.pack.sat.s16.s32 %0, %1, %2;");
  FORM("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3;");
  FORM("cvt.pack.sat.u4.s32.b32 %0, %1, %2, %3;");
  FORM("cvt.rzi.s32.f32 %0, %1;");
  FORM(HALF("cvt.rn.satfinite.e4m3x2.f32 h, %1, %2"));
  FORM(HALF("cvt.rn.satfinite.relu.e5m2x2.f32 h, %1, %2"));
  FORM(HALF("cvt.rn.satfinite.e5m2x2.f16x2 h, %1"));
  FORM(HALF("cvt.rm.f16.f32 h, %1"));
  FORM(HALF("cvt.rp.f16.s32 h, %1"));
  FORM(HALF("cvt.rn.bf16.u32 h, %1"));
  FORM(HALF("cvt.rn.sat.f16.f32 h, %1"));
  FORM(HALF("cvt.rni.f16.f16 h, h"));
  FORM(HALF("cvt.rmi.s16.f16 h, h"));
  FORM(HALF("cvt.rzi.u16.bf16 h, h"));
  FORM("{ .reg .b16 h; cvt.u16.u32 h, %1; cvt.rn.f16x2.e4m3x2 %0, h; }");
  FORM("{ .reg .b16 h; cvt.u16.u32 h, %1; cvt.rn.f16x2.e5m2x2 %0, h; }");
  FORM("{ .reg .f64 d; .reg .b16 h; cvt.f64.f32 d, %1; cvt.rzi.s16.f64 h, d; cvt.u32.u16 %0, h; }");
  FORM("{ .reg .pred p; setp.lt.u32 p, %1, %2; mov.u32 %0, 1; @p bra END; { bra.uni END; END: add.u32 %0, %0, 2; } END: }");
  show("registers across statements", [] __device__(unsigned a, unsigned b, unsigned) {
    asm volatile("{ .reg .u32 kept;");
    asm volatile("xor.b32 kept, %0, %1;" : : "r"(a), "r"(b));
    asm volatile("neg.s32 %0, kept; }" : "=r"(a));
    return a;
  });
}
