#include "support/kernel_generator.hpp"

#include <fmt/format.h>

#include <random>
#include <vector>

namespace simgpu::test {
namespace {

class Generator {
 public:
  Generator(unsigned seed, KernelKind kind) : random_(seed), cuda_(kind.is_cuda), is_wild_(kind.is_wild) {}

  std::string kernel() {
    std::string text = cuda_ ? R"(
      typedef unsigned uint;
      typedef unsigned long long Wide;
      #define GLOBAL
      #define SYNC __syncthreads()
      __global__ void k(uint* data) {
        __shared__ uint shared[32];
        const uint lane = threadIdx.x, item = blockIdx.x * blockDim.x + lane;)"
                             : R"(
      typedef ulong Wide;
      #define GLOBAL global
      #define SYNC barrier(CLK_LOCAL_MEM_FENCE)
      kernel void k(global uint* data) {
        local uint shared[32];
        const uint lane = get_local_id(0), item = get_global_id(0);)";
    text += "\nuint own[4] = {1, 2, 3, 4};\n";
    for (int i = 0; i < generated_words; ++i) text += fmt::format("uint v{0} = data[4 * item + {0}];\n", i);
    text += block(12, 2, true);
    for (int i = 0; i < generated_words; ++i) text += fmt::format("data[4 * item + {0}] = v{0} ^ own[{0}];\n", i);
    return text + "}\n";
  }

 private:
  unsigned below(std::size_t limit) { return random_() % limit; }
  std::string variable() { return fmt::format("v{}", below(generated_words)); }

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

  /// Most of them stay harmless for some inputs.
  std::string wild_statement(const std::string& target, const std::string& value) {
    static const std::vector<std::string> forms{
        "{0} += own[{1} % 5];",
        "own[{1} >> 29] = {0};",
        "if ({1} % 512 == 0) {0} += data[{0}];",
        "if ({1} % 256 == 0) data[{0} % 600] = {0};",
        "if ({1} % 256 == 0) shared[{0} % 40] = {0};",
        "{0} = {0} / ({1} % 300);",
        "if ({1} % 400 != 0) {{ SYNC; }}",
        "if ({1} % 400 == 0) return;",
        "{{ uint unset[2]; unset[{1} % 200 == 0] = 7; {0} += unset[0]; }}",
        "if ({1} % 300 == 0) {0} += *(GLOBAL uint*)((GLOBAL char*)data + {0} % 9);",
        "if ({1} % 300 == 0) *(GLOBAL uint*)((Wide){0} << {0} % 40) = 1;",
        "for (uint n = {1} % 500 == 0 ? 1 : 0; n != 0; n += 2) {0} ^= n;",
    };
    return fmt::format(fmt::runtime(forms[below(forms.size())]), target, value) + '\n';
  }

  /// With `uniform`, every work-item of the group comes here.
  std::string statement(int depth, bool uniform) {
    const std::string target = variable();
    const std::string value = expression(3);
    if (is_wild_ && below(12) == 0) return wild_statement(target, value);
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
  bool cuda_, is_wild_;
};

}  // namespace

std::string generate_kernel(unsigned seed, KernelKind kind) { return Generator(seed, kind).kernel(); }

}  // namespace simgpu::test
