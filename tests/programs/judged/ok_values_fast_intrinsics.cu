// The fast intrinsics keep the GPU's special cases without fast math, and a global atomic sum always flushes.
// expect: clean
#include <cmath>
#include <cstdio>

__global__ void compute(float subnormal, float huge, float two, float* out) {
  __shared__ float cell;
  cell = subnormal;
  out[0] = __sinf(subnormal);
  out[1] = __sinf(huge);
  out[2] = __cosf(huge);
  out[3] = __fdividef(huge / two, huge);
  out[4] = __fdividef(huge * two, huge);
  out[5] = __powf(-two, two);
  out[6] = subnormal;
  atomicAdd(&out[6], subnormal);
  atomicAdd(&cell, subnormal);
  out[7] = cell;
}

int main() {
  const float wanted[8] = {0, 0, 1, 0, NAN, NAN, 0, 0x1p-129F};
  float *device, got[8];
  cudaMalloc(&device, sizeof got);
  compute<<<1, 1>>>(0x1p-130F, 0x1.8p127F, 2, device);
  if (cudaMemcpy(got, device, sizeof got, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  cudaFree(device);
  int failures = 0;
  for (int i = 0; i < 8; ++i) {
    if (std::isnan(wanted[i]) ? std::isnan(got[i]) : got[i] == wanted[i]) continue;
    std::printf("error: result %d is %a, not %a\n", i, got[i], wanted[i]), ++failures;
  }
  if (failures == 0) std::puts("ok");
  return failures != 0;
}
