// simgpu's algorithms in turns with Boost.Compute's, on the same OpenCL queue and buffers. Each result is checked
// against the peer's. The argument is the number of elements as a power of two.
#define CL_TARGET_OPENCL_VERSION 120
#include <fmt/format.h>
#include <boost/compute/algorithm.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <simgpu/algorithms.hpp>
#include <simgpu/opencl.hpp>

#include <chrono>
#include <functional>
#include <random>

namespace {

namespace compute = boost::compute;
using Cells = simgpu::Buffer<unsigned>;
using Step = std::function<void()>;

class Contest {
 public:
  explicit Contest(std::size_t count) : count_(count) {
    std::vector<unsigned> values(count);
    std::ranges::generate(values, std::mt19937(1));
    in_ = {device_, values};
    order_ = ours_ = theirs_ = our_values_ = their_values_ = in_;
    simgpu::iota(order_);
    simgpu::sort_by_key(ours_, order_);
    fmt::print("On {}, with {} elements\n", device_.properties().name, count);
  }

  bool run() {
    using compute::lambda::_1;
    const compute::buffer in(simgpu::opencl::native(in_)), order(simgpu::opencl::native(order_)),
        theirs(simgpu::opencl::native(theirs_)), values(simgpu::opencl::native(their_values_));
    const auto at = [](const compute::buffer& buffer, std::size_t index = 0) {
      return compute::make_buffer_iterator<unsigned>(buffer, index);
    };
    const auto begin = at(in), end = at(in, count_), out = at(theirs), out_end = at(theirs, count_);
    auto& q = queue_;
    race(
        "transform", [&] { compute::transform(begin, end, out, _1 * 2 + 1, q); },
        [&] { simgpu::transform(in_, ours_, "x * 2 + 1"); });
    race(
        "transform of two", [&] { compute::transform(begin, end, at(order), out, compute::plus<unsigned>(), q); },
        [&] { simgpu::transform(in_, order_, ours_, simgpu::op::plus); });
    race("iota", [&] { compute::iota(out, out_end, 0U, q); }, [&] { simgpu::iota(ours_); });
    unsigned sum = 0;
    race(
        "reduce",
        [&] {
          compute::reduce(begin, end, &sum, q);
          their_number_ = sum;
        },
        [&] { our_number_ = simgpu::reduce(in_); });
    race(
        "transform_reduce",
        [&] {
          compute::transform_reduce(begin, end, &sum, _1 * _1, compute::plus<unsigned>(), q);
          their_number_ = sum;
        },
        [&] { our_number_ = simgpu::transform_reduce(in_, "x * x"); });
    race(
        "dot", [&] { their_number_ = compute::inner_product(begin, end, at(order), 0U, q); },
        [&] { our_number_ = simgpu::dot(in_, order_); });
    race(
        "argmin", [&] { their_number_ = compute::min_element(begin, end, q).get_index(); },
        [&] { our_number_ = simgpu::argmin(in_); });
    race(
        "argmax", [&] { their_number_ = compute::max_element(begin, end, q).get_index(); },
        [&] { our_number_ = simgpu::argmax(in_); });
    race(
        "inclusive_scan", [&] { compute::inclusive_scan(begin, end, out, q); },
        [&] { simgpu::inclusive_scan(in_, ours_); });
    race(
        "exclusive_scan", [&] { compute::exclusive_scan(begin, end, out, q); },
        [&] { simgpu::exclusive_scan(in_, ours_); });
    race(
        "copy_if", [&] { their_number_ = compute::copy_if(begin, end, out, _1 % 2 == 1, q).get_index(); },
        [&] { our_number_ = simgpu::copy_if(in_, ours_, "x % 2 == 1"); });
    race(
        "gather", [&] { compute::gather(at(order), at(order, count_), begin, out, q); },
        [&] { simgpu::gather(in_, order_, ours_); });
    race(
        "scatter", [&] { compute::scatter(begin, end, at(order), out, q); },
        [&] { simgpu::scatter(in_, order_, ours_); });
    race(
        "sort_by_key", [&] { compute::stable_sort_by_key(out, out_end, at(values), q); },
        [&] { simgpu::sort_by_key(ours_, our_values_); });
    race("sort", [&] { compute::stable_sort(out, out_end, q); }, [&] { simgpu::sort(ours_); });
    in_.copy_from(ours_);
    const simgpu::Var<unsigned> wanted(device_, 1U << 31);
    simgpu::Var<std::uint64_t> place(device_, 0);
    // Boost.Compute 1.74 misses the place in a large array, so the standard library gives the answer.
    const std::vector<unsigned> sorted = in_.to_vector();
    their_number_ = static_cast<std::size_t>(std::ranges::lower_bound(sorted, 1U << 31) - sorted.begin());
    race(
        "lower_bound", [&] { compute::lower_bound(begin, end, 1U << 31, q); },
        [&] {
          simgpu::lower_bound(in_, wanted, place);
          our_number_ = place.load();
        });
    return met_;
  }

 private:
  /// The median wall time of each, from the same contents.
  void race(const char* name, const Step& peer, const Step& own) {
    constexpr std::size_t rounds = 7;
    std::array<std::vector<double>, 2> times;
    for (std::size_t round = 0; round < 2 * rounds; ++round) {
      const bool is_peer = round % 2 == 0;
      (is_peer ? theirs_ : ours_).copy_from(in_);
      (is_peer ? their_values_ : our_values_).copy_from(order_);
      const auto start = std::chrono::steady_clock::now();
      (is_peer ? peer : own)();
      queue_.finish();
      times.at(round % 2).push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    for (auto& each : times) std::ranges::sort(each);
    const double ratio = times[0][rounds / 2] / times[1][rounds / 2];
    const bool right = our_number_ == their_number_ && simgpu::transform_reduce(ours_, theirs_, "x != y") == 0 &&
                       simgpu::transform_reduce(our_values_, their_values_, "x != y") == 0;
    fmt::print("{:17} peer {:8.3f} ms, simgpu {:8.3f} ms: {:.2f}{}\n", name, times[0][rounds / 2] * 1e3,
               times[1][rounds / 2] * 1e3, ratio, right ? "" : " WRONG");
    met_ &= right && ratio >= 1;
  }

  std::size_t count_;
  simgpu::Device device_ = simgpu::Device::open("opencl:gpu");
  compute::command_queue queue_{simgpu::opencl::native(device_.default_queue())};
  Cells in_, order_, ours_, theirs_, our_values_, their_values_;
  std::size_t our_number_ = 0, their_number_ = 0;
  bool met_ = true;
};

}  // namespace

int main(int count, char** words) try {
  return Contest(std::size_t{1} << (count > 1 ? std::stoi(words[1]) : 28)).run() ? 0 : 1;
} catch (const std::exception& error) {
  constexpr int skipped = 77;  // as Meson counts it
  std::puts(error.what());
  const auto* own = dynamic_cast<const simgpu::Error*>(&error);
  return own != nullptr && own->code() == simgpu::Errc::unavailable ? skipped : 1;
}
