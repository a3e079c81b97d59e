// Mistakes with graphs, surfaces, tensor cores and the toolkit's libraries, marked as those of mistakes.cu are.
#include <cooperative_groups.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <mma.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

#include <cuda/atomic>
#include <string>

__global__ void paint(cudaSurfaceObject_t surface) { surf2Dwrite(1.F, surface, 4 * threadIdx.x, 0); }  // surface: out-of-bounds

__global__ void store_tile(float* data) {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
  nvcuda::wmma::fill_fragment(tile, 0);
  nvcuda::wmma::store_matrix_sync(data, tile, 24, nvcuda::wmma::mem_row_major);  // fragment: out-of-bounds
}

__global__ void cooperate(float* data) {
  cooperative_groups::this_grid().sync();
  *data = blockIdx.x;  // grid: data-race
}

__global__ void publish(float* data, int* flag) {
  cuda::atomic_ref<int, cuda::thread_scope_device> turn(*flag);
  while (turn.load(cuda::memory_order_relaxed) != blockIdx.x) continue;
  *data = blockIdx.x;  // relaxed: data-race
  turn.store(blockIdx.x + 1, cuda::memory_order_relaxed);
}

int main(int, char** words) {
  const std::string mistake = words[1];
  float *data, *other, one = 1, zero = 0;
  cudaMalloc(&data, 256 * sizeof(float));
  cudaMalloc(&other, 256 * sizeof(float));
  cudaMemset(other, 0, 256 * sizeof(float));
  void* arguments[] = {&data};
  cublasHandle_t blas;
  cublasCreate(&blas);
  const auto N = CUBLAS_OP_N;

  if (mistake == "fragment") store_tile<<<1, 32>>>(data);
  if (mistake == "grid") cudaLaunchCooperativeKernel((void*)cooperate, 2, 1, arguments);
  if (mistake == "relaxed") publish<<<2, 1>>>(data, reinterpret_cast<int*>(other));
  if (mistake == "thrust") thrust::fill_n(thrust::device, data, 257, 1.F);  // thrust: out-of-bounds
  if (mistake == "leading") cublasSgemm(blas, N, N, 16, 16, 16, &one, other, 17, other, 16, &zero, data, 16);  // leading: out-of-bounds
  if (mistake == "transform") {
    cufftHandle plan;
    cufftPlan1d(&plan, 256, CUFFT_R2C, 1);
    cufftExecR2C(plan, other, reinterpret_cast<cufftComplex*>(data));  // transform: out-of-bounds
  }
  if (mistake == "generator") {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, data, 258);  // generator: out-of-bounds
  }
  if (mistake == "surface") {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource{};
    cudaSurfaceObject_t surface;
    cudaMallocArray(&resource.res.array.array, &format, 8, 8, cudaArraySurfaceLoadStore);
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<1, 9>>>(surface);
  }
  if (mistake == "edge") {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t exec;
    const cudaMemsetParams zeros{data, 0, 0, 4, 8, 1};
    cudaGraphCreate(&graph, 0);
    for (int i = 0; i < 2; ++i) cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &zeros);  // edge: missing-wait
    cudaGraphInstantiate(&exec, graph);
    cudaGraphLaunch(exec, 0);
  }
  cudaDeviceSynchronize();
}
