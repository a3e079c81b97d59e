// CUDA's device functions and inline PTX. Each test is a list of statements that must hold in every thread.
#include <fmt/format.h>

#include <sstream>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

/// Runs `body` in one block of 64 threads. `ONE` is 1 and `lane` is the thread's lane, but not to the compiler.
void check_in_each_thread(const std::string& head, const std::string& body) {
  const std::string source = fmt::format(R"({}
    #define HOLDS(...) do {{ if (!(__VA_ARGS__)) failed[__LINE__] = 1; }} while (0)
    __global__ void k(int* failed) {{
      const int ONE = gridDim.x, lane = threadIdx.x % 32;
      const unsigned ALL = 0xffffffff;
      #line 1
      {}
      failed[0] = 1;
    }})",
                                         head, body);
  const std::vector<int> failed = run_cuda(source, grid(1, 64), std::vector<int>(200));
  BOOST_TEST(failed.front() == 1, "the kernel ran to its end");
  std::istringstream lines(body);
  std::string line;
  for (std::size_t number = 1; std::getline(lines, line); ++number) BOOST_TEST(failed.at(number) == 0, line);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(cuda_library, *boost::unit_test::precondition(runs_cuda))

BOOST_AUTO_TEST_CASE(warp_operations) {
  check_in_each_thread("", R"(
    HOLDS(__shfl_sync(ALL, lane * 1.5, 7) == 10.5);
    HOLDS(__shfl_sync(ALL, lane, 9, 8) == lane / 8 * 8 + 1);
    HOLDS(__shfl_up_sync(ALL, 1LL << lane << 20, 3, 16) == 1LL << (lane % 16 < 3 ? lane : lane - 3) << 20);
    HOLDS(__shfl_down_sync(ALL, float(lane), 5) == (lane < 27 ? lane + 5 : lane));
    HOLDS(__shfl_xor_sync(ALL, unsigned(lane), 6) == (lane ^ 6));
    HOLDS(__ballot_sync(ALL, lane % 2) == 0xaaaaaaaa);
    HOLDS(__all_sync(ALL, lane < 32) + __any_sync(ALL, lane == 3) + __uni_sync(ALL, 0) + __all_sync(ALL, lane) == 3);
    HOLDS(__match_any_sync(ALL, lane / 4 * 0.5) == 0xfu << lane / 4 * 4);
    int same = 0;
    HOLDS(__match_all_sync(ALL, ONE, &same) == ALL && same);
    HOLDS(__match_all_sync(ALL, lane, &same) == 0 && !same);
    HOLDS(__reduce_add_sync(ALL, lane) == 496);
    HOLDS(__reduce_min_sync(ALL, -lane) == -31);
    HOLDS(__reduce_max_sync(ALL, unsigned(-lane)) == ALL);
    HOLDS(__reduce_or_sync(ALL, 1u << lane) == ALL);
    const unsigned half = lane < 16 ? 0xffff : 0xffff0000;
    HOLDS(__reduce_xor_sync(half, 1u << lane) == half);
    if (lane % 3 == 0) HOLDS(__ballot_sync(0x49249249, 1) == 0x49249249);
    __syncwarp();
    HOLDS(__activemask() >> lane & 1);
    HOLDS(__syncthreads_count(lane < 5) == 10);
    HOLDS(__syncthreads_and(lane < 31) + 2 * __syncthreads_or(threadIdx.x == 63) == 2);)");
}

BOOST_AUTO_TEST_CASE(atomics) {
  check_in_each_thread(
      "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n__device__ double total; __device__ unsigned wraps[2];", R"(
    __shared__ int ints[7];
    __shared__ unsigned long long wide;
    __shared__ __half2 halves;
    __shared__ __nv_bfloat16 brain;
    if (threadIdx.x < 7) ints[threadIdx.x] = threadIdx.x == 3 ? -1 : 0;
    if (threadIdx.x == 0) wide = 0, halves = __floats2half2_rn(0, 0), brain = 0.0f;
    __syncthreads();
    atomicSub(ints, 2), atomicMin_block(ints + 1, -lane), atomicMax_system(ints + 2, lane);
    atomicAnd(ints + 3, ~(lane & 5)), atomicXor(ints + 4, threadIdx.x + 1), atomicCAS(ints + 5, 0, 9), atomicExch(ints + 6, 4);
    atomicAdd(&wide, 1ULL << 40), atomicAdd(&total, 0.25), atomicInc(wraps, 9), atomicDec(wraps + 1, 9);
    atomicAdd(&halves, __floats2half2_rn(1, 2)), atomicAdd(&brain, __float2bfloat16(1));
    __threadfence();
    __syncthreads();
    HOLDS(ints[0] == -128 && ints[1] == -31 && ints[2] == 31);
    HOLDS(ints[3] == ~5 && ints[4] == 64 && ints[5] == 9 && ints[6] == 4);
    HOLDS(wide == 1ULL << 46 && total == 16 && wraps[0] == 4 && wraps[1] == 6);
    HOLDS(__low2float(halves) == 64 && __high2float(halves) == 128 && float(brain) == 64);)");
}

BOOST_AUTO_TEST_CASE(dpx_intrinsics) {
  check_in_each_thread("", R"(
    bool high = false, low = true;
    HOLDS(__vimax3_s32(-ONE, 2, 1) == 2 && __vimax3_u32(-ONE, 2, 1) == ~0u && __vimin3_s32_relu(-ONE, 2, 1) == 0);
    HOLDS(__vimin3_u16x2(0xffff0002 * ONE, 0x00050003, 0x00060001) == 0x00050001);
    HOLDS(__vimin3_s16x2(0xffff0002 * ONE, 0x00050003, 0x00060001) == 0xffff0001);
    HOLDS(__viaddmax_s32(0x7fffffff, ONE, -5) == -5 && __viaddmin_u32(~0u, 3 * ONE, 9) == 2);
    HOLDS(__viaddmin_s16x2_relu(0x0001ffff * ONE, 0x0002fffe, 0x00090009) == 0x00030000);
    HOLDS(__vimax_s16x2_relu(0xfffe0001 * ONE, 0xffff0002) == 2 && __vimin_s32_relu(ONE, 2) == 1);
    HOLDS(__vibmax_s16x2(0x0004ffff * ONE, 0x00040001, &high, &low) == 0x00040001 && high && !low);
    HOLDS(__vibmin_u32(-ONE, 2, &high) == 2 && !high);)");
}

BOOST_AUTO_TEST_CASE(integer_and_rounding_intrinsics) {
  check_in_each_thread("", R"(
    HOLDS(__popcll(-ONE) == 64 && __clz(ONE - 1) == 32 && __ffs(8 * ONE) == 4 && __brev(ONE) == 0x80000000);
    HOLDS(__byte_perm(0x33221100 * ONE, 0x77665544, 0x4720) == 0x44772200);
    HOLDS(__mulhi(-ONE, 1) == -1 && __umul64hi(-ONE, 4) == 3 && __mul24(0x1ffffff * ONE, 2) == -2);
    HOLDS(__funnelshift_l(0x80000000, ONE, 33) == 3 && __funnelshift_rc(0, 5 * ONE, 40) == 5);
    HOLDS(__dp4a(0x01ff0203 * ONE, 0x02020202, 1) == 11 && __sad(-ONE, 4, 1) == 6 && __rhadd(ONE, 2) == 2);
    HOLDS(__vadd4(0xff010203 * ONE, 0x02020202) == 0x01030405 && __vmaxs2(0xffff0005 * ONE, 0x00010002) == 0x00010005);
    HOLDS(__fns(0xf0 * ONE, 0, 2) == 5);
    const float tiny = 0x1p-30f * ONE;
    HOLDS(__fadd_ru(1, tiny) == 1 + 0x1p-23f && __fadd_rd(1, -tiny) == 1 - 0x1p-24f && __fadd_rn(1, tiny) == 1);
    HOLDS(__fdiv_rz(ONE, 3) < __fdiv_ru(ONE, 3) && __dsqrt_rd(2 * ONE) < __dsqrt_ru(2 * ONE));
    HOLDS(__fmaf_rz(-tiny, tiny, 1) == 1 - 0x1p-24f && __dmul_rn(ONE, 0.5) == 0.5);
    HOLDS(__float2int_rn(2.5f * ONE) == 2 && __float2int_rd(-tiny) == -1 && __float2uint_rz(-3.0f * ONE) == 0);
    HOLDS(int(3e9f * ONE) == 2147483647 && __int2float_ru(16777217 * ONE) == 16777218);
    HOLDS(__saturatef(2.0f * ONE) == 1 && __float_as_int(ONE) == 0x3f800000 && __double2hiint(ONE) == 0x3ff00000);
    HOLDS(fabsf(__expf(ONE) - 2.7182817f) < 1e-5f && fabsf(__sinf(ONE) - 0.84147f) < 1e-4f && __fdividef(ONE, 4) == 0.25f);)");
}

BOOST_AUTO_TEST_CASE(sixteen_bit_floats) {
  check_in_each_thread("#include <cuda_bf16.h>\n#include <cuda_fp16.h>", R"(
    const half one = __int2half_rn(ONE), three = 3.0f;
    HOLDS(__half_as_ushort(one) == 0x3c00 && __half_as_ushort(one / three) == 0x3555);
    HOLDS(__half2float(__float2half(2049.0f * ONE)) == 2048 && __half2float(__float2half_ru(2049.0f * ONE)) == 2050);
    HOLDS(__hisinf(__float2half(1e5f * ONE)) && __half_as_ushort(__float2half(6e-8f * ONE)) == 1);
    HOLDS(__hfma(three, three, one) == half(10.0f) && __hmax(one, three) > one && __habs(-three) == three);
    HOLDS(__half2float(hsqrt(half(9.0f) * one)) == 3 && __half2int_rd(-one / three) == -1);
    const half2 pair = __hfma2(__floats2half2_rn(ONE, 2), __half2half2(three), make_half2(one, one));
    HOLDS(__half22float2(pair).x == 4 && __high2float(__lowhigh2highlow(pair)) == 4 && float(pair.y) == 7);
    HOLDS(__half2float(__shfl_xor_sync(ALL, __int2half_rn(lane), 1)) == (lane ^ 1));
    const __nv_bfloat16 brain = __float2bfloat16(257.0f * ONE);
    HOLDS(__bfloat16_as_ushort(brain) == 0x4380 && __bfloat162float(brain + brain) == 512);
    const __nv_bfloat162 brains = __hmul2(__floats2bfloat162_rn(ONE, 2), __bfloat162bfloat162(brain));
    HOLDS(__bfloat1622float2(brains).y == 512 && __low2float(brains) == 256);)");
}

BOOST_AUTO_TEST_CASE(cooperative_groups) {
  check_in_each_thread(R"(
    #include <cooperative_groups.h>
    #include <cooperative_groups/reduce.h>
    #include <cooperative_groups/scan.h>
    namespace cg = cooperative_groups;)",
                       R"(
    const cg::thread_block block = cg::this_thread_block();
    const auto tile = cg::tiled_partition<8>(block);
    const int rank = tile.thread_rank();
    HOLDS(block.size() == 64 && block.thread_rank() == threadIdx.x && block.group_index().x == 0);
    HOLDS(rank == lane % 8 && tile.meta_group_rank() == threadIdx.x / 8 && tile.meta_group_size() == 8);
    HOLDS(tile.shfl(lane, 2) == lane - rank + 2);
    HOLDS(tile.shfl_down(rank, 3) == (rank < 5 ? rank + 3 : rank));
    HOLDS(tile.ballot(rank < 2) == 3);
    HOLDS(tile.any(rank == 7) + tile.all(rank) == 1);
    HOLDS(cg::reduce(tile, rank, cg::plus<int>()) == 28);
    HOLDS(cg::reduce(tile, 0.5f * rank, cg::greater<float>()) == 3.5f);
    HOLDS(cg::inclusive_scan(tile, 1) == rank + 1);
    HOLDS(cg::exclusive_scan(tile, 2) == 2 * rank);
    HOLDS(cg::this_grid().thread_rank() == threadIdx.x);
    __shared__ int ranks[64];
    ranks[threadIdx.x] = threadIdx.x;
    tile.sync();
    HOLDS(ranks[threadIdx.x ^ 7] == (threadIdx.x ^ 7));
    cg::sync(block);
    HOLDS(ranks[63 - threadIdx.x] == 63 - threadIdx.x);)");
}

BOOST_AUTO_TEST_CASE(inline_ptx) {
  check_in_each_thread("__device__ int4 cells[64];", R"(
    unsigned r, s;
    asm("mov.u32 %0, %%laneid;" : "=r"(r)); HOLDS(r == lane);
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(r)); HOLDS(r == (1u << lane) - 1);
    asm("bfe.u32 %0, %1, 4, 8;" : "=r"(r) : "r"(0xabcd * ONE)); HOLDS(r == 0xbc);
    asm("bfi.b32 %0, %1, %2, 4, 4;" : "=r"(r) : "r"(ONE), "r"(0xfff)); HOLDS(r == 0xf1f);
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(r) : "r"(12 * ONE), "r"(10), "r"(1), "n"(0xea)); HOLDS(r == 9);
    asm("add.cc.u32 %0, %2, 1; addc.u32 %1, 5, 0;" : "=r"(r), "=r"(s) : "r"(-ONE)); HOLDS(r == 0 && s == 6);
    asm("{ .reg .pred p; setp.lt.s32 p, %1, 16; selp.u32 %0, 7, 9, p; }" : "=r"(r) : "r"(lane)); HOLDS(r == (lane < 16 ? 7 : 9));
    asm volatile("{ .reg .u32 t; .reg .pred p; shfl.sync.up.b32 t|p, %1, 1, 0, -1; mov.u32 %0, %1; @p add.u32 %0, t, %1; }" : "=r"(r) : "r"(lane));
    HOLDS(r == (lane == 0 ? 0 : 2 * lane - 1));
    unsigned long long wide;
    asm("mov.b64 %0, {%1, %2};" : "=l"(wide) : "r"(ONE), "r"(2)); HOLDS(wide == 0x200000001);
    asm("mad.wide.u32 %0, %1, %1, %0;" : "+l"(wide) : "r"(ONE << 16)); HOLDS(wide == 0x300000001);
    float f;
    asm("fma.rn.f32 %0, %1, 0f40000000, %1;" : "=f"(f) : "f"(1.5f * ONE)); HOLDS(f == 4.5f);
    asm("cvt.rni.s32.f32 %0, %1;" : "=r"(r) : "f"(f)); HOLDS(r == 4);
    int4* cell = cells + threadIdx.x;
    asm volatile("st.global.cg.v4.s32 [%0], {%1, 2, 3, 4};" : : "l"(cell), "r"(lane) : "memory");
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1+8];" : "=r"(r) : "l"(cell) : "memory"); HOLDS(r == 3 && cell->x == lane);
    __shared__ int4 staged[64];
    const unsigned address = __cvta_generic_to_shared(staged + threadIdx.x);
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(address), "l"(cell) : "memory");
    asm volatile("cp.async.wait_all;" : : : "memory");
    asm volatile("bar.sync 1, 64;" : : : "memory");
    asm volatile("ld.shared.u32 %0, [%1+12];" : "=r"(r) : "r"(address) : "memory"); HOLDS(r == 4);
    HOLDS(staged[63 - threadIdx.x].x == 31 - lane && __isShared(staged) && __isGlobal(cell));)");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
