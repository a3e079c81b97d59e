// A graph's node allocates memory that is freed outside the graph, then by a second graph. Each launch gets the same
// address. The matrix in it is factorised by cuBLAS.
// expect: clean
// build: -lcublas
// seeds: 2
#include <cublas_v2.h>

#include <cstdio>

#define MUST(call) \
  if ((call) != 0) return std::printf("line %d\n", __LINE__)

__global__ void fill(float* cells) { cells[threadIdx.x] = 1 << threadIdx.x * threadIdx.x % 5; }  // 1 2, 16 16

int main() {
  cudaMemAllocNodeParams memory{};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location.type = cudaMemLocationTypeDevice;
  memory.bytesize = 4 * sizeof(float);
  cudaGraph_t making, freeing;
  cudaGraphNode_t allocation, node;
  MUST(cudaGraphCreate(&making, 0));
  MUST(cudaGraphAddMemAllocNode(&allocation, making, nullptr, 0, &memory));
  void* arguments[] = {&memory.dptr};
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(fill), 1, 4, 0, arguments};
  MUST(cudaGraphAddKernelNode(&node, making, &allocation, 1, &launch));
  MUST(cudaGraphCreate(&freeing, 0));
  MUST(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, memory.dptr));
  cudaGraphExec_t make, release;
  MUST(cudaGraphInstantiateWithFlags(&make, making, 0));
  MUST(cudaGraphInstantiateWithFlags(&release, freeing, 0));

  cublasHandle_t blas;
  float** list;
  int* numbers;
  MUST(cublasCreate(&blas));
  MUST(cudaMallocManaged(&list, sizeof *list));
  MUST(cudaMallocManaged(&numbers, 3 * sizeof(int)));
  *list = static_cast<float*>(memory.dptr);
  for (int round = 0; round < 3; ++round) {
    MUST(cudaGraphLaunch(make, nullptr));
    MUST(cublasSgetrfBatched(blas, 2, list, 2, numbers, numbers + 2, 1));
    float lu[4];
    MUST(cudaMemcpy(lu, memory.dptr, sizeof lu, cudaMemcpyDeviceToHost));
    MUST(lu[0] != 2 || lu[1] != 0.5F || lu[2] != 16 || lu[3] != 8);
    MUST(numbers[0] != 2 || numbers[1] != 2 || numbers[2] != 0);
    MUST(round == 1 ? cudaGraphLaunch(release, nullptr) : cudaFree(memory.dptr));
  }
  std::puts("ok");
}
