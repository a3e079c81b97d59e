// Which products are fused with their sums. Each form has operands of its own, and prints a hash of its results' bits.
#include <cstdio>

#include "check.h"

constexpr int lanes = 64, operands = 8;

__device__ float times(float a, float b) { return a * b; }

#define FORM(name, ...)                                                             \
  __global__ void name(const float* in, float* out, int count) {                    \
    const float* own = in + threadIdx.x * operands;                                 \
    [[maybe_unused]] const float a = own[0], b = own[1], c = own[2], d = own[3], e = own[4]; \
    float r = 0, s = 0;                                                             \
    __VA_ARGS__;                                                                    \
    out[2 * threadIdx.x] = r, out[2 * threadIdx.x + 1] = s;                         \
  }
#define FORMS(F)                                                                    \
  F(one_expression, r = a * b + c)                                                  \
  F(two_statements, const float p = a * b; r = c - p)                               \
  F(through_a_call, r = c; r += times(a, b))                                        \
  F(negated, const float p = -(a * b); r = p - c)                                   \
  F(two_sums, const float p = a * b; r = p + c; s = d - p)                          \
  F(also_stored, const float p = a * b; r = p + c; s = p)                           \
  F(written_twice_and_stored, r = a * b + c; s = b * a)                             \
  F(also_compared, const float p = a * b; r = p + c; s = p > d ? 1 : 2)             \
  F(also_multiplied, const float p = a * b; r = p + c; s = p * d)                   \
  F(less_itself, r = a * b - a * b)                                                 \
  F(two_products, r = a * b + c * d)                                                \
  F(two_products_later_first, r = c * d + a * b)                                    \
  F(difference_of_products, r = c * d - a * b)                                      \
  F(three_products, r = a * b + c * d + e * a)                                      \
  F(in_a_branch, const float p = a * b; if (count > 2) r = p + c)                   \
  F(across_a_barrier, const float p = a * b; __syncthreads(); r = p + c)            \
  F(dot_product, for (int i = 0; i < count; ++i) r += own[i] * own[i + 1])          \
  F(invariant_in_a_loop, r = c; for (int i = 0; i < count; ++i) r += a * b)         \
  F(invariant_and_unrolled, r = c; for (int i = 0; i < 3; ++i) r += a * b)          \
  F(rounded_by_name, r = __fmul_rn(a, b) + c; s = __fadd_rn(d * e, c))              \
  F(doubles, const double p = (a / 3.0) * (b / 7.0); r = (float)(p - (a * b) / 21.0))
FORMS(FORM)

int main() {
  float *in, *out;
  CHECK(cudaMallocManaged(&in, lanes * operands * sizeof(float)));
  CHECK(cudaMallocManaged(&out, 2 * lanes * sizeof(float)));
  unsigned state = 1;
  for (int i = 0; i < lanes * operands; ++i) in[i] = float((state = state * 1664525 + 1013904223) >> 8) * 0x1p-23F - 1;
  const auto show = [&](const char* name, void (*kernel)(const float*, float*, int)) {
    kernel<<<1, lanes>>>(in, out, 7);
    CHECK(cudaDeviceSynchronize());
    unsigned hash = 0;
    for (int i = 0; i < 2 * lanes; ++i) hash = (hash ^ hash >> 16) * 31 + reinterpret_cast<const unsigned*>(out)[i];
    std::printf("%s %u\n", name, hash);
  };
#define SHOW(name, ...) show(#name, name);
  FORMS(SHOW)
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
}
