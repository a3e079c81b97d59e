// What can be a kernel's argument.
#include <cstring>

#include "support/support.hpp"

namespace {

struct Tail {
  simgpu::Buffer<int>* buffer;
};

}  // namespace

template <>
struct simgpu::KernelArg<Tail> {
  static View<int> to_device(const Tail& tail) { return tail.buffer->view(1); }
};

namespace simgpu::test {

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(packed_float3) == 12 && alignof(double16) == 128);

BOOST_AUTO_TEST_SUITE(argument_types)

BOOST_AUTO_TEST_CASE(every_kind_of_value_arrives_beside_a_view) {
  enum class Mode : std::uint16_t { fast = 7, widest = 65535 };
  struct Pair {
    char tag;
    float4 vector;
  };
  const Device device = Device::open();
  const auto kernel = Program::opencl(device, R"(
    struct Pair { char tag; float4 vector; };
    typedef long Distance;
    kernel __attribute__((reqd_work_group_size(2, 1, 1)))
    void k(global int* restrict out, char a, ushort mode, Distance b, double c, float3 v, int8 w, struct Pair pair,
           constant int* table, local float4* scratch, global int* nothing) {
      local int own[2];
      own[get_local_id(0)] = table[get_local_id(0)];
      scratch[get_local_id(0)] = pair.vector;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) != 0) return;
      const int all[] = {a, mode, b, c, v.z, w.s7, pair.tag, scratch[1].w, own[1], nothing == 0};
      for (int i = 0; i < 10; ++i) out[i] = all[i];
    })")
                          .kernel("k");
  Buffer<int> out(device, 11, -1);
  const Buffer<int> table(device, std::vector{0, 0, 0, 11, 12});
  kernel.launch({.global = 2}, Tail{&out}, std::int8_t{-3}, Mode::fast, std::ptrdiff_t{-4}, 5.0, float3{1, 2, 6},
                int8{{0, 0, 0, 0, 0, 0, 0, 8}}, Pair{9, {0, 0, 0, 10}}, table.view(3), Local<float4>(2), nullptr);
  BOOST_TEST(out.to_vector() == (std::vector{-1, -3, 7, -4, 5, 6, 8, 9, 10, 12, 1}), per_element());
}

BOOST_AUTO_TEST_CASE(each_group_has_its_own_local_variables_beside_a_view) {
  const Device device = Device::open();
  const auto program = Program::opencl(device, R"(
    // k(int) { is in a comment
    #define BODY local int own[64]; own[get_local_id(0)] = p[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE); \
                 p[get_global_id(0)] = own[63 - get_local_id(0)];
    kernel void k(global int* const restrict p);
    kernel void k(global int* const restrict p /* ) */) __attribute__((reqd_work_group_size(64, 1, 1))) { BODY }
    #define MAKE(name) kernel void name##_made(global int* p) { BODY }
    MAKE(k))");
  constexpr int count = 1 << 20;
  Buffer<int> data(device, tabulate(count + 1, [](int i) { return i - 1; }));
  program.kernel("k").launch({.global = count, .local = 64}, data.view(1));
  BOOST_TEST((data.view(1).to_vector() == tabulate(count, [](int i) { return i ^ 63; })));
  if (device.backend() != Backend::opencl) return;
  CHECK_FAILS(program.kernel("k_made").launch({.global = 64, .local = 64}, data.view(1)), unsupported,
              "a macro makes its name");
}

BOOST_AUTO_TEST_CASE(an_argument_shows_its_size_and_its_bytes) {
  const Device device = Device::open();
  const Var<int> out(device, 0);
  std::vector<Argument> arguments{Argument(out), Argument(5)};
  BOOST_TEST(arguments[1].size() == sizeof(int));
  BOOST_TEST((std::as_const(arguments[1]).bytes().front() == std::byte{5}));
  BOOST_TEST((arguments[0].size() == sizeof(void*) && arguments[0].bytes().size() == sizeof(void*)));
  BOOST_TEST(Argument(Local<float4>(3)).size() == 48U);
  arguments[1].bytes()[1] = std::byte{1};
  Program::opencl(device, "kernel void k(global int* out, int value) { *out = value; }")
      .kernel("k")
      .launch({.global = 1}, arguments);
  BOOST_TEST(out.load() == 261);
}

BOOST_AUTO_TEST_CASE(vectors_are_checked_by_size_and_lane) {
  const Device device = Device::open();
  const auto kernel =
      Program::opencl(device, "kernel void k(global float3* points, float4 scale) { points[1] *= scale.xyz; }")
          .kernel("k");
  const Buffer<float3> points(device, 2, {1, 2, 3});
  CHECK_FAILS(kernel.launch({.global = 1}, Buffer<packed_float3>(device, 2, {}), float4{}), invalid_argument, "points",
              "12-byte vector or struct of float", "16 bytes");
  CHECK_FAILS(kernel.launch({.global = 1}, Buffer<int3>(device, 2, {}), float4{}), invalid_argument, "points",
              "struct of int32_t");
  CHECK_FAILS(kernel.launch({.global = 1}, points, int4{}), invalid_argument, "scale", "lanes of float4");
  CHECK_FAILS(kernel.launch({.global = 1}, points, double2{}), invalid_argument, "scale");
  kernel.launch({.global = 1}, points, float4{2, 2, 2, 0});
  BOOST_TEST((points.to_vector() == std::vector<float3>{{1, 2, 3}, {2, 4, 6}}));
}

BOOST_AUTO_TEST_CASE(cuda_s_three_lanes_are_packed, *boost::unit_test::precondition(runs_cuda)) {
  const Device device = Device::open();
  const auto kernel =
      Program::cuda(device, "__global__ void k(float3* points, int2 by) { points[1].z += by.y; }").kernel("k");
  const Buffer<packed_float3> points(device, 2, {1, 2, 3});
  CHECK_FAILS(kernel.launch(grid(1, 1), Buffer<float3>(device, 2, {}), int2{}), invalid_argument, "points", "12 bytes");
  CHECK_FAILS(kernel.launch(grid(1, 1), points, float2{}), invalid_argument, "by", "lanes of int2");
  kernel.launch(grid(1, 1), points, int2{0, 4});
  BOOST_TEST(points.to_vector().back().z == 7);
}

BOOST_AUTO_TEST_CASE(a_struct_carries_device_pointers, *boost::unit_test::precondition(runs_cuda)) {
  struct Job {
    const int* in;
    DevicePointer<int> out;
  };
  const Device device = Device::open();
  const auto kernel = Program::cuda(device, R"(
    struct Job { const int* in; int* out; };
    __global__ void k(Job job, const int* last) { job.out[0] = job.in[1] + last[-1]; })")
                          .kernel("k");
  Buffer<int> out(device, 2, 0);
  {
    const Buffer<int> in(device, std::vector{1, 20, 300, 0});
    kernel.launch(grid(1, 1), Job{in.data(), out.data() + 1}, in.view(3).data());
  }
  BOOST_TEST(out.to_vector() == (std::vector{0, 320}), per_element());
}

BOOST_AUTO_TEST_CASE(opencl_has_no_device_pointers, *boost::unit_test::precondition(runs_on(Backend::opencl))) {
  const Device device = Device::open();
  Buffer<int> data(device, 1, 0);
  const auto kernel = Program::opencl(device, "kernel void k(global int* p) {}").kernel("k");
  CHECK_FAILS(kernel.launch({.global = 1}, data.data()), unsupported, "int* p", "pass the buffer");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
