// A math library refuses with the status that NVIDIA documents for the cause.
// expect: clean
// build: -lcublas -lcufft -lcurand
// seeds: 1
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

#include <cstdio>

bool differs(int status, int expected) {
  std::printf("%d, and %d is expected\n", status, expected);
  return status != expected;
}

int main() {
  float* cells;
  cudaMalloc(&cells, 64 * sizeof(float));
  cudaMemset(cells, 0, 64 * sizeof(float));
  const float two = 2;
  int wrong = differs(cublasSscal(nullptr, 4, &two, cells, 1), CUBLAS_STATUS_NOT_INITIALIZED);

  cufftHandle plan;
  auto* signal = reinterpret_cast<cufftComplex*>(cells);
  wrong += differs(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
  wrong += differs(cufftExecC2C(12345, signal, signal, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
  wrong += differs(cufftDestroy(12345), CUFFT_INVALID_PLAN);

  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  wrong += differs(curandGenerateNormal(generator, cells, 3, 0, 1), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  wrong += differs(curandGenerateUniform(generator, cells, 3), CURAND_STATUS_SUCCESS);
  wrong += differs(curandDestroyGenerator(generator), CURAND_STATUS_SUCCESS);
  cudaFree(cells);
  if (wrong == 0) std::puts("ok");
}
