// <simgpu/kernel.h> in both languages.
#include "support/support.hpp"

namespace simgpu::test {
namespace {

constexpr const char* opencl_viewers = R"(
  #include <simgpu/kernel.h>
  int weight(SIMGPU_DENSE1D(const int, weights), size_t i) { return SIMGPU_AT1D(weights, SIMGPU_SIZE(weights) - 1 - i); }
  kernel void k(SIMGPU_DENSE3D(const int, in), SIMGPU_DENSE1D(const int, weights), int bias, SIMGPU_DENSE2D(int, out)) {
    int x = get_global_id(0), y = get_global_id(1), sum = bias;
    for (size_t z = 0; z < SIMGPU_DEPTH(in); ++z) sum += weight(SIMGPU_PASS(weights), z) * SIMGPU_AT3D(in, z, y, x);
    SIMGPU_AT(out, y, x) = sum;
  })";

constexpr const char* cuda_viewers = R"(
  #include <simgpu/kernel.h>
  __device__ int weight(simgpu::CDense1D<int> weights, size_t i) { return weights[weights.size() - 1 - i]; }
  __global__ void k(simgpu::Dense3D<const int> in, const simgpu::CDense1D<int> weights, int bias, simgpu::Dense2D<int> out) {
    int x = threadIdx.x, y = threadIdx.y;
    out(y, x) = bias;
    const simgpu::CDense2D<int> so_far = out;
    for (size_t z = 0; z < in.depth(); ++z) out(y, x) = so_far(y, x) + weight(weights, z) * in(z, y, x);
  })";

void check_viewers(const Device& device, const Kernel& kernel) {
  const Buffer3D<int> in(device, {3, 3, 3}, tabulate(27, [](int i) { return i; }));
  Buffer<int> weights(device, std::vector{0, 100, 1});
  Buffer2D<int> out(device, {3, 3}, 0);
  const auto launch = [&](const auto&... arguments) { kernel.launch(grid(1, {2, 2}), arguments...); };
  launch(in.view({1, 1, 1}).cviewer(), weights.view(1).viewer(), 10000, out.view({1, 0}, {2, 2}).viewer());
  BOOST_TEST(out.to_vector() == (std::vector{0, 0, 0, 12213, 12314, 0, 12516, 12617, 0}), per_element());

  BOOST_TEST(kernel.info(info::parameter_count) == 4U);
  CHECK_FAILS(launch(in.cviewer()), invalid_argument, "takes 4 arguments");
  CHECK_FAILS(launch(in, weights.viewer(), 0, out.viewer()), invalid_argument, "argument 0", " in",
              "cviewer() of a 3-D");
  CHECK_FAILS(launch(in.cviewer(), out.viewer(), 0, out.viewer()), invalid_argument, "weights", "a 2-D viewer", "1-D");
  CHECK_FAILS(launch(in.cviewer(), weights.viewer(), 0, out.cviewer()), invalid_argument, "argument 3", " out",
              "const 2-D viewer");
  CHECK_FAILS(launch(in.cviewer(), weights.viewer(), out.viewer(), out.viewer()), invalid_argument, "bias");
  CHECK_FAILS(launch(in.cviewer(), weights.viewer(), 0, Buffer2D<float>(device, {2, 2}).viewer()), invalid_argument,
              "viewer of float", "viewer of int");
  const auto stale = out.viewer();
  out.reserve({9, 9});
  CHECK_FAILS(launch(in.cviewer(), weights.viewer(), 0, stale), invalid_argument, " out", "moved by");
}

Kernel through_a_module(const Device& device, const char* file, const char* source) {
  Scratch folder;
  return Program::from_module(device, compile_module(folder.write(file, source)).bytes).kernel("k");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(viewers)

BOOST_AUTO_TEST_CASE(in_opencl_c) {
  const Device device = Device::open();
  check_viewers(device, Program::opencl(device, opencl_viewers).kernel("k"));
  check_viewers(device, through_a_module(device, "k.cl", opencl_viewers));
}

BOOST_AUTO_TEST_CASE(in_cuda_cxx, *boost::unit_test::precondition(runs_cuda)) {
  const Device device = Device::open();
  const Program program = Program::cuda(device, cuda_viewers, {.standard = "c++11"});
  BOOST_TEST(program.log() == "");
  check_viewers(device, program.kernel("k"));
  check_viewers(device, through_a_module(device, "k.cu", cuda_viewers));
}

BOOST_AUTO_TEST_CASE(inside_a_struct, *boost::unit_test::precondition(runs_cuda)) {
  struct Job {
    int value;
    Dense2D<int> out;
  };
  const Device device = Device::open();
  Buffer2D<int> out(device, {2, 2}, 0);
  Program::cuda(device, R"(
    #include <simgpu/kernel.h>
    struct Job { int value; simgpu::Dense2D<int> out; };
    __global__ void k(Job job) { job.out(1, 0) = job.value; })")
      .kernel("k")
      .launch(grid(1, 1), Job{5, out.viewer().dense()});
  BOOST_TEST(out.to_vector() == (std::vector{0, 0, 5, 0}), per_element());
}

BOOST_AUTO_TEST_CASE(an_empty_one_has_no_cells) {
  const Device device = Device::open();
  const Var<int> size(device, -1);
  const auto kernel = Program::opencl(device, R"(
    #include <simgpu/kernel.h>
    kernel void k(SIMGPU_DENSE2D(int, cells), global int* size) { *size = SIMGPU_SIZE(cells); })")
                          .kernel("k");
  for (Buffer2D<int> cells : {Buffer2D<int>(), Buffer2D<int>(device, {0, 5})}) {
    kernel.launch({.global = 1}, cells.viewer(), size);
    BOOST_TEST(size.load() == 0);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
