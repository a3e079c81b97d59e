// The parts of OpenCL C that tests/cases and the tests of the built-in functions leave out.
#include <cstdint>

#include "support/support.hpp"

namespace simgpu::test {

BOOST_AUTO_TEST_SUITE(opencl_c)

BOOST_AUTO_TEST_CASE(printf_formats_scalars_and_vectors) {
  const std::string text = captured(stdout, [] {
    run_opencl(R"(
      kernel void k(global int* in) {
        printf("%d|%5.2f|%s|%c|%#x|%ld|%%\n", *in, 1.5f, "text", 'c', 255, -(1L << 40));
        printf("%v4hld\n", (int4)(1, -2, 3, *in));
        printf("%.1v2hlf\n", (float2)(0.5f, 2));
        printf("%v2hhu\n", (uchar2)(200, 1));
      })",
               {.global = 1}, std::vector{-7});
  });
  BOOST_TEST(text == "-7| 1.50|text|c|0xff|-1099511627776|%\n1,-2,3,-7\n0.5,2.0\n200,1\n");
}

// NVIDIA's OpenCL prints only 32, so this is for the backends that use simgpu's compiler.
BOOST_AUTO_TEST_CASE(printf_takes_more_values_than_cudas, *boost::unit_test::precondition(runs_cuda)) {
  const std::string text = captured(stdout, [] {
    run_opencl(R"(kernel void k(global int16* in) { printf("%v16hld|%v16hld|%v16hld\n", in[0], in[1], in[2]); })",
               {.global = 1}, tabulate(48, std::identity()));
  });
  std::string expected;
  for (int i = 0; i < 48; ++i) expected += std::to_string(i) + (i % 16 != 15 ? ',' : "||\n"[i / 16]);
  BOOST_TEST(text == expected);
}

BOOST_AUTO_TEST_CASE(constant_memory_holds_structs_and_pointers) {
  const auto result = run_opencl(R"(
    typedef struct { int parts[40]; } Row;
    constant Row rows[2] = {{{1, 2}}, {{3, 4}}};
    constant int* constant choices[] = {rows[0].parts, rows[1].parts + 1};
    kernel void k(global int* data) {
      const int i = get_global_id(0);
      Row copy = rows[data[i]];
      copy.parts[i + 2] = 100;
      data[i] = copy.parts[2 * i + 1] + 10 * *choices[data[i]];
    })",
                                 {.global = 2}, std::vector{1, 0});
  BOOST_TEST(result == (std::vector{44, 110}), per_element());
}

BOOST_AUTO_TEST_CASE(atomics_of_64_bits_work_in_both_spaces) {
  const auto result = run_opencl(R"(
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
    kernel void k(global long* out) {
      local long sum;
      const long own = (long)get_global_id(0) << 33;
      if (get_local_id(0) == 0) sum = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      atom_add(&sum, own);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0) atom_add(out, sum);
      atom_min(out + 1, -own);
      atom_or(out + 2, own);
      atom_dec(out + 3);
      atom_cmpxchg(out + 4, 0, 1L << 50);
    })",
                                 {.global = 64, .local = 16}, std::vector<std::int64_t>(5));
  BOOST_TEST(result == (std::vector<std::int64_t>{2016L << 33, -(63L << 33), 63L << 33, -64, 1L << 50}), per_element());
}

BOOST_AUTO_TEST_CASE(strided_copies_transpose) {
  const auto result = run_opencl(R"(
    kernel void k(global int* data) {
      local int column[5];
      event_t copy = async_work_group_strided_copy(column, data + get_group_id(0), 5, 2, 0);
      wait_group_events(1, &copy);
      copy = async_work_group_copy(data + 10 + 5 * get_group_id(0), column, 5, 0);
      wait_group_events(1, &copy);
    })",
                                 {.global = 6, .local = 3}, tabulate(20, std::identity()));
  BOOST_TEST(std::span(result).last(10) == (std::vector{0, 2, 4, 6, 8, 1, 3, 5, 7, 9}), per_element());
}

BOOST_AUTO_TEST_CASE(halves_round_in_each_mode) {
  const auto result = run_opencl(R"(
    kernel void k(global float* data) {
      ushort bits[4];
      const float x = data[4 * get_global_id(0)];
      vstore_half_rte(x, 0, (half*)bits);
      vstore_half_rtz(x, 1, (half*)bits);
      vstore_half_rtn(x, 2, (half*)bits);
      vstore_half_rtp(x, 3, (half*)bits);
      vstore4(vload_half4(0, (half*)bits), get_global_id(0), data);
    })",
                                 {.global = 2}, std::vector<float>{-2051, 0, 0, 0, 0x1p-25F, 0, 0, 0});
  BOOST_TEST(result == (std::vector<float>{-2052, -2050, -2052, -2050, 0, 0, 0, 0x1p-24F}), per_element());
}

BOOST_AUTO_TEST_CASE(a_kernel_calls_another) {
  const auto result = run_opencl(R"(
    kernel void scale(global int* data, constant int* by, local int* scratch) {
      scratch[get_local_id(0)] = data[get_global_id(0)] * by[1];
      barrier(CLK_LOCAL_MEM_FENCE);
      data[get_global_id(0)] = scratch[1 - get_local_id(0)];
    }
    constant int factors[] = {2, 3};
    kernel void k(global int* data) {
      local int scratch[2];
      scale(data, factors, scratch);
    })",
                                 {.global = 2, .local = 2}, std::vector{1, 2});
  BOOST_TEST(result == (std::vector{6, 3}), per_element());
}

BOOST_AUTO_TEST_CASE(goto_and_switch_keep_values_across_barriers) {
  const auto result = run_opencl(R"(
    kernel void k(global int* data) {
      local int ring[4];
      int own[3] = {data[get_local_id(0)], 0, 0}, round = 0;
    again:
      ring[get_local_id(0)] = own[round];
      barrier(CLK_LOCAL_MEM_FENCE);
      own[++round] = ring[(get_local_id(0) + 1) % 4];
      barrier(CLK_LOCAL_MEM_FENCE);
      switch (round) {
        case 1: goto again;
        default: data[get_local_id(0)] = own[0] * 100 + own[1] * 10 + own[2];
      }
    })",
                                 {.global = 4, .local = 4}, std::vector{1, 2, 3, 4});
  BOOST_TEST(result == (std::vector{123, 234, 341, 412}), per_element());
}

BOOST_AUTO_TEST_CASE(helpers_may_be_inline_or_share_a_name_with_the_c_library) {
  const auto result = run_opencl(R"(
    inline int twice(int x) { return 2 * x; }
    int rand(int seed) { return seed + 1; }
    kernel void k(global int* data) { *data = rand(twice(*data)); })",
                                 {.global = 1}, std::vector{20});
  BOOST_TEST(result.front() == 41);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
