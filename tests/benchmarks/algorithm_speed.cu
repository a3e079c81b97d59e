// simgpu's algorithms on the CUDA backend, in turns with CUB, cuBLAS and a plain copy. Each result is checked against
// the peer's. A word picks the rows whose names begin with it.
#include <cublas_v2.h>
#include <cub/cub.cuh>
#include <simgpu/algorithms.hpp>
#include <simgpu/cuda.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <simgpu/parallel_for.hpp>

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

__global__ void saxpy(int size, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) y[i] = a * x[i] + 1;
}

__global__ void smooth(int side, const float* in, std::size_t in_pitch, float* out, std::size_t out_pitch) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= side || column >= side) return;
  const float* middle = in + (row + 1) * in_pitch + column + 1;
  out[row * out_pitch + column] = middle[-1] + middle[1] + middle[-in_pitch] + middle[in_pitch];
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
    std::printf("%-16s peer %7.3f ms, simgpu %7.3f ms: %.3f (target %.2f)%s\n", name, theirs * 1e3, own * 1e3,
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
  Buffer<char> scratch = array<char>(std::size_t{9} * count), spare = array<char>(count);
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
      "float scan", 0.92, b.with_cub([&](void* p, std::size_t& n) {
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
      "sort", 0.95, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceRadixSort::SortKeys(p, n, in, out, count, 0, 32, b.stream);
      }),
      [&] { simgpu::sort(b.ours); }, [&] { return b.same(b.ours, b.theirs); }, restore);
  auto keys = b.array<unsigned>();
  const auto sort_pairs = [&](const char* name, const char* key) {
    simgpu::transform(b.bits, keys, key);
    b.race(
        name, 0.95, b.with_cub([&](void* p, std::size_t& n) {
          return cub::DeviceRadixSort::SortPairs(p, n, keys.data().get(), out, b.reals.data().get(),
                                                 b.their_reals.data().get(), count, 0, 32, b.stream);
        }),
        [&] { simgpu::sort_by_key(b.ours, b.our_reals); },
        [&] { return b.same(b.ours, b.theirs) && b.same(b.our_reals, b.their_reals); },
        [&] {
          b.ours.copy_from(b.queue, keys);
          b.our_reals.copy_from(b.queue, b.reals);
        });
  };
  sort_pairs("sort_by_key", "x");
  sort_pairs("sort small keys", "x >> 22");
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

/// Runs and segments have this mean length.
void segments_against_cub(Bench& b, unsigned length) {
  constexpr int size = 1 << 26;
  const auto name = [&](const char* start) { return start + (' ' + std::to_string(length)); };
  auto keys = b.array<int>(size);
  auto offsets = b.array<int>(size);
  auto values = b.array<float>(size);
  simgpu::fill_uniform(keys);
  simgpu::transform(keys, values, "x >> 8 & 3");
  simgpu::transform(keys, keys, {"(uint)x % length == 0", {{"length", length}}});
  simgpu::inclusive_scan(keys, keys);
  const int* in_keys = keys.data();
  const float* in = values.data();
  float* out = b.their_reals.data();
  auto our_keys = b.array<int>(size);
  auto their_keys = b.array<int>(size);
  Var<std::uint64_t> runs(b.device, 0);
  Var<int> their_runs(b.device, 0);
  const auto agree = [&](const auto& ours, const auto& theirs) {
    return runs.load() == their_runs.load() && b.same(ours.view(0, runs.load()), theirs.view(0, runs.load()));
  };
  b.race(
      name("unique").c_str(), 0.8, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceSelect::Unique(p, n, in_keys, their_keys.data().get(), their_runs.data().get(), size,
                                         b.stream);
      }),
      [&] { simgpu::unique(keys, our_keys, runs); }, [&] { return agree(our_keys, their_keys); });
  b.race(
      name("by key").c_str(), 0.8, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceReduce::ReduceByKey(p, n, in_keys, their_keys.data().get(), in, out, their_runs.data().get(),
                                              ::cuda::std::plus<>(), size, b.stream);
      }),
      [&] { simgpu::reduce_by_key(keys, values, our_keys, b.our_reals, runs); },
      [&] { return agree(our_keys, their_keys) && agree(b.our_reals, b.their_reals); });

  const int segments = static_cast<int>(simgpu::unique(keys, our_keys)) - 1;
  simgpu::lower_bound(keys, our_keys.view(0, segments + 1), offsets.view(0, segments + 1));
  const int* starts = offsets.data();
  b.race(
      name("segments").c_str(), 0.8, b.with_cub([&](void* p, std::size_t& n) {
        return cub::DeviceSegmentedReduce::Sum(p, n, in, out, segments, starts, starts + 1, b.stream);
      }),
      [&] { simgpu::segmented_reduce(values, offsets.view(0, segments + 1), b.our_reals.view(0, segments)); },
      [&] { return b.same(b.our_reals.view(0, segments), b.their_reals.view(0, segments)); });
}

void scale_with_a_lambda(Bench& b) {
  simgpu::parallel_for(b.queue, count, [x = b.reals.cviewer(), y = b.our_reals.viewer(), a = 2.F] __device__(int i) {
    y(i) = a * x(i) + 1;
  });
}

void smooth_with_a_lambda(Bench& b, const simgpu::Buffer2D<float>& in, simgpu::View2D<float> out) {
  simgpu::parallel_for(b.queue, out.extent(), [in = in.cviewer(), out = out.viewer()] __device__(int row, int column) {
    out(row, column) = in(row + 1, column) + in(row + 1, column + 2) + in(row, column + 1) + in(row + 2, column + 1);
  });
}

void against_kernels_by_hand(Bench& b) {
  b.race(
      "lambda", 0.97, [&] { saxpy<<<count / 256, 256, 0, b.stream>>>(count, 2, b.reals.data(), b.their_reals.data()); },
      [&] { scale_with_a_lambda(b); }, [&] { return b.same(b.our_reals, b.their_reals); });
  constexpr int side = 1 << 13;
  simgpu::Buffer2D<float> in(b.device, {side, side});
  simgpu::Buffer2D<float> ours(b.device, {side, side}, 0.F);
  simgpu::Buffer2D<float> theirs = ours;
  simgpu::fill_uniform(in);
  b.race(
      "lambda 2-D", 0.97,
      [&] {
        smooth<<<dim3(side / 32, side / 8), dim3(32, 8), 0, b.stream>>>(side - 2, in.data(), side,
                                                                        theirs.data() + side + 1, side);
      },
      [&] { smooth_with_a_lambda(b, in, ours.view({1, 1}, {side - 2, side - 2})); },
      [&] { return b.same(ours, theirs); });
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
      "gemm", 0.97, peer, [&] { simgpu::gemm(left, right, out); },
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
  against_kernels_by_hand(bench);
  for (const unsigned length : {1, 8, 128, 2048, 32768}) segments_against_cub(bench, length);
  against_a_copy(bench);
  against_cublas(bench);
  against_cub(bench);
  return bench.met ? 0 : 1;
} catch (const simgpu::Error& error) {
  constexpr int skipped = 77;  // as Meson counts it
  std::puts(error.what());
  return error.code() == simgpu::Errc::unavailable ? skipped : 1;
}
