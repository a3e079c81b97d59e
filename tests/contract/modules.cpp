// Modules: each backend takes one, with no file of its source left.
#include "support/support.hpp"

namespace simgpu::test {
namespace {

CompiledModule with_headers(const std::string& name, const std::string& text, BuildOptions options = {}) {
  Scratch scratch;
  scratch.write("include/a/base.h", "#pragma once\n#include \"../b/cycle.h\"\nenum { base = 20 };\n");
  scratch.write("include/b/cycle.h",
                "#pragma once\n#include <a/base.h>\n#if __has_include(\"cycle.h\")\nenum { cycle = 300 };\n#endif\n");
  options.include_paths = {scratch.path() / "include"};
  options.defines = {{"VALUE", "(1 + base + cycle)"}};
  return compile_module(scratch.write(name, "#include <a/base.h>\n#include <b/cycle.h>\n" + text), options);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(modules)

BOOST_AUTO_TEST_CASE(a_module_carries_its_headers_and_signatures) {
  const CompiledModule module =
      with_headers("k.cl", "typedef struct { int a, b; } Pair;\nkernel void k(global Pair* out) { out->b = VALUE; }");
  BOOST_TEST(module.inputs.size() >= 3U);
  const Device device = Device::open();
  const Program program = Program::from_module(device, module.bytes);
  BOOST_TEST(run(device, program, {.global = 1}, std::vector{0, 0}).back() == 321);
  CHECK_FAILS(program.kernel("k").launch({.global = 1}, Buffer<std::array<int, 3>>(device, 1, {})), invalid_argument,
              "Pair");
}

BOOST_AUTO_TEST_CASE(a_cuda_module_has_its_instances_and_variables, *boost::unit_test::precondition(runs_cuda)) {
  Scratch scratch;
  const CompiledModule module = with_headers("k.cu", R"(
    __constant__ int scale = 1;
    template <class T> __global__ void k(T* out) { *out = scale * VALUE + __CUDA_ARCH__; })",
                                             {.kernels = {"k<int>"}, .architecture = "sm_70"});
  const Device device = Device::open();
  const Program program = Program::from_file(device, scratch.write("k.sgm", module.bytes), {.kernels = {"k<int>"}});
  program.variable<int>("scale").fill(1000);
  const Buffer<int> out(device, 1, 0);
  program.kernel("k<int>").launch(grid(1, 1), out);
  BOOST_TEST(out.to_vector().front() == 321700);
}

BOOST_AUTO_TEST_CASE(a_bad_module_is_refused) {
  const Device device = Device::open();
  const std::string bytes = with_headers("k.cl", "kernel void k() {}").bytes;
  std::string flipped = bytes;
  flipped[bytes.size() / 2] ^= 1;
  CHECK_FAILS(Program::from_module(device, flipped), invalid_module, "damaged");
  for (const std::size_t length : {std::size_t{14}, std::size_t{20}, bytes.size() - 1}) {
    CHECK_FAILS(Program::from_module(device, bytes.substr(0, length)), invalid_module, "cut short");
  }
  CHECK_FAILS(Program::from_module(device, "kernel void k() {}"), invalid_module, "not a simgpu module");
  CHECK_FAILS(Program::from_module(device, "simgpu module 99\n"), invalid_module, "version 99");
  Scratch scratch;
  CHECK_FAILS(Program::from_file(device, scratch.write("k.sgm", bytes), {.fast_math = true}), invalid_argument,
              "fixed");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
