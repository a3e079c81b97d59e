// Worker threads with a stream each and stream-ordered memory, in classes that own what they allocate.
#include <iostream>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorName(status));
}

template <class T>
auto device_array(size_t count, cudaStream_t stream) {
  T* memory;
  check(cudaMallocAsync(&memory, count * sizeof(T), stream));
  const auto release = [stream](T* own) { cudaFreeAsync(own, stream); };
  return std::unique_ptr<T, decltype(release)>(memory, release);
}

__global__ void square(int* values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

// It is made before main and freed after it.
struct Table {
  Table() {
    check(cudaMalloc(&values, 8 * sizeof(int)));
    square<<<1, 8>>>(values);
    check(cudaGetLastError());
  }
  ~Table() { cudaFree(values); }
  int* values;
} table;

__global__ void look_up(const int* table, int factor, int* total) { atomicAdd(total, factor * table[threadIdx.x % 8]); }

int serve(int request) {
  const auto total = device_array<int>(1, cudaStreamPerThread);
  check(cudaMemsetAsync(total.get(), 0, sizeof(int), cudaStreamPerThread));
  look_up<<<2, 64, 0, cudaStreamPerThread>>>(table.values, request, total.get());
  int result;
  check(cudaMemcpyAsync(&result, total.get(), sizeof result, cudaMemcpyDeviceToHost, cudaStreamPerThread));
  check(cudaStreamSynchronize(cudaStreamPerThread));
  return result;
}

int main() {
  std::vector<int> sums(4);
  std::vector<std::thread> workers;
  for (int w = 0; w < 4; ++w) {
    workers.emplace_back([&, w] {
      for (int request = 0; request < 25; ++request) sums[w] += serve(w + request);
    });
  }
  for (std::thread& worker : workers) worker.join();
  try {
    device_array<char>(size_t(1) << 50, nullptr);
  } catch (const std::runtime_error& error) {
    std::cout << error.what() << '\n';
  }
  for (int w = 0; w < 4; ++w) {
    std::cout << "sum " << sums[w] << '\n';
    if (sums[w] != 16 * 140 * (25 * w + 300)) return 4;
  }
}
