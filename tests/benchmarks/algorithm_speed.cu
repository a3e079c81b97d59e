// simgpu's algorithms on the CUDA backend, in turns with CUB, cuBLAS and a plain copy. Each result is checked against
// the peer's. A word picks the rows whose names begin with it.
#include <cublas_v2.h>
#include <cub/cub.cuh>
#include <simgpu/algorithms.hpp>
#include <simgpu/cuda.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>

namespace {

using simgpu::Buffer;
using simgpu::Var;
using Work = std::function<void()>;

constexpr int count = 1 << 28;

__global__ void randomize(unsigned* bits, float* reals) {
  const unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long state = (i + 1) * 0x9e3779b97f4a7c15;
  for (int round = 0; round < 2; ++round) state = (state ^ state >> 31) * 0xd6e8feb86659fd93;
  bits[i] = state >> 32;
  reals[i] = (state >> 40) / 8388608.F - 1;
}

struct IsOdd {
  __device__ bool operator()(unsigned x) const { return (x & 1) != 0; }
};

struct Bench {
  /// The median of each, by the GPU's clock. `before` is not timed.
  void race(
      const char* name, double target, const Work& peer, const Work& ours, const std::function<bool()>& is_right,
      const Work& before = [] {}) {
    if (!std::string_view(name).starts_with(chosen)) return;
    constexpr int rounds = 15;
    std::array<std::vector<double>, 2> times;
    for (int round = 0; round < 2 * rounds; ++round) {
      before();
      spare.fill(queue, 0);  // keeps the GPU busy while the host queues the work
      const simgpu::Event start = queue.record();
      (round % 2 == 0 ? peer : ours)();
      times.at(round % 2).push_back(queue.record().seconds_since(start));
    }
    for (auto& each : times) std::sort(each.begin(), each.end());
    const double theirs = times[0][rounds / 2];
    const double own = times[1][rounds / 2];
    const bool right = is_right();
    std::printf("%-12s peer %7.3f ms, simgpu %7.3f ms: %.3f (target %.2f)%s\n", name, theirs * 1e3, own * 1e3,
                theirs / own, target, right ? "" : " WRONG");
    met &= right && theirs >= target * own;
  }

  /// `call` takes CUB's scratch memory and its size.
  template <class Call>
  Work with_cub(Call call) {
    return [this, call] {
      std::size_t bytes = scratch.size();
      if (call(scratch.data().get(), bytes) != cudaSuccess) throw std::runtime_error("CUB failed");
    };
  }

  template <class Cells>
  static bool same(const Cells& a, const Cells& b) {
    return simgpu::transform_reduce<unsigned>(a, b, "x != y") == 0;
  }

  template <class T>
  Buffer<T> array(std::size_t size = count) const {
    return Buffer<T>(device, size, T{});
  }

  std::string chosen;
  simgpu::Device device = simgpu::Device::open("cuda");
  simgpu::Queue queue = device.default_queue();
  cudaStream_t stream = simgpu::cuda::native(queue);
  Buffer<char> scratch = array<char>(std::size_t{5} * count), spare = array<char>(count);
  Buffer<unsigned> bits = array<unsigned>(), ours = array<unsigned>(), theirs = array<unsigned>();
  Buffer<float> reals = array<float>(), our_reals = array<float>(), their_reals = array<float>();
  bool met = true;
};

void against_cub(Bench& b) {
  const unsigned* in = b.bits.data();
  unsigned* out = b.theirs.data();
  const auto first = [](const auto& cells) { return cells.view(0, 1).to_vector().front(); };
  Var<unsigned> sum(b.device, 0);
  b.race(
      "reduce", 0.97,
      b.with_cub([&](void* p, std::size_t& n) { return cub::DeviceReduce::Sum(p, n, in, out, count, b.stream); }),
      [&] { simgpu::reduce(b.bits, sum); }, [&] { return sum.load() == first(b.theirs); });
  b.race(
      "scan", 0.85, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceScan::InclusiveSum(p, n, in, out, count, b.stream);
      }),
      [&] { simgpu::inclusive_scan(b.bits, b.ours); }, [&] { return b.same(b.ours, b.theirs); });
  b.race(
      "float scan", 0.75, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceScan::InclusiveSum(p, n, b.reals.data().get(), b.their_reals.data().get(), count, b.stream);
      }),
      [&] { simgpu::inclusive_scan(b.reals, b.our_reals); },
      [&] {
        return simgpu::transform_reduce(b.our_reals, b.their_reals, "fabs(x - y)", simgpu::op::max) < 0.5F;
      });  // sums reach 10,000
  Var<std::uint64_t> kept(b.device, 0);
  Var<std::uint64_t> their_kept(b.device, 0);
  b.race(
      "copy_if", 0.85, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceSelect::If(p, n, in, out, their_kept.data().get(), count, IsOdd(), b.stream);
      }),
      [&] { simgpu::copy_if(b.bits, b.ours, "x & 1", kept); },
      [&] {
        return kept.load() == their_kept.load() && b.same(b.ours.view(0, kept.load()), b.theirs.view(0, kept.load()));
      });
  const auto restore = [&] { b.ours.copy_from(b.queue, b.bits); };
  b.race(
      "sort", 0.6, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceRadixSort::SortKeys(p, n, in, out, count, 0, 32, b.stream);
      }),
      [&] { simgpu::sort(b.ours); }, [&] { return b.same(b.ours, b.theirs); }, restore);
  constexpr int bins = 256;
  b.race(
      "histogram", 0.85, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceHistogram::HistogramEven(p, n, b.reals.data().get(), out, bins + 1, -1.F, 1.F, count,
                                                   b.stream);
      }),
      [&] { simgpu::histogram(b.reals, b.ours.view(0, bins), -1, 1); },
      [&] { return b.same(b.ours.view(0, bins), b.theirs.view(0, bins)); });
  simgpu::transform(b.bits, b.bits, "x >> 12");
  b.race(
      "histogram i", 0.85, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceHistogram::HistogramEven(p, n, in, out, bins + 1, 0U, 1U << 20, count, b.stream);
      }),
      [&] { simgpu::histogram(b.bits, b.ours.view(0, bins), 0, 1 << 20); },
      [&] { return b.same(b.ours.view(0, bins), b.theirs.view(0, bins)); });
}

void against_a_copy(Bench& b) {
  const Work copy = [&] {
    cudaMemcpyAsync(b.theirs.data(), b.bits.data(), b.bits.size_bytes(), cudaMemcpyDeviceToDevice, b.stream);
  };
  b.race(
      "transform", 0.9, copy, [&] { simgpu::transform(b.bits, b.ours, "2 * x + 1"); },
      [&] { return simgpu::transform_reduce(b.theirs, b.ours, "2 * x + 1 != y") == 0; });
  constexpr int side = 1 << 14;
  const std::vector<unsigned> values =
      std::string_view("transpose").starts_with(b.chosen) ? b.bits.to_vector() : std::vector<unsigned>();
  if (values.empty()) return;
  const simgpu::Buffer2D<unsigned> in(b.device, {side, side}, values);
  simgpu::Buffer2D<unsigned> out(b.device, {side, side});
  b.race(
      "transpose", 0.9, copy, [&] { simgpu::transpose(in, out); },
      [&] {
        const std::vector<unsigned> turned = out.to_vector();
        for (std::size_t i = 0; i < turned.size(); i += 97) {
          if (turned[i] != values[i % side * side + i / side]) return false;
        }
        return true;
      });
}

void against_cublas(Bench& b) {
  constexpr int side = 4096;
  const simgpu::Buffer2D<float> left(b.device, {side, side}, b.reals.view(0, side * side).to_vector());
  const simgpu::Buffer2D<float> right(b.device, {side, side}, b.reals.view(side * side, side * side).to_vector());
  simgpu::Buffer2D<float> out(b.device, {side, side});
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);  // its default math has no TF32
  cublasSetStream(handle, b.stream);
  const float one = 1;
  const float zero = 0;
  const Work peer = [&] {
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, right.data(), side, left.data(), side, &zero,
                b.their_reals.data(), side);
  };
  b.race(
      "gemm", 0.75, peer, [&] { simgpu::gemm(left, right, out); },
      [&] {
        return simgpu::transform_reduce(Buffer<float>(b.device, out.to_vector()), b.their_reals.view(0, side * side),
                                        "fabs(x - y)", simgpu::op::max) < 1e-3F;
      });
  cublasDestroy(handle);
}

}  // namespace

int main(int words, char** word) try {
  Bench bench{words > 1 ? word[1] : ""};
  if (words == 1) std::printf("On %s\n", bench.device.properties().name.c_str());
  randomize<<<count / 256, 256, 0, bench.stream>>>(bench.bits.data(), bench.reals.data());
  against_a_copy(bench);
  against_cublas(bench);
  against_cub(bench);
  return bench.met ? 0 : 1;
} catch (const simgpu::Error& error) {
  constexpr int skipped = 77;  // as Meson counts it
  std::puts(error.what());
  return error.code() == simgpu::Errc::unavailable ? skipped : 1;
}
