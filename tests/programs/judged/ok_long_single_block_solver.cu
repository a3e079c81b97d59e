// One block iterates for a long time until its residual is small. It makes progress and ends, so it is no hang.
// seeds: 1
// expect: clean
#include <cmath>
#include <cstdio>

// Each thread solves x = target by small damped steps.
__global__ void settle(double* x, double rate) {
  const double target = 1 + threadIdx.x / 256.0;
  double value = 0;
  do {
    for (int sweep = 0; sweep < 1000; ++sweep) value += rate * (target - value);
  } while (__syncthreads_or(target - value > 1e-6));
  x[threadIdx.x] = value;
}

int main() {
  const int n = 256;
  double *x, result[n];
  cudaMalloc(&x, sizeof result);
  settle<<<1, n>>>(x, 1e-6);
  if (cudaMemcpy(result, x, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return puts("the launch failed"), 1;
  cudaFree(x);
  for (int i = 0; i < n; ++i)
    if (std::fabs(result[i] - (1 + i / 256.0)) > 1e-5) return printf("element %d is %g\n", i, result[i]), 1;
  puts("ok");
}
