// Building programs: options, names, variables and errors.
#include <cmath>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

using boost::unit_test::precondition;

constexpr auto with_variables = R"(
  __constant__ float weights[2] = {1, 2};
  namespace state { __device__ int calls = 5; }
  __device__ int* alias = &state::calls;
  template <int N> __global__ void weigh(float* out) { *out = N * weights[1]; ++*alias; })";

}  // namespace

BOOST_AUTO_TEST_SUITE(programs)

BOOST_AUTO_TEST_CASE(defines_headers_and_include_paths_reach_the_source) {
  Scratch scratch;
  scratch.write("my headers/far.h", "#define FAR 20\n");
  scratch.write("kernels/near.h", "#define NEAR 300\n");
  const std::string text = "#include \"near.h\"\n#include <far.h>\n#include \"lib/memory.h\"\n";
  const BuildOptions options{.defines = {{"ADD(a, b)", "a + b"}},
                             .include_paths = {scratch.path() / "my headers"},
                             .headers = {{"lib/memory.h", "#define MEMORY 4000"}}};
  const Device device = Device::open();
  const auto value_of = [&](const std::string& name, const std::string& head) {
    const auto file = scratch.write(name, text + head + "{ *out = ADD(1, FAR) + NEAR + MEMORY; }");
    return run(device, Program::from_file(device, file, options), {.global = 1}, std::vector{0}).front();
  };
  BOOST_TEST(value_of("kernels/k.cl", "kernel void k(global int* out)") == 4321);
  if (device.backend() != Backend::opencl) BOOST_TEST(value_of("kernels/k.cu", "__global__ void k(int* out)") == 4321);
}

BOOST_AUTO_TEST_CASE(the_standard_and_fast_math_are_visible) {
  constexpr auto source = R"(
    kernel void k(global int* out) {
      *out = __OPENCL_C_VERSION__;
      #ifdef __FAST_RELAXED_MATH__
      *out += 1;
      #endif
    })";
  BOOST_TEST(run_opencl(source, {.global = 1}, std::vector{0}).front() == 120);
  BOOST_TEST(run_opencl(source, {.global = 1}, std::vector{0}, {.standard = "CL1.1", .fast_math = true}).front() ==
             111);
}

BOOST_AUTO_TEST_CASE(contraction_can_be_turned_off) {
  const std::vector values{1 + 0x1p-13F, 1 - 0x1p-13F, -1.F};
  const std::string body = "{ v[0] = v[0] * v[1] + v[2]; }";
  const std::string source = "kernel void k(global float* v)" + body;
  BOOST_TEST(run_opencl(source, {.global = 1}, values, {.contract = false}).front() == 0);
  if (Device::open().backend() == Backend::opencl) return;  // an OpenCL compiler may contract, and need not
  BOOST_TEST(run_opencl(source, {.global = 1}, values).front() == -0x1p-26F);
  BOOST_TEST(run_cuda("__global__ void k(float* v)" + body, grid(1, 1), values).front() == -0x1p-26F);
  BOOST_TEST(run_cuda("__global__ void k(float* v)" + body, grid(1, 1), values, {.contract = false}).front() == 0);
}

BOOST_AUTO_TEST_CASE(mistakes_in_a_build_are_named) {
  const Device device = Device::open();
  Scratch scratch;
  CHECK_FAILS(Program::opencl(device, "\nkernel void k() { oops; }", {.name = "a.cl"}), compile_failed, "a.cl:2",
              "oops");
  CHECK_FAILS(Program::opencl(device, "#include \"absent.h\""), compile_failed, "absent.h");
  CHECK_FAILS(Program::opencl(device, "kernel void one() {}").kernel("two"), not_found, "two", "one");
  CHECK_FAILS(Program::opencl(device, "", {.standard = "c++17"}), invalid_argument, "c++17", "CL1.2");
  CHECK_FAILS(Program::opencl(device, "", {.defines = {{"1x", ""}}}), invalid_argument, "1x");
  CHECK_FAILS(Program::opencl(device, "", {.headers = {{"../x.h", ""}}}), invalid_argument, "../x.h");
  CHECK_FAILS(Program::from_file(device, scratch.path() / "absent.cl"), not_found, "absent.cl");
  CHECK_FAILS(Program::from_file(device, scratch.write("k.txt", "")), invalid_argument, "k.txt", ".cu");
}

BOOST_AUTO_TEST_CASE(a_program_lists_its_kernels_and_warnings) {
  const auto program = Program::opencl(Device::open(), "#warning mind this\nkernel void a() {} kernel void b() {}");
  BOOST_TEST(program.kernel_names() == (std::vector<std::string>{"a", "b"}), per_element());
  BOOST_TEST(program.log().find("mind this") != std::string::npos);
  BOOST_TEST(program.kernel("b").name() == "b");
}

BOOST_AUTO_TEST_CASE(cuda_kernels_are_found_by_name_expression, *precondition(runs_cuda)) {
  const Device device = Device::open();
  const auto program = Program::cuda(device, R"(
    namespace ns { template <class T, int N> __global__ void add(T* out) { *out += N; } }
    namespace { __global__ void hidden(int* out) { *out += 10; } }
    static __global__ void internal(int* out) { *out += 100; }
    extern "C" __global__ void plain(int* out) { *out += 1000; })");
  const Buffer<int> out(device, 1, 0);
  for (const char* name : {"ns::add<int, 1>", "::ns::add<int,1+1>", "hidden", "internal", "plain"}) {
    program.kernel(name).launch(grid(1, 1), out);
  }
  BOOST_TEST(out.to_vector().front() == 1113);
  CHECK_FAILS(program.kernel("ns::add"), not_found, "template");
  CHECK_FAILS(program.kernel("absent"), not_found, "absent", "plain");
}

BOOST_AUTO_TEST_CASE(the_host_reads_and_writes_variables, *precondition(runs_cuda)) {
  const Device device = Device::open();
  const auto program = Program::cuda(device, with_variables, {.kernels = {"weigh<2>", "weigh<3>"}});
  const Buffer<float> out(device, 1, 0);
  program.kernel("weigh<2>").launch(grid(1, 1), out);
  BOOST_TEST(out.to_vector().front() == 4);
  program.variable<float>("weights").store(std::vector{0.F, 10.F});
  program.kernel("weigh<3>").launch(grid(1, 1), out);
  BOOST_TEST(out.to_vector().front() == 30);
  BOOST_TEST(program.variable<int>("state::calls").to_vector().front() == 7);

  CHECK_FAILS(program.kernel("weigh<4>"), invalid_argument, "own copy", ".kernels");
  CHECK_FAILS(program.variable<int>("absent"), not_found, "absent", "weights");
  CHECK_FAILS(program.variable<double>("weights"), invalid_argument, "float");
}

BOOST_AUTO_TEST_CASE(a_name_that_ptx_lacks_is_not_taken_for_a_template, *precondition(runs_cuda)) {
  const auto program = Program::ptx(Device::open(), R"(
    .version 7.0
    .target sm_70
    .address_size 64
    .visible .global .align 4 .u32 calls;
    .visible .entry present() { ret; })");
  CHECK_FAILS(program.kernel("absent"), not_found, "absent", "present");
}

BOOST_AUTO_TEST_CASE(each_program_has_its_own_variables, *precondition(runs_cuda)) {
  const Device device = Device::open();
  auto calls = Program::cuda(device, with_variables).variable<int>("state::calls");
  calls.fill(9);
  BOOST_TEST(Program::cuda(device, with_variables).variable<int>("state::calls").to_vector().front() == 5);
  BOOST_TEST(calls.to_vector().front() == 9);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
