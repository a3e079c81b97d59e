#include "fixture.hpp"

namespace {

using Triple = std::array<std::size_t, 3>;

cl_mem part_of(cl_mem buffer, std::size_t origin, std::size_t size, cl_mem_flags flags = 0, cl_int* code = nullptr) {
  const cl_buffer_region region{origin, size};
  return clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, code);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(buffers, OnIcd)

BOOST_AUTO_TEST_CASE(each_misuse_of_making_one_has_its_code) {
  cl_int word = 0;
  BOOST_TEST(code_of(clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr) == CL_INVALID_VALUE);
  BOOST_TEST(code_of(clCreateBuffer, context, 0, 0, nullptr) == CL_INVALID_BUFFER_SIZE);
  BOOST_TEST(code_of(clCreateBuffer, context, 0, SIZE_MAX, nullptr) == CL_INVALID_BUFFER_SIZE);
  BOOST_TEST(code_of(clCreateBuffer, context, 0, 4, &word) == CL_INVALID_HOST_PTR);
  cl_mem whole = buffer_of(counting(256), CL_MEM_READ_ONLY);
  BOOST_TEST(code_of(part_of, whole, 4, 4, 0) == CL_MISALIGNED_SUB_BUFFER_OFFSET);
  BOOST_TEST(code_of(part_of, whole, 512, 513, 0) == CL_INVALID_VALUE);
  BOOST_TEST(code_of(part_of, whole, 0, 4, CL_MEM_READ_WRITE) == CL_INVALID_VALUE);
  BOOST_TEST(code_of(part_of, part_of(whole, 0, 8), 0, 4, 0) == CL_INVALID_MEM_OBJECT);
}

BOOST_AUTO_TEST_CASE(each_misuse_of_a_transfer_has_its_code) {
  cl_mem buffer = buffer_of(counting(128), CL_MEM_HOST_READ_ONLY);
  cl_int word = 0;
  BOOST_TEST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 509, 4, &word, 0, nullptr, nullptr) == CL_INVALID_VALUE);
  BOOST_TEST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 4, &word, 0, nullptr, nullptr) == CL_INVALID_VALUE);
  BOOST_TEST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &word, 1, nullptr, nullptr) ==
             CL_INVALID_EVENT_WAIT_LIST);
  BOOST_TEST(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &word, 0, nullptr, nullptr) == CL_INVALID_OPERATION);
  BOOST_TEST(clEnqueueFillBuffer(queue, buffer, &word, 3, 0, 12, 0, nullptr, nullptr) == CL_INVALID_VALUE);
  BOOST_TEST(clEnqueueCopyBuffer(queue, buffer, part_of(buffer, 256, 16), 252, 0, 8, 0, nullptr, nullptr) ==
             CL_MEM_COPY_OVERLAP);
  BOOST_TEST(clEnqueueUnmapMemObject(queue, buffer, &word, 0, nullptr, nullptr) == CL_INVALID_VALUE);
}

BOOST_AUTO_TEST_CASE(a_sub_buffer_is_a_window_that_keeps_its_buffer_alive) {
  cl_mem whole = buffer_of(counting(128));
  cl_mem part = part_of(whole, 256, 8);
  launch(queue, kernel_of(doubling, part), 2);
  Ints expected = counting(128);
  expected[64] = 128;
  expected[65] = 130;
  BOOST_TEST(contents(whole) == expected);
  OK(clReleaseMemObject(whole));
  BOOST_TEST(contents(part) == (Ints{128, 130}));
}

BOOST_AUTO_TEST_CASE(rectangles_are_read_written_and_copied) {
  cl_mem grid = buffer_of(counting(16));
  const Triple zero{};
  const Triple right{8, 0, 0};
  const Triple middle{4, 1, 0};
  const Triple square{8, 2, 1};
  const Triple half{8, 4, 1};
  Ints four(4);
  OK(clEnqueueReadBufferRect(queue, grid, CL_TRUE, middle.data(), zero.data(), square.data(), 16, 0, 0, 0, four.data(),
                             0, nullptr, nullptr));
  BOOST_TEST(four == (Ints{5, 6, 9, 10}));
  OK(clEnqueueWriteBufferRect(queue, grid, CL_FALSE, zero.data(), zero.data(), square.data(), 16, 0, 0, 0, four.data(),
                              0, nullptr, nullptr));
  const auto copy_half = [&](const Triple& to) {
    return clEnqueueCopyBufferRect(queue, grid, grid, zero.data(), to.data(), half.data(), 16, 0, 16, 0, 0, nullptr,
                                   nullptr);
  };
  OK(copy_half(right));
  BOOST_TEST(contents(grid) == (Ints{5, 6, 5, 6, 9, 10, 9, 10, 8, 9, 8, 9, 12, 13, 12, 13}));
  BOOST_TEST(copy_half({4, 0, 0}) == CL_MEM_COPY_OVERLAP);
  BOOST_TEST(copy_half({12, 0, 0}) == CL_INVALID_VALUE);
  BOOST_TEST(copy_half({0, SIZE_MAX / 8, 0}) == CL_INVALID_VALUE);
}

BOOST_AUTO_TEST_CASE(a_fill_takes_its_pattern_at_once) {
  cl_mem buffer = buffer_of(counting(8));
  Ints pattern{-1, -2};
  OK(clEnqueueFillBuffer(queue, buffer, pattern.data(), 8, 8, 16, 0, nullptr, nullptr));
  pattern[0] = 0;
  BOOST_TEST(contents(buffer) == (Ints{0, 1, -1, -2, -1, -2, 6, 7}));
}

BOOST_AUTO_TEST_CASE(a_mapping_shows_the_buffer_and_writes_back) {
  Ints own = counting(4);
  for (cl_mem buffer : {buffer_of(own), clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, own.data(), nullptr)}) {
    launch(queue, kernel_of(doubling, buffer), 4);
    auto* cells = static_cast<cl_int*>(
        clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 4, 8, 0, nullptr, nullptr, nullptr));
    OK(clFinish(queue));
    BOOST_TEST((cells == &own[1]) == (info<void*>(clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR) != nullptr));
    BOOST_TEST(info<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT) == 1U);
    cells[1] += cells[0];
    OK(clEnqueueUnmapMemObject(queue, buffer, cells, 0, nullptr, nullptr));
    BOOST_TEST(contents(buffer) == (Ints{0, 2, 6, 6}));
  }
}

BOOST_AUTO_TEST_CASE(a_second_mapping_leaves_the_first_readable) {
  cl_mem buffer = buffer_of({3, 4});
  auto* first =
      static_cast<cl_int*>(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 8, 0, nullptr, nullptr, nullptr));
  clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, 8, 0, nullptr, nullptr, nullptr);
  BOOST_TEST(first[1] == 4);
  OK(clFinish(queue));
}

BOOST_AUTO_TEST_SUITE_END()
