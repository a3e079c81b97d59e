// Kernels call what has its qualifiers, or its whole declaration, only where `__CUDA_ARCH__` is defined.
// expect: clean
// seeds: 1
#include <cstdio>

#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
__device__ float atomicMax(float* cell, float value) {
  return __int_as_float(atomicMax(reinterpret_cast<int*>(cell), __float_as_int(value)));
}
#else
#define BOTH
#endif

inline BOTH int twice(int x);
inline BOTH int twice(int x) { return 2 * x; }

template <class T>
struct Offset {
  BOTH explicit Offset(T by) : by(by) {}
  BOTH const T& amount() const;
  BOTH T operator()(T x) const { return x + by; }
  T by;
};
template <class T>
BOTH const T& Offset<T>::amount() const {
  return by;
}

__global__ void fill(float* out) {
  const auto value = twice(threadIdx.x);
  const Offset<int> offset(3);
  out[threadIdx.x] = offset(value) - offset.amount();
}

template <class T>
__global__ void greatest(const T* in, T* out) {
#define STEPS 2
#pragma unroll
  for (int i = 0; i < STEPS; ++i) {
    atomicMax(out, in[STEPS * threadIdx.x + i]);
  }
}

int main() {
  float* cells;
  cudaMallocManaged(&cells, 9 * sizeof(float));
  cells[8] = 0;
  fill<<<1, 8>>>(cells);
  greatest<<<1, 8 / STEPS>>>(cells, cells + 8);
  cudaDeviceSynchronize();
  std::puts(cells[8] == twice(7) ? "ok" : "wrong");
  cudaFree(cells);
}
