// Tags before padding, and one word of a large array, have the poison's bits. Each is read in place and after an upload.
// expect: clean
// seeds: 1
#include <cstdio>
#include <initializer_list>

struct Record {
  unsigned char tag;
  double weight;
  int count;
};

__global__ void count_tagged(const Record* records, int* found) {
  const Record own = records[threadIdx.x];
  if (own.tag == 0xa5 && records[threadIdx.x].tag == 0xa5) atomicAdd(found, own.count);
}

__global__ void count_set(const int* words, int* found) {
  if (words[blockIdx.x * blockDim.x + threadIdx.x] > 0) atomicAdd(found, 1);
}

template <class T>
T* uploaded(const T* pinned, int n) {
  T* device;
  cudaMalloc(&device, n * sizeof(T));
  cudaMemcpy(device, pinned, n * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

int main() {
  const int n = 1 << 19;
  Record* records;
  int *words, *found;
  cudaMallocHost(&records, 32 * sizeof(Record));
  cudaMallocHost(&words, (n + 64) * sizeof(int));
  cudaMallocManaged(&found, sizeof(int));
  *found = 0;
  for (int i = 0; i < 32; ++i) records[i].tag = 0xa5, records[i].weight = i, records[i].count = 1;
  for (int i = 0; i < n; ++i) words[i] = i == 1000 ? 0x7ff5a5a5 : 0;
  for (const Record* each : {records, uploaded(records, 32)}) count_tagged<<<1, 32>>>(each, found);
  for (const int* each : {words, uploaded(words, n)}) count_set<<<n / 256, 256>>>(each, found);
  cudaDeviceSynchronize();
  if (*found != 66) return printf("%d were found\n", *found), 1;
  puts("ok");
}
