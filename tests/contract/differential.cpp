// Seeded kernels must give the same bits on the default device as on a simulator with another schedule and no checks.
#include <fmt/format.h>

#include <array>
#include <random>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

constexpr int group_size = 32;
constexpr int items = 4 * group_size;
constexpr int variables = 4;

/// Writes kernels with no race and no undefined behaviour, from operations whose results both languages fix.
class Generator {
 public:
  Generator(unsigned seed, bool cuda) : random_(seed), cuda_(cuda) {}

  std::string kernel() {
    std::string text = cuda_ ? R"(
      typedef unsigned uint;
      typedef unsigned long long Wide;
      #define SYNC __syncthreads()
      __global__ void k(uint* data) {
        __shared__ uint shared[32];
        const uint lane = threadIdx.x, item = blockIdx.x * blockDim.x + lane;)"
                             : R"(
      typedef ulong Wide;
      #define SYNC barrier(CLK_LOCAL_MEM_FENCE)
      kernel void k(global uint* data) {
        local uint shared[32];
        const uint lane = get_local_id(0), item = get_global_id(0);)";
    text += "\nuint own[4] = {1, 2, 3, 4};\n";
    for (int i = 0; i < variables; ++i) text += fmt::format("uint v{0} = data[4 * item + {0}];\n", i);
    text += block(12, 2, true);
    for (int i = 0; i < variables; ++i) text += fmt::format("data[4 * item + {0}] = v{0} ^ own[{0}];\n", i);
    return text + "}\n";
  }

 private:
  unsigned below(std::size_t limit) { return random_() % limit; }
  std::string variable() { return fmt::format("v{}", below(variables)); }

  std::string expression(int depth) {
    if (depth == 0)
      return below(4) == 0 ? fmt::format("{}u", static_cast<unsigned>(random_() >> below(32))) : variable();
    // A, B and C stand for operands.
    static const std::vector<std::string> common{"A + B",
                                                 "A - B",
                                                 "A * B",
                                                 "A ^ B",
                                                 "A | B",
                                                 "A << (B & 31)",
                                                 "A >> (B & 31)",
                                                 "(uint)((int)A >> (B & 31))",
                                                 "A / (B | 1)",
                                                 "A % (B | 1)",
                                                 "(uint)((int)A / (int)(B % 1000 + 1))",
                                                 "(int)A < (int)B ? C : lane",
                                                 "min(A, B)",
                                                 "(uint)((Wide)A * B >> 20)",
                                                 "(uint)(short)A",
                                                 "own[A & 3]",
                                                 "(uint)((float)(A & 0xffff) * 0.37f)",
                                                 "(uint)fma((float)(A >> 8), 0.1f, (float)(B >> 4))",
                                                 "(uint)floor(sqrt((double)A) / 1.7)"};
    static const std::vector<std::string> opencl{"rotate(A, B)",
                                                 "mul_hi(A, B)",
                                                 "add_sat(A, B)",
                                                 "popcount(A) + clz(B)",
                                                 "as_uint(as_uchar4(A).wzxy + as_uchar4(B))",
                                                 "convert_uint_rte((float)(A >> 9) * 0.7f)"};
    static const std::vector<std::string> cuda{
        "__funnelshift_l(A, B, C)",      "__umulhi(A, B)",  "__brev(A)",
        "__byte_perm(A, B, C & 0x7777)", "__vaddus4(A, B)", "__float2uint_rn((float)(int)A * 3.0f)"};
    const std::vector<std::string>& own = cuda_ ? cuda : opencl;
    const auto& forms = below(4) == 0 ? own : common;
    std::string text;
    for (const char c : forms[below(forms.size())]) {
      text += c >= 'A' && c <= 'C' ? expression(static_cast<int>(below(depth))) : std::string(1, c);
    }
    return "((uint)(" + text + "))";
  }

  /// With `uniform`, every work-item of the group comes here.
  std::string statement(int depth, bool uniform) {
    const std::string target = variable();
    const std::string value = expression(3);
    switch (below(depth == 0 ? 4 : 7)) {
      case 0: return fmt::format("own[{} & 3] += {};\n", target, value);
      case 1:
        if (!uniform) break;
        return fmt::format("shared[lane] = {}; SYNC; {} += shared[{} & 31]; SYNC;\n", value, target, variable());
      case 2:
        if (!uniform || !cuda_) break;
        return fmt::format("{0} += __shfl_sync(~0u, {1}, {0} & 31);\n", target, value);
      case 4: return fmt::format("if ({} & 16) {{\n{}}}\n", value, block(2, depth - 1, false));
      case 5: return fmt::format("for (uint i = {} % 5; i > 0; --i) {{\n{}}}\n", value, block(2, depth - 1, false));
      case 6: return fmt::format("for (uint i = 0; i < 3; ++i) {{\n{}}}\n", block(3, depth - 1, uniform));
      default: break;
    }
    return fmt::format("{0} = {0} * 3 + {1};\n", target, value);
  }

  std::string block(int count, int depth, bool uniform) {
    std::string text;
    for (int i = 0; i < count; ++i) text += statement(depth, uniform);
    return text;
  }

  std::mt19937 random_;
  bool cuda_;
};

void compare_backends(bool cuda, unsigned seeds) {
  const std::array devices{Device::open(), sim::open({.seed = 5, .checks = "none"})};
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const std::string source = Generator(seed, cuda).kernel();
    std::mt19937 random(seed);
    const auto inputs = tabulate(variables * items, [&](int) { return static_cast<unsigned>(random()); });
    const auto result_on = [&](const Device& device) {
      return run(device, (cuda ? Program::cuda : Program::opencl)(device, source, {}),
                 {.global = items, .local = group_size}, inputs);
    };
    const auto result = result_on(devices[0]);
    BOOST_TEST((result != inputs && result == result_on(devices[1])), "seed " << seed << ":\n" << source);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(differential)

BOOST_AUTO_TEST_CASE(generated_opencl_kernels_agree) { compare_backends(false, 20); }

BOOST_AUTO_TEST_CASE(generated_cuda_kernels_agree, *boost::unit_test::precondition(runs_cuda)) {
  compare_backends(true, 10);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
