// A specialisation names fewer sides than its template, a call finds a member of a dependent base class, and the count of
// `#pragma unroll` is in parentheses.
// expect: clean
// build: -Werror all-warnings
// seeds: 1
#include <cstdio>

template <class T>
__host__ __device__ float lower(T value);
#ifdef __CUDA_ARCH__
template <>
inline __device__ float lower(int value) {
  return __int2float_rz(value);
}
#endif

template <class T>
struct Base {
  __host__ __device__ T twice(T x) const { return 2 * x; }
  __host__ __device__ T thrice(T x) const { return 3 * x; }
};
template <class T>
struct Derived : Base<T> {
  __device__ T sum(T x) const { return twice(x) + thrice(x); }
};

__global__ void k(float* out) {
  float total = 0;
#pragma unroll(2)
  for (int i = 1; i < 3; ++i) total += Derived<int>().sum(i) + Derived<float>().sum(0.5f);
  out[0] = total;
  out[1] = lower(33554431);
}

int main() {
  float* out;
  cudaMallocManaged(&out, 2 * sizeof(float));
  k<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  std::puts(out[0] == 20 && out[1] == 33554430 ? "ok" : "wrong");
  cudaFree(out);
}
