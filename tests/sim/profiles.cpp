// The limits of the device that the simulator stands for.
#include <simgpu/boost_test.hpp>

#include "support/support.hpp"

namespace simgpu::test {

BOOST_AUTO_TEST_SUITE(profiles)

BOOST_AUTO_TEST_CASE(the_named_ones_have_their_devices_figures) {
  const auto xtx = sim::Profile::named("rx7900xtx");
  const auto xt = sim::Profile::named("rx6800xt");
  BOOST_TEST((xtx.compute_units == 96 && xtx.global_memory_bytes >> 30 == 24 && xt.compute_units == 72 &&
              xt.global_memory_bytes >> 30 == 16));
  for (const auto& each : {xtx, xt}) {
    BOOST_TEST((each.max_group_size == 256 && each.local_memory_bytes == 65536 && each.constant_memory_bytes == 65536 &&
                !each.measured));
  }
  BOOST_TEST(sim::Profile::named("h100").measured);
  for (const std::string& name : sim::Profile::names()) {
    const Setting variable("SIMGPU_PROFILE", name);
    BOOST_TEST((sim::open().properties() == sim::Profile::named(name)));
  }
  CHECK_FAILS(sim::Profile::named("h1000"), not_found, "h1000", "rx6800xt");
  CHECK_FAILS(sim::open({.profile = sim::Profile{}}), invalid_argument, "compute_units");
}

BOOST_AUTO_TEST_CASE(each_limit_is_enforced) {
  const Device device = sim::open({.profile = sim::Profile::named("portable")});
  const Kernel kernel =
      Program::opencl(device, "kernel void k(constant char* table, local char* scratch) {}").kernel("k");
  const auto table = Buffer<char>::uninitialized(device, 65537);
  kernel.launch(grid(1, 128), table.view(1), Local<char>(32768));
  CHECK_FAILS(kernel.launch(grid(1, 129), nullptr, Local<char>(1)), invalid_launch, "128");
  CHECK_FAILS(kernel.launch(grid(1, {1, 1, 65}), nullptr, Local<char>(1)), invalid_launch, "64 along z");
  CHECK_FAILS(kernel.launch(grid(1, 1), nullptr, Local<char>(32769)), invalid_launch, "32768");
  CHECK_FAILS(kernel.launch(grid(1, 1), table, Local<char>(1)), invalid_argument, "constant memory");
  CHECK_FAILS(Buffer<char>::uninitialized(device, (128 << 20) + 1), out_of_memory, "134217728");
  CHECK_FAILS(Program::opencl(device, "kernel void k(global double* p) { *p = 1; }"), compile_failed, "cl_khr_fp64");
  const auto portable = Program::opencl(device, R"(
    kernel void k(global float* p) {
    #ifndef cl_khr_fp64
      *p = sqrt(*p * 0.5);
    #endif
    })");
  BOOST_TEST(run(device, portable, {.global = 1}, std::vector{8.F}).front() == 2);
}

BOOST_AUTO_TEST_CASE(a_buffer_is_aligned_no_better_than_the_profile_says) {
  auto profile = sim::Profile::named("h100");
  profile.base_alignment = 32;
  const Device device = sim::open({.profile = profile});
  const Buffer<float> data(device, 16, 0.F);
  BOOST_TEST(std::bit_cast<std::uintptr_t>(data.data()) % 64 == 32U);
  const auto program = Program::opencl(
      device, "kernel void narrow(global float8* p) { p[1] = 1; } kernel void wide(global float16* p) { *p = 1; }");
  BOOST_TEST(findings_of(device, [&] { program.kernel("narrow").launch({.global = 1}, data); }).empty());
  SIMGPU_CHECK_FINDS(device, misaligned, program.kernel("wide").launch({.global = 1}, data));
}

BOOST_AUTO_TEST_CASE(a_bad_file_is_refused_with_its_cause) {
  Scratch folder;
  const auto load = [&](const char* text) { return sim::Profile::load(folder.write("gpu.json", text)); };
  CHECK_FAILS(load("{"), invalid_argument, "gpu.json", "line 1");
  CHECK_FAILS(load("[]"), invalid_argument, "devices");
  CHECK_FAILS(load(R"({"format": 2})"), invalid_argument, "version 2");
  CHECK_FAILS(load(R"({"devices": [{"name": "a"}]})"), invalid_argument, "no \"vendor\"");
  CHECK_FAILS(load(R"({"devices": [{"name": "a", "vendor": "b", "compute_units": -1}]})"), invalid_argument,
              "\"compute_units\" must be");
  CHECK_FAILS(sim::Profile::find("absent.json"), not_found, "absent.json", "h100");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
