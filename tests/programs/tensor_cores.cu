// wmma and the matrix instructions of PTX. Every sum is of small integers, and so exact.
#include <cuda_fp8.h>
#include <mma.h>

#include "check.h"

using namespace nvcuda::wmma;

template <int M, int N, int K, class T, class Stored, class Sum, class LayoutA, class LayoutB>
__global__ void by_fragments(unsigned* digest) {
  __shared__ __align__(32) Stored a[32 * 32], b[32 * 32];
  __shared__ __align__(32) Sum c[32 * 32];
  for (int i = threadIdx.x; i < 32 * 32; i += 32) a[i] = float(i * 7 % 5), b[i] = float(i * i % 11 % 4), c[i] = float(i % 9);
  __syncthreads();
  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sums;
  load_matrix_sync(left, a, 32);
  load_matrix_sync(right, b, 32);
  load_matrix_sync(sums, c, 32, mem_col_major);
  mma_sync(sums, left, right, sums);
  __syncthreads();
  store_matrix_sync(c, sums, 32, mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x; i < 32 * 32; i += 32) atomicAdd(digest, unsigned(float(c[i])) * (i * i + 1));
}

// A register of small integers in the type of that number.
__device__ unsigned filled(int type, int seed) {
  const auto at = [=](int place) { return float((threadIdx.x * 5 + seed * 3 + place * place) % 7 - 3.F); };
  if (type == 0) return __float_as_uint(at(0));
  if (type == 1) return __half_as_ushort(at(0)) | __half_as_ushort(at(1)) << 16;
  if (type == 2) return __float_as_uint(at(0)) >> 16 | __float_as_uint(at(1));
  if (type == 3) return __nv_fp8x4_e4m3(make_float4(at(0), at(1), at(2), at(3))).__x;
  return threadIdx.x * 0x9e3779b9 + seed * 0x85ebca6b;
}

#define MULTIPLY(form, type, Sum, letter)                                                                          \
  {                                                                                                                \
    Sum d[4] = {1, 2, 3, Sum(threadIdx.x)};                                                                        \
    asm("mma.sync.aligned." form " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                \
        : "+" letter(d[0]), "+" letter(d[1]), "+" letter(d[2]), "+" letter(d[3])                                   \
        : "r"(filled(type, 0)), "r"(filled(type, 1)), "r"(filled(type, 2)), "r"(filled(type, 3)),                  \
          "r"(filled(type, 4)), "r"(filled(type, 5)));                                                             \
    for (int i = 0; i < 4; ++i) add(int(d[i]), i);                                                                 \
    ++digest;                                                                                                      \
  }

__global__ void by_instructions(unsigned* digest) {
  const auto add = [&](unsigned value, int place) { atomicAdd(digest, value * (threadIdx.x * threadIdx.x * 4 + place + 1)); };
  MULTIPLY("m16n8k8.row.col.f32.tf32.tf32.f32", 0, float, "f")
  MULTIPLY("m16n8k16.row.col.f32.f16.f16.f32", 1, float, "f")
  MULTIPLY("m16n8k16.row.col.f32.bf16.bf16.f32", 2, float, "f")
  MULTIPLY("m16n8k32.row.col.f32.e4m3.e4m3.f32", 3, float, "f")
  MULTIPLY("m16n8k32.row.col.s32.s8.u8.s32", 4, int, "r")
  unsigned x = filled(1, 7), y = filled(1, 8);
  asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
      : "+r"(x), "+r"(y)
      : "r"(filled(1, 0)), "r"(filled(1, 1)), "r"(filled(1, 2)));
  add(x, 0), add(y, 1), ++digest;
  double low = 1, high = threadIdx.x;
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(low), "+d"(high)
      : "d"(threadIdx.x + 1.), "d"(threadIdx.x % 5 + 2.));
  add(low, 0), add(high, 1), ++digest;

  __shared__ uint4 rows[32];
  const unsigned row = __cvta_generic_to_shared(rows + threadIdx.x * 3 % 16);
  asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};" ::"r"(row), "r"(filled(4, 1)), "r"(filled(4, 2)) : "memory");
  __syncthreads();
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(x), "=r"(y)
               : "r"(unsigned(__cvta_generic_to_shared(rows + threadIdx.x % 16)))
               : "memory");
  add(x, 0), add(y, 1), ++digest;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(x));
  add(x, 0);
}

int main() {
  constexpr int count = 16;
  unsigned* digests;
  CHECK(cudaMallocManaged(&digests, count * sizeof(unsigned)));
  memset(digests, 0, count * sizeof(unsigned));
  by_fragments<16, 16, 16, half, half, float, row_major, col_major><<<1, 32>>>(digests);
  by_fragments<32, 8, 16, half, half, half, col_major, row_major><<<1, 32>>>(digests + 1);
  by_fragments<8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, row_major, row_major><<<1, 32>>>(digests + 2);
  by_fragments<16, 16, 16, signed char, signed char, int, col_major, col_major><<<1, 32>>>(digests + 3);
  by_fragments<16, 16, 8, precision::tf32, float, float, row_major, col_major><<<1, 32>>>(digests + 4);
  by_fragments<8, 8, 4, double, double, double, row_major, col_major><<<1, 32>>>(digests + 5);
  by_instructions<<<1, 32>>>(digests + 6);
  CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < 15; ++i) printf("%d: %u\n", i, digests[i]);
  CHECK(cudaFree(digests));
  for (const float x : {0.F, 0.001F, 0.3F, -17.F, 19.F, 464.F, 465.F, 61440.F, INFINITY, NAN}) {
    for (const auto kind : {__NV_E4M3, __NV_E5M2})
      printf("%02x %02x ", __nv_cvt_float_to_fp8(x, __NV_NOSAT, kind), __nv_cvt_float_to_fp8(x, __NV_SATFINITE, kind));
    printf("%02x %g\n", __nv_fp8_e8m0(x).__x, float(__nv_fp8_e4m3(x)));
  }
}
