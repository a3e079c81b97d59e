// What the simulator knows of views, viewers and cells that a resize has added.
#include <simgpu/boost_test.hpp>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

struct Viewing : SimFixture {
  [[nodiscard]] Kernel opencl(const std::string& text) const {
    return Program::opencl(device, "#include <simgpu/kernel.h>\n" + text).kernel("k");
  }

  /// The one finding of a launch of one work-item.
  template <class... Args>
  Finding finding_of(const Kernel& kernel, const Args&... arguments) {
    const auto findings = findings_of(device, [&] { kernel.launch({.global = 1}, arguments...); });
    BOOST_REQUIRE_EQUAL(findings.size(), 1U);
    return findings.front();
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(simulated_views, Viewing)

BOOST_AUTO_TEST_CASE(an_index_outside_a_viewer_is_named_and_its_write_dropped) {
  const Kernel in_opencl =
      opencl("kernel void k(SIMGPU_DENSE2D(int, m), int row, int column) { SIMGPU_AT(m, row, column) += 1; }");
  const Kernel in_cuda = Program::cuda(device,
                                       "#include <simgpu/kernel.h>\n__global__ void k(simgpu::Dense2D<int> m, int row, "
                                       "int column) { m(row, column) += 1; }")
                             .kernel("k");
  Buffer2D<int> cells(device, {4, 4}, 0, {.label = "grid"});
  for (const Kernel& kernel : {in_opencl, in_cuda}) {
    const Finding in_padding = finding_of(kernel, cells.viewer(), 1, 4);
    BOOST_TEST(in_padding.kind == Finding::Kind::out_of_bounds);
    BOOST_TEST(in_padding.where.line == 2U);
    BOOST_TEST(in_padding.where.file.starts_with("program."));
    BOOST_TEST(in_padding.message.starts_with("row 1, column 4 is outside a view of 4x4 cells of \"grid\" (buffer 1"),
               in_padding.message);
    BOOST_TEST(in_padding.message.ends_with("parameter `m`)"), in_padding.message);
    BOOST_TEST(finding_of(kernel, cells.view({1, 1}, {2, 2}).viewer(), 0, -1)
                   .message.starts_with("row 0, column -1 is outside a view of 2x2"));
    BOOST_TEST(finding_of(kernel, cells.view({1, 1}, {2, 2}).viewer(), 2, 0).message.starts_with("row 2, column 0"));
    BOOST_TEST(finding_of(kernel, View2D<int>().viewer(), 0, 0).message ==
               "row 0, column 0 is outside a view of 0x0 cells");
  }
  BOOST_TEST(cells.to_vector() == std::vector(16, 0), per_element());
}

BOOST_AUTO_TEST_CASE(other_ranks_name_their_axes) {
  const Kernel kernel = opencl(
      "kernel void k(SIMGPU_DENSE1D(int, a), SIMGPU_DENSE3D(int, b), int i, int z) { SIMGPU_AT1D(a, i) = "
      "SIMGPU_AT3D(b, z, 0, 1); }");
  Buffer<int> line(device, 2, 0);
  Buffer3D<int> block(device, {1, 2, 3}, 0);
  BOOST_TEST(finding_of(kernel, line.viewer(), block.viewer(), 2, 0)
                 .message.starts_with("index 2 is outside a view of 2 cells"));
  BOOST_TEST(finding_of(kernel, line.viewer(), block.viewer(), 0, 1)
                 .message.starts_with("slice 1, row 0, column 1 is outside a view of 1x2x3"));
}

BOOST_AUTO_TEST_CASE(a_pointer_is_kept_to_its_view_and_to_the_buffer_s_size) {
  const Kernel kernel = opencl("kernel void k(global int* other, global int* p, int i) { p[i] = 1; }");
  Buffer<int> data(device, 8, 0);
  BOOST_TEST(
      finding_of(kernel, data, data.view(3, 2), 2).message ==
      "write of 4 bytes at index 2 of a view of 2 ints that begins at index 3 of buffer 1 (8 ints, parameter `p`)");
  BOOST_TEST(finding_of(kernel, data, data.view(3, 2), -1).kind == Finding::Kind::out_of_bounds);
  BOOST_TEST(data.to_vector() == std::vector(8, 0), per_element());
  data.resize(4);
  BOOST_TEST(finding_of(kernel, nullptr, data, 4).message ==
             "write of 4 bytes at index 4 of buffer 1 (4 ints, parameter `p`)");
  BOOST_TEST(finding_of(kernel, nullptr, data.data(), 4).kind == Finding::Kind::out_of_bounds);
  data.resize(5, 0);
  BOOST_TEST(data.to_vector() == std::vector(5, 0), per_element());
}

BOOST_AUTO_TEST_CASE(a_pointer_inside_a_struct_is_kept_to_its_view) {
  struct Span {
    int size;
    decltype(Buffer<int>().data()) cells;
  };
  const Kernel kernel =
      Program::cuda(device,
                    "struct Span { int size; int* cells; }; __global__ void k(Span s, int i) { s.cells[i] = s.size; }")
          .kernel("k");
  Buffer<int> data(device, 8, 0);
  const Span span{2, data.view(3, 2).data()};
  BOOST_TEST(findings_of(device, [&] { kernel.launch({.global = 1}, span, 1); }).empty());
  BOOST_TEST(finding_of(kernel, span, 2).message.find("of a view of") != std::string::npos);
  BOOST_TEST(finding_of(kernel, span, -1).kind == Finding::Kind::out_of_bounds);
  BOOST_TEST(data.to_vector() == (std::vector{0, 0, 0, 0, 2, 0, 0, 0}), per_element());
}

BOOST_AUTO_TEST_CASE(a_view_s_offset_counts_for_alignment_and_for_races) {
  Buffer<float> data(device, 9, 0.F);
  BOOST_TEST(finding_of(opencl("kernel void k(global float4* p) { *p = 1; }"), data.view(1)).kind ==
             Finding::Kind::misaligned);
  const Kernel shift = opencl(
      "kernel void k(global float* to, global float* from) { to[get_global_id(0)] = from[get_global_id(0)] + 1; }");
  BOOST_TEST(findings_of(device, [&] { shift.launch({.global = 4}, data.view(5), data.view(1)); }).empty());
  SIMGPU_CHECK_FINDS(device, data_race, shift.launch({.global = 4}, data.view(4), data.view(1)));
}

BOOST_AUTO_TEST_CASE(cells_that_a_resize_adds_are_uninitialised_until_written) {
  const Kernel use = opencl(
      "kernel void k(SIMGPU_DENSE2D(int, m), int row, int column) { SIMGPU_AT(m, 0, 0) = SIMGPU_AT(m, row, column); }");
  Buffer2D<int> cells(device, {2, 2}, 1);
  const auto is_initialised = [&](int row, int column) {
    return findings_of(device, [&] { use.launch({.global = 1}, cells.viewer(), row, column); }).empty();
  };
  cells.resize({3, 3});
  BOOST_TEST((is_initialised(1, 1) && !is_initialised(1, 2) && !is_initialised(2, 0)));
  cells.view({2, 0}, {1, 2}).copy_from(cells.view({1, 1}, {1, 2}));
  BOOST_TEST((is_initialised(2, 0) && !is_initialised(2, 1)));
  cells.resize({1, 3});
  cells.resize({3, 3});
  BOOST_TEST((is_initialised(0, 1) && !is_initialised(1, 1)));
  cells.view({1, 1}, {1, 1}).map_write()(0, 0) = 1;
  BOOST_TEST((is_initialised(1, 1) && !is_initialised(1, 0)));
}

BOOST_AUTO_TEST_CASE(combined_flags_still_bind_kernels) {
  const Buffer<int> table(device, std::vector{1}, {.flags = MemoryFlags::read_only | MemoryFlags::copy_host_ptr});
  BOOST_TEST(finding_of(opencl("kernel void k(global int* p) { *p = 0; }"), table).kind == Finding::Kind::access_flags);
}

BOOST_AUTO_TEST_CASE(a_write_between_rows_or_through_a_const_view_is_found_and_dropped) {
  const Kernel kernel = opencl("kernel void k(global int* p, long i) { p[i] = p[0] + 1; }");
  Buffer3D<int> cells(device, {2, 4, 4}, 0);
  const auto inside = cells.view({0, 1, 1}, {2, 2, 2});
  const auto pitch = static_cast<long>(cells.pitch_bytes() / sizeof(int));
  for (const long outside : {2L, pitch - 1, 2 * pitch})
    BOOST_TEST(finding_of(kernel, inside, outside).message.find("outside the rows") != std::string::npos);
  BOOST_TEST(finding_of(kernel, cells, 4L).kind == Finding::Kind::out_of_bounds);
  BOOST_TEST(finding_of(kernel, cells.cview(), 1L).kind == Finding::Kind::access_flags);
  BOOST_TEST(close(cells, std::vector(32, 0)));
  kernel.launch({.global = 1}, inside, 5 * pitch + 1);
  BOOST_TEST(close(inside, std::vector{0, 0, 0, 0, 0, 0, 0, 1}));
  SIMGPU_CHECK_FINDS(device, data_race,
                     opencl("kernel void k(global int* p) { *p = get_global_id(0); }").launch({.global = 2}, inside));
}

BOOST_AUTO_TEST_CASE(another_devices_pointer_reaches_nothing) {
  const Buffer<int> own(device, 1, 0);
  Buffer<int> other(sim::open(), 1, 0);
  const Finding finding = finding_of(opencl("kernel void k(global int* p) { *p = 1; }"), other.data());
  BOOST_TEST(finding.message.find("another device") != std::string::npos, finding);
  BOOST_TEST(own.to_vector().front() == 0);
  BOOST_TEST(other.to_vector().front() == 0);
}

BOOST_AUTO_TEST_CASE(cells_that_come_back_after_clear_are_unwritten) {
  Buffer2D<float> cells(device, {2, 2}, 1.F);
  cells.clear();
  cells.resize({2, 2});
  BOOST_TEST(std::ranges::count_if(cells.to_vector(), [](float value) { return std::isnan(value); }) == 4);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
