// A reduction as a header library writes it: templates over the type and the operator, tiles, and shared memory that
// is sized from the device's attributes.
#include <cooperative_groups.h>

#include <limits>
#include <numeric>
#include <vector>

#include "check.h"

namespace cg = cooperative_groups;

struct Plus {
  template <class T>
  __host__ __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

struct Least {
  template <class T>
  __host__ __device__ T operator()(T a, T b) const {
    return std::min(a, b);
  }
};

template <class T, class Op, int threads>
__global__ void __launch_bounds__(threads) reduce(const T* __restrict__ in, T* out, int count, T identity, Op op) {
  extern __shared__ __align__(8) unsigned char bytes[];
  T* staged = reinterpret_cast<T*>(bytes);
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<32>(block);
  for (int i = block.thread_rank(); i < count; i += threads) staged[count - 1 - i] = in[i];
  block.sync();
  T value = identity;
  for (int i = block.thread_rank(); i < count; i += threads) value = op(value, staged[i]);
  for (int step = 16; step > 0; step /= 2) value = op(value, tile.shfl_xor(value, step));
  if (tile.thread_rank() == 0) out[block.thread_rank() / 32] = value;
}

template <class T, class Op>
void run(const char* name, int count, T identity, Op op) {
  constexpr int threads = 256;
  const auto kernel = reduce<T, Op, threads>;
  std::vector<T> values(count), partial(threads / 32);
  for (int i = 0; i < count; ++i) values[i] = T(int(1000 * noise(i)) - 300);
  T *in, *out;
  const size_t size = count * sizeof(T);
  CHECK(cudaMalloc(&in, size));
  CHECK(cudaMalloc(&out, partial.size() * sizeof(T)));
  CHECK(cudaMemcpy(in, values.data(), size, cudaMemcpyHostToDevice));
  CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, size));
  void* arguments[] = {&in, &out, &count, &identity, &op};
  CHECK(cudaLaunchKernel((const void*)kernel, 1, threads, arguments, size, nullptr));
  CHECK(cudaMemcpy(partial.data(), out, partial.size() * sizeof(T), cudaMemcpyDeviceToHost));
  show(name, std::accumulate(partial.begin(), partial.end(), identity, op),
       std::accumulate(values.begin(), values.end(), identity, op));
  cudaFuncAttributes attributes;
  int resident = 0;
  CHECK(cudaFuncGetAttributes(&attributes, kernel));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, size));
  printf("at most %d threads, %d blocks resident\n", attributes.maxThreadsPerBlock, resident);
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
}

int main() {
  cudaDeviceProp device;
  int most = 0;
  CHECK(cudaGetDeviceProperties(&device, 0));
  CHECK(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  printf("sm_%d%d: %zu, %d and %zu bytes of shared memory\n", device.major, device.minor, device.sharedMemPerBlock,
         most, device.sharedMemPerMultiprocessor);
  run("int sum", 10000, 0, Plus());
  run("double sum", most / sizeof(double), 0.0, Plus());
  run("least float", 20000, std::numeric_limits<float>::max(), Least());
}
