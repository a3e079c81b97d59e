// One program uses simgpu, the CUDA runtime and cuBLAS on the same memory and stream.
#include <simgpu/cuda.hpp>

#include "support/raw.hpp"
#include "support/support.hpp"

namespace simgpu::test {
namespace {

constexpr const char* runtime = "libcudart.so";
constexpr const char* blas = "libcublas.so";

boost::test_tools::assertion_result has_cublas(boost::unit_test::test_unit_id /*test*/) {
  return ::dlopen(runtime, RTLD_NOW) != nullptr && ::dlopen(blas, RTLD_NOW) != nullptr;
}

}  // namespace

BOOST_AUTO_TEST_CASE(simgpu_works_beside_the_runtime_and_cublas, *boost::unit_test::precondition(has_cublas)) {
  float* theirs = nullptr;
  CUstream_st* stream = nullptr;
  void* handle = nullptr;
  Raw<float**, std::size_t>(runtime, "cudaMalloc")(&theirs, 3 * sizeof(float));
  Raw<CUstream_st**>(runtime, "cudaStreamCreate")(&stream);
  Raw<void**>(blas, "cublasCreate_v2")(&handle);
  Raw<void*, CUstream_st*>(blas, "cublasSetStream_v2")(handle, stream);
  {
    const Device device = Device::open();
    Buffer<float> x = cuda::adopt(device, theirs, 3);
    x.store(std::vector{1.F, 2.F, 3.F});
    const Buffer<float> y(device, 3, 100.F);
    const Queue queue = cuda::adopt(device, stream);
    const Kernel square =
        Program::cuda(device, "__global__ void k(float* x) { x[threadIdx.x] *= x[threadIdx.x]; }").kernel("k");
    queue.launch(square, grid(1, 3), x);
    const float factor = 2;
    Raw<void*, int, const float*, float*, int, float*, int>(blas, "cublasSaxpy_v2")(handle, 3, &factor, theirs, 1,
                                                                                    cuda::native(y), 1);
    queue.wait();
    BOOST_TEST(y.to_vector() == (std::vector{102.F, 108.F, 118.F}), per_element());
  }
  Raw<void*>(blas, "cublasDestroy_v2")(handle);
  Raw<CUstream_st*>(runtime, "cudaStreamDestroy")(stream);
  Raw<float*>(runtime, "cudaFree")(theirs);
}

}  // namespace simgpu::test
