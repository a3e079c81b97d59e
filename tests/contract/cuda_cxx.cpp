// CUDA C++ as a language: its headers, host code, calls and output.
#include "support/support.hpp"

namespace simgpu::test {

BOOST_AUTO_TEST_SUITE(cuda_cxx, *boost::unit_test::precondition(runs_cuda))

BOOST_AUTO_TEST_CASE(host_code_is_ignored) {
  const auto result = run_cuda(R"(
    #include <cuda_runtime.h>
    #include <algorithm>
    #include <iostream>
    #include <vector>
    static std::vector<int> table(3);
    __host__ __device__ int twice(int x) { return 2 * x; }
    __global__ void k(int* data) { *data = twice(*data); }
    int main() {
      int* data = nullptr;
      if (cudaError_t status = cudaMalloc(&data, 4); status != cudaSuccess) std::cerr << cudaGetErrorString(status);
      cudaMemcpy(data, table.data(), 4, cudaMemcpyHostToDevice);
      k<<<dim3(1, 1), 1>>>(data);
      throw twice(1);
    })",
                               grid(1, 1), std::vector{21});
  BOOST_TEST(result.front() == 42);
}

BOOST_AUTO_TEST_CASE(standard_headers_work_in_kernels) {
  const auto result = run_cuda(R"(
    #include <array>
    #include <cassert>
    #include <cfloat>
    #include <climits>
    #include <cmath>
    #include <cstdint>
    #include <cstdio>
    #include <cstring>
    #include <limits>
    #include <math_constants.h>
    #include <type_traits>
    #include <utility>
    __global__ void k(double* out) {
      static_assert(std::is_same_v<decltype(std::sqrt(2.0f)), float> && std::is_same_v<decltype(exp2(2.0f)), float>);
      const std::array<std::int64_t, 2> pair{std::numeric_limits<std::int32_t>::max(), INT_MAX};
      const auto [low, high] = std::make_pair(std::floor(out[0]), std::pow(out[0], 2));
      std::uint32_t bits;
      const float one = std::abs(-1.0f);
      memcpy(&bits, &one, 4);
      assert(pair[0] == pair[1]);
      out[0] = low + high;
      out[1] = bits;
      out[2] = std::isinf(CUDART_INF_F) + std::isnan(std::numeric_limits<float>::quiet_NaN()) + isfinite(FLT_MAX);
      out[3] = max(1u, 2u) + min(0.5f, 2.0) + std::lround(2.5f) + std::fma(2.0f, 3.0f, 4.0f) + std::log2(8);
    })",
                               grid(1, 1), std::vector{1.5, 0.0, 0.0, 0.0});
  BOOST_TEST(result == (std::vector<double>{3.25, 0x3f800000, 3, 18.5}), per_element());
}

BOOST_AUTO_TEST_CASE(the_standard_can_be_chosen) {
  constexpr auto source = "__global__ void k(int* out) { *out = __cplusplus / 100; }";
  for (const auto& [standard, year] : {std::pair{"c++11", 2011}, {"c++14", 2014}, {"", 2017}, {"c++20", 2020}}) {
    BOOST_TEST(run_cuda(source, grid(1, 1), std::vector{0}, {.standard = standard}).front() == year);
  }
}

BOOST_AUTO_TEST_CASE(calls_may_be_recursive_indirect_or_virtual) {
  const auto result = run_cuda(R"(
    #include <new>
    __device__ int sum_to(const int* n) {
      const int below[2] = {*n - 1, *n};
      return *n == 0 ? 0 : below[1] + sum_to(below);
    }
    __device__ int negate(int x) { return -x; }
    __device__ int square(int x) { return x * x; }
    __device__ int (*table[])(int) = {negate, square};
    struct Shape { __device__ virtual int sides() const = 0; };
    struct Triangle : Shape { __device__ int sides() const override { return 3; } };
    struct Square : Shape { __device__ int sides() const override { return 4; } };
    __global__ void k(int* data) {
      const int i = threadIdx.x;
      Triangle triangle;
      alignas(Square) char room[sizeof(Square)];
      const Shape* shape = i == 0 ? static_cast<Shape*>(&triangle) : new (room) Square;
      const auto scaled = [&](auto x) { return x * shape->sides(); };
      data[i] = scaled(table[i](sum_to(data + i)));
    })",
                               grid(1, 2), std::vector{10, 3});
  BOOST_TEST(result == (std::vector{-165, 144}), per_element());
}

BOOST_AUTO_TEST_CASE(printf_writes_to_standard_output) {
  const std::string text = captured(stdout, [] {
    run_cuda(
        R"(__global__ void k(int* in) { printf("%d %u %lld %.2f %-4s| %e\n", *in, blockDim.x, 1LL << 40, 0.25f, "ab", 1.0); })",
        grid(1, 1), std::vector{-7});
  });
  BOOST_TEST(text == "-7 1 1099511627776 0.25 ab  | 1.000000e+00\n");
}

BOOST_AUTO_TEST_CASE(threads_know_their_place_in_three_dimensions) {
  const auto result = run_cuda(R"(
    __global__ void k(int* out) {
      const dim3 block = blockIdx;
      const int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
      const int index = ((block.z * gridDim.y + block.y) * gridDim.x + block.x) * 24 + rank;
      out[index] = index + warpSize;
    })",
                               grid({2, 3, 2}, {4, 2, 3}), std::vector<int>(288));
  BOOST_TEST(result == tabulate(288, [](int i) { return i + 32; }), per_element());
}

BOOST_AUTO_TEST_CASE(a_kernel_that_uses_something_undefined_spoils_no_other) {
  const auto device = Device::open();
  const auto program = Program::cuda(device, R"(
    __device__ int elsewhere(int);
    extern __device__ int absent[];
    __device__ __noinline__ int relay(int x) { return elsewhere(x); }
    __global__ void calls(int* out) { *out = relay(*out); }
    __global__ void reads(int* out) { *out = absent[*out]; }
    __global__ void k(int* out) { *out += 1; })");
  CHECK_FAILS(program.kernel("calls"), unsupported, "elsewhere(int)", "no definition");
  CHECK_FAILS(program.kernel("reads"), unsupported, "absent", "no definition");
  BOOST_TEST(run(device, program, grid(1, 1), std::vector{4}).front() == 5);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
