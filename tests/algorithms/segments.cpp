// Runs of keys, segments, the assembly of a sparse matrix, and what a wrong index or offset does.
#include <simgpu/eigen.hpp>

#include "algorithms/samples.hpp"

namespace simgpu::test {

BOOST_FIXTURE_TEST_SUITE(segments, Algorithms)

BOOST_AUTO_TEST_CASE(runs_and_segments) {
  const Buffer<int> keys(device, std::vector{1, 1, 4, 7, 7, 7});
  const Buffer<float> values(device, std::vector{1.F, 2.F, 3.F, 4.F, 5.F, 6.F});
  Buffer<int> distinct(device, 6, 0);
  Buffer<float> sums(device, 6, 0.F);

  BOOST_TEST(unique(keys, distinct) == 3U);
  BOOST_TEST(reduce_by_key(keys, values, distinct, sums) == 3U);
  BOOST_TEST(close(distinct.view(0, 3), std::vector{1, 4, 7}));
  BOOST_TEST(close(sums.view(0, 3), std::vector{3.F, 3.F, 15.F}));

  const Buffer<int> starts(device, std::vector{0, 4, 4, 6});
  segmented_reduce(values, starts, sums.view(0, 3));
  BOOST_TEST(close(sums.view(0, 3), std::vector{10.F, 0.F, 11.F}));

  upper_bound(keys, keys, distinct);
  BOOST_TEST(close(distinct, std::vector{2, 2, 3, 6, 6, 6}));
}

BOOST_AUTO_TEST_CASE(fixed_size_matrices_are_summed_entry_by_entry) {
  const Eigen::Matrix3f one = Eigen::Matrix3f::Identity();
  const Buffer<std::uint64_t> places(device, std::vector<std::uint64_t>{5, 5, 8});
  const Buffer<Eigen::Matrix3f> blocks(device, 3, one);
  Buffer<std::uint64_t> distinct(device, 3, 0);
  Buffer<Eigen::Matrix3f> sums(device, 3, one);
  BOOST_TEST(reduce_by_key(places, blocks, distinct, sums) == 2U);
  BOOST_TEST(close(sums.view(0, 2), std::vector<Eigen::Matrix3f>{2 * one, one}));
  BOOST_TEST(reduce(blocks).trace() == 9.F);
}

BOOST_AUTO_TEST_CASE(a_sparse_matrix_is_assembled_on_the_device) {
  const Buffer<int> rows(device, std::vector{2, 0, 2, 0});
  const Buffer<int> columns(device, std::vector{1, 0, 1, 2});
  const Buffer<float> values(device, std::vector{1.F, 2.F, 3.F, 4.F});
  const auto matrix = SparseMatrix<float>::from_triplets({.height = 3, .width = 3}, rows, columns, values);
  BOOST_TEST(matrix.values().size() == 3U);  // repeated entries are summed

  Buffer<float> y(device, 3, -1.F);
  spmv(matrix, Buffer<float>(device, 3, 1.F), y);
  BOOST_TEST(close(y, std::vector{6.F, 0.F, 4.F}));
}

BOOST_AUTO_TEST_CASE(runs_of_any_length_agree_with_a_loop) {
  // Keeping the first value that is not 0 is associative, and not commutative.
  const Operator first{"x != 0 ? x : y", 0};
  for (const std::size_t longest : {1, 3, 300, 20'000}) {
    for_each_size<unsigned>([&](std::size_t size) {
      const std::vector<int> values = tabulate(static_cast<int>(size), [&](int) {
        return static_cast<int>(random() % 9) / 6 * static_cast<int>(random() % 99);
      });
      std::vector<int> keys;
      std::vector<int> distinct;
      std::vector<int> sums;
      std::vector<int> firsts;
      std::vector<std::int64_t> offsets{0};
      while (keys.size() < size) {
        distinct.push_back(static_cast<int>(distinct.size() % 5));
        keys.resize(std::min(size, keys.size() + 1 + random() % longest), distinct.back());
        const auto run = std::span(values).first(keys.size()).subspan(offsets.back());
        sums.push_back(std::accumulate(run.begin(), run.end(), 0));
        firsts.push_back(std::accumulate(run.begin(), run.end(), 0, [](int a, int b) { return a != 0 ? a : b; }));
        offsets.push_back(std::ssize(keys));
      }
      const Placed in_keys(device, keys);
      const Placed in(device, values);
      Buffer<int> out_keys(device, size, -1);
      Buffer<int> out(device, size, -1);
      const std::size_t runs = sums.size();
      BOOST_TEST(close(out.view(0, unique(in_keys.cells, out)), distinct));
      BOOST_TEST(reduce_by_key(in_keys.cells, in.cells, out_keys, out) == runs);
      BOOST_TEST(close(out_keys.view(0, runs), distinct));
      BOOST_TEST(close(out.view(0, runs), sums));
      BOOST_TEST(reduce_by_key(in_keys.cells, in.cells, out_keys, out, first) == runs);
      BOOST_TEST(close(out.view(0, runs), firsts));
      segmented_reduce(in.cells, Buffer<std::int64_t>(device, offsets), out.view(0, runs));
      sums.resize(size, -1);
      BOOST_TEST(close(out, sums));
    });
  }
}

BOOST_AUTO_TEST_CASE(one_long_segment_among_short_ones_is_summed) {
  std::vector<std::int64_t> offsets = tabulate(4000, [](int i) { return std::int64_t{i < 1000 ? i : i + 5000}; });
  Buffer<int> sums(device, 3999, 0);
  segmented_reduce(Buffer<int>(device, 9000, 1), Buffer<std::int64_t>(device, offsets), sums);
  BOOST_TEST(close(sums, tabulate(3999, [](int i) { return i == 999 ? 5001 : 1; })));
}

BOOST_AUTO_TEST_CASE(keys_are_equal_as_the_sort_has_them_and_may_be_vectors) {
  Buffer<float> reals(device, 5, 0.F);
  BOOST_TEST(unique(Buffer<float>(device, std::vector{0.F, -0.F, NAN, -NAN, 1.F}), reals) == 3U);
  Buffer<int3> cells(device, 3, int3{});
  Var<std::uint64_t> count(device, 0);
  unique(Buffer<int3>(device, std::vector<int3>{{1, 2, 3}, {1, 2, 3}, {1, 2, 4}}), cells, count);
  BOOST_TEST(count.load() == 2U);
}

BOOST_AUTO_TEST_CASE(a_triplet_outside_the_matrix_is_named) {
  const Buffer<int> rows(device, std::vector{0, 1, -1});
  const Buffer<float> values(device, 3, 1.F);
  CHECK_FAILS(SparseMatrix<float>::from_triplets({2, 2}, rows, rows, values), invalid_argument, "entry 2", "row -1",
              "2x2");
  const auto empty = SparseMatrix<float>::from_triplets({2, 2}, rows.view(0, 0), rows.view(0, 0), values.view(0, 0));
  BOOST_TEST(close(empty.row_starts(), std::vector<std::uint64_t>{0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_wrong_index_or_offset_names_the_call_and_leaves_other_cells_alone) {
  const Errc code = device.backend() == Backend::sim ? Errc::fault : Errc::invalid_argument;
  const auto is_told = [&](const std::string& words, int line, const std::function<void()>& call) {
    return fails(code, {words, "segments.cpp:" + std::to_string(line)}, [&] {
      call();
      device.wait();
    });
  };
  Buffer<int> cells(device, 8, 0);
  const Buffer<int> ones(device, 2, 1);
  const auto indices = [&](const std::vector<int>& values) { return Buffer<int>(device, values); };
  const auto part = cells.view(2, 2);
  BOOST_TEST(is_told("-1", __LINE__, [&] { scatter(ones, indices({1, -1}), part); }));
  BOOST_TEST(close(cells, std::vector{0, 0, 0, 1, 0, 0, 0, 0}));
  BOOST_TEST(is_told("4711", __LINE__, [&] { gather(ones, indices({4711, 0}), part); }));
  BOOST_TEST(is_told("4711", __LINE__, [&] { segmented_reduce(ones, indices({0, 1, 4711}), part); }));
  BOOST_TEST(is_told("offsets[", __LINE__, [&] { segmented_reduce(ones, indices({0, 2, 1}), part); }));
  BOOST_TEST(reduce(cells) == reduce(part));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
