// More than 2^32 elements, on a GPU with the memory for them. The device checks the results, by other algorithms.
#include "algorithms/samples.hpp"

namespace simgpu::test {
namespace {

constexpr std::size_t huge_count = (std::size_t{1} << 32) + 100'003;

boost::test_tools::assertion_result has_room(boost::unit_test::test_unit_id /*test*/) {
  const DeviceProperties& device = shared_device().properties();
  boost::test_tools::assertion_result result(shared_device().backend() != Backend::sim &&
                                             device.max_allocation_bytes > 4 * huge_count &&
                                             device.global_memory_bytes > 17 * huge_count);
  result.message() << "it needs a GPU with 73 GB";
  return result;
}

struct Huge : Algorithms {
  ~Huge() { release_scratch(device); }

  std::uint64_t count_where(const Buffer<unsigned>& values, const Expression& condition) {
    return transform_reduce<std::uint64_t>(values, condition);
  }

  Buffer<unsigned> a = Buffer<unsigned>::uninitialized(device, huge_count);
  Buffer<unsigned> b = Buffer<unsigned>::uninitialized(device, huge_count);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(huge, Huge, *boost::unit_test::precondition(has_room))

BOOST_AUTO_TEST_CASE(counts_and_indices_have_64_bits) {
  a.fill(3);
  BOOST_TEST(transform_reduce<std::uint64_t>(a, "x") == 3 * huge_count);
  exclusive_scan(a, b);
  BOOST_TEST(count_where(b, "x == (uint)(3 * i)") == huge_count);
  a.view(huge_count - 5, 1).fill(4);
  BOOST_TEST(argmax(a) == huge_count - 5);
  Buffer<std::uint64_t> counts(device, 5, 0);
  histogram(a, counts);
  BOOST_TEST(close(counts, std::vector<std::uint64_t>{0, 0, 0, huge_count - 1, 1}));
  CHECK_FAILS(histogram(a, b.view(0, 5)), invalid_argument, "64-bit counts");

  iota(a, 1);
  BOOST_TEST(copy_if(a, b, "i >= 7") == huge_count - 7);
  BOOST_TEST(transform_reduce<std::uint64_t>(b.view(0, huge_count - 7), "x == (uint)(i + 8)") == huge_count - 7);
  Var<unsigned> last(device, 0);
  gather(a, Var<std::uint64_t>(device, huge_count - 1), last);
  BOOST_TEST(last.load() == 100'003U);
}

BOOST_AUTO_TEST_CASE(sorting_moves_keys_past_the_32_bit_mark) {
  // An odd factor permutes the first 2^32 numbers, and the rest are the greatest.
  iota(b);
  transform(b, a, "i >> 32 != 0 ? ~0U : x * 2654435761U");
  sort_by_key(a, b);
  BOOST_TEST(count_where(a, "x == min(i, 0xffffffffL)") == huge_count);
  BOOST_TEST(count_where(b, "i >> 32 != 0 ? x == (uint)i : x * 2654435761U == i") == huge_count);
  a.view(0, huge_count - 1).fill(0);
  Var<std::uint64_t> place(device, 0);
  lower_bound(a, Var<unsigned>(device, 1), place);
  BOOST_TEST(place.load() == huge_count - 1);
}

BOOST_AUTO_TEST_CASE(a_matrix_may_have_as_many_cells) {
  a = b = {};
  constexpr std::size_t side = 65'600;
  Buffer2D<int> ones(device, {side, side}, 1);
  Buffer2D<int> turned(device, {side, side});
  ones.view({side - 1, 5}, {1, 1}).fill(8);
  transpose(ones, turned);
  auto sums = Buffer<int>::uninitialized(device, side);
  gemv(turned, Buffer<int>(device, side, 1), sums);
  BOOST_TEST(argmax(sums) == 5U);
  Buffer2D<int> column(device, {side, 1});
  gemm(ones, Buffer2D<int>(device, {side, 1}, 1), column);
  BOOST_TEST(column.to_vector().back() == static_cast<int>(side + 7));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
