// cuRAND in kernels and from the host. Integers and uniform numbers are printed whole, and normal ones in part.
#include <curand_kernel.h>

#include "check.h"

template <class State>
__global__ void draw() {
  State state;
  curand_init(0x123456789abc, 1000003, 77777, &state);
  const unsigned bits = curand(&state);
  skipahead(13, &state);
  const float uniform = curand_uniform(&state);
  skipahead_sequence(5, &state);
  const double wide = curand_uniform_double(&state);
  printf("%08x %a %a", bits, uniform, wide);
  for (int i = 0; i < 3; ++i) printf(" %.3f", curand_normal(&state));
  for (int i = 0; i < 3; ++i) printf(" %.9f", curand_normal_double(&state));
  printf(" %.3f\n", curand_log_normal(&state, 1, 0.5F));
}

constexpr int count = 300000;

template <class T, class Generate>
void show(const char* format, curandRngType_t type, unsigned long long offset, const Generate& generate) {
  T* values;
  curandGenerator_t generator;
  CHECK(cudaMallocManaged(&values, count * sizeof(T)));
  curandCreateGenerator(&generator, type);
  curandSetPseudoRandomGeneratorSeed(generator, 99);
  curandSetGeneratorOffset(generator, offset);
  generate(generator, values, 10);
  generate(generator, values + 10, count - 10);
  CHECK(cudaDeviceSynchronize());
  for (const int place : {0, 1, 2, 9, 10, 11, 4096, 8193, 65536, 131073, count - 1}) printf(format, values[place]);
  puts("");
  curandDestroyGenerator(generator);
  CHECK(cudaFree(values));
}

int main() {
  draw<curandState><<<1, 1>>>();
  draw<curandStatePhilox4_32_10_t><<<1, 1>>>();
  CHECK(cudaDeviceSynchronize());
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    for (const int offset : {0, 70001}) {
      show<unsigned>(" %08x", type, offset, curandGenerate);
      show<float>(" %a", type, offset, curandGenerateUniform);
      show<double>(" %a", type, offset, curandGenerateUniformDouble);
      show<float>(" %.2f", type, offset, [](auto... given) { curandGenerateNormal(given..., 1, 2); });
      show<double>(" %.8f", type, offset, [](auto... given) { curandGenerateLogNormalDouble(given..., 1, 2); });
    }
  }
}
