// Kernels that are written beside the host code. Built by `simgpu cc`, this runs on the simulator and on the CUDA backend,
// and built by nvcc on the latter.
#define BOOST_TEST_MODULE lambdas
#include <boost/test/unit_test.hpp>
#include <simgpu/algorithms.hpp>
#include <simgpu/boost_test.hpp>
#include <simgpu/cuda.hpp>
#include <simgpu/parallel_for.hpp>

#include <Eigen/Dense>

#include <numeric>
#include <sstream>
#include <string>
#include <vector>

using namespace simgpu::test;

namespace {

struct Particle {
  Eigen::Vector3f position, velocity;
};

void advance(const simgpu::Device& device, simgpu::Buffer<Particle>& particles, float dt) {
  simgpu::parallel_for(device, particles.extent(), [particles = particles.viewer(), dt] __device__(int i) {
    particles(i).position += dt * particles(i).velocity;
  });
}

void number(const simgpu::Queue& queue, simgpu::View<int, 2> cells) {
  simgpu::parallel_for(queue, cells.extent(), [cells = cells.viewer()] __device__(int row, int column) {
    cells(row, column) = 10 * row + column;
  });
}

constexpr int shifted_line = __LINE__ + 3;
void shift(const simgpu::Device& device, const simgpu::Buffer<float>& in, simgpu::Buffer<float>& out) {
  simgpu::parallel_for(device, in.size(), [in = in.cviewer(), out = out.viewer()] __device__(int i) {
    out(i) = in(i + 1);
  });
}

std::size_t keep_rising(const simgpu::Buffer<Particle>& in, simgpu::Buffer<Particle>& out) {
  return simgpu::copy_if(in, out, [] __device__(const Particle& particle) { return particle.velocity.z() > 0; });
}

double kinetic_energy(const simgpu::Buffer<Particle>& particles) {
  return simgpu::transform_reduce<double>(
      particles, [] __device__(const Particle& particle) { return particle.velocity.squaredNorm() / 2; });
}

template <class T>
__global__ void scale(T* values, T factor) {
  values[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}

void number_cells(const simgpu::Device& device, simgpu::Buffer3D<int>& cells) {
  simgpu::parallel_for(device, cells.extent(), [cells = cells.viewer()] __device__(int slice, long row, unsigned column) {
    cells(slice, row, column) = (slice * cells.height() + row) * cells.width() + column;
  });
}

void do_nothing(const simgpu::Device& device, std::size_t count) {
  simgpu::parallel_for(device, count, [] __device__(short) {});
}

void do_nothing_mutably(const simgpu::Device& device, std::size_t count) {
  simgpu::parallel_for(device, count, [] __device__(short) mutable {});
}

struct NeverThrows {
  __device__ void operator()(short) const noexcept {}
};

void solve_each(const simgpu::Device& device, const simgpu::Buffer<Eigen::Matrix3d>& matrices, simgpu::Buffer<double>& sums) {
  simgpu::parallel_for(device, matrices.size(), [in = matrices.cviewer(), sums = sums.viewer()] __device__(int i) {
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(in(i));
    atomicAdd(&sums(0), (in(i).inverse() * in(i)).trace());
    atomicAdd(&sums(1), solver.eigenvalues()[2]);
  });
}

/// `x -> a * x + b`. Composing two is associative and not commutative.
struct Affine {
  unsigned a;
  unsigned long b;
};

struct Compose {
  __host__ __device__ Affine operator()(const Affine& first, const Affine& then) const {
    return {then.a * first.a, static_cast<unsigned>(then.a * first.b + then.b)};
  }
};

simgpu::Operator greatest() {
  return {[] __device__(int a, int b) { return a < b ? b : a; }, INT_MIN};
}

void add_indices(simgpu::View<int, 2> cells, const simgpu::Buffer<short>& others) {
  simgpu::transform(cells, others, cells, [] __device__(int a, short b, long i) { return a + b + i; });
}

void count_parities(const simgpu::Buffer<int>& values, simgpu::Buffer<unsigned>& counts) {
  simgpu::histogram(values, counts, [] __device__(int value) { return value % 2; });
}

__global__ void copy_cells(simgpu::CDense1D<float> in, simgpu::Viewer<float> out) { out(threadIdx.x) = in(threadIdx.x); }

}  // namespace

BOOST_FIXTURE_TEST_CASE(a_lambda_runs_once_for_each_index, DeviceFixture) {
  simgpu::Buffer<Particle> particles(device, 1001, Particle{{1, 2, 3}, {2, 0, -2}});
  advance(device, particles, 0.5F);
  for (const Particle& particle : particles.to_vector()) BOOST_TEST(particle.position == Eigen::Vector3f(2, 2, 2));

  simgpu::Buffer<Particle> none(device, 0, Particle{});
  advance(device, none, 0.5F);
}

BOOST_FIXTURE_TEST_CASE(an_extent_of_two_axes_gives_a_row_and_a_column, DeviceFixture) {
  simgpu::Buffer2D<int> cells(device, {.height = 3, .width = 3}, -1);
  const simgpu::Queue queue = device.make_queue();
  number(queue, cells.view({1, 1}));
  queue.wait();
  BOOST_TEST(close(cells, std::vector{-1, -1, -1, -1, 0, 1, -1, 10, 11}));
}

BOOST_FIXTURE_TEST_CASE(a_lambda_stands_where_an_expression_can, DeviceFixture) {
  const std::vector<Particle> all{{{0, 0, 0}, {0, 0, -2}}, {{7, 0, 0}, {0, 3, 1}}, {{0, 0, 0}, {2, 0, 0}}};
  const simgpu::Buffer<Particle> particles(device, all);
  auto rising = simgpu::Buffer<Particle>::uninitialized(device, all.size());
  BOOST_TEST(keep_rising(particles, rising) == 1U);
  BOOST_TEST(rising.view(0, 1).to_vector()[0].position.x() == 7.F);
  BOOST_TEST(kinetic_energy(particles) == 9.0);
}

BOOST_FIXTURE_TEST_CASE(a_global_function_is_a_kernel_like_any_other, DeviceFixture) {
  simgpu::Buffer<float> values(device, 64, 2.F);
  const simgpu::Kernel kernel = simgpu::Kernel::from_function(device, scale<float>);
  kernel.launch(simgpu::grid(2, 32), values, 3.F);
  BOOST_TEST(simgpu::reduce(values) == 384.F);
  BOOST_CHECK_THROW(kernel.launch(simgpu::grid(2, 32), values, 3.0), simgpu::Error);
}

BOOST_AUTO_TEST_CASE(the_cuda_runtime_and_the_library_share_a_device) {
  const simgpu::Device device = simgpu::Device::open();
  simgpu::Buffer<float> values(device, 64, 2.F);
  const simgpu::Queue queue = device.make_queue();
  scale<<<2, 32, 0, simgpu::cuda::native(queue)>>>(simgpu::cuda::native(values), 3.F);
  BOOST_TEST(simgpu::reduce(values, simgpu::op::plus, queue) == 384.F);

  float* theirs = nullptr;
  BOOST_REQUIRE(cudaMalloc(&theirs, 8 * sizeof(float)) == cudaSuccess);
  simgpu::cuda::adopt(device, theirs, 8).fill(5.F);
  float last = 0;
  BOOST_TEST(cudaMemcpy(&last, theirs + 7, sizeof last, cudaMemcpyDeviceToHost) == cudaSuccess);
  BOOST_TEST(last == 5.F);
  BOOST_TEST(cudaFree(theirs) == cudaSuccess);
}

BOOST_AUTO_TEST_CASE(a_finding_in_a_lambda_names_its_line_and_buffer, *needs(Feature::simulator)) {
  const simgpu::Device device = simgpu::sim::open();
  const simgpu::Buffer<float> in(device, 100, 1.F, {.label = "heights"});
  simgpu::Buffer<float> out(device, 100, 0.F);
  const auto findings = simgpu::sim::findings_of(device, [&] { shift(device, in, out); });
  BOOST_REQUIRE(findings.size() == 1U);
  BOOST_TEST((findings[0].kind == simgpu::Finding::Kind::out_of_bounds));
  const std::string text = (std::ostringstream{} << findings[0]).str();
  BOOST_TEST(text.find("lambdas.cu:" + std::to_string(shifted_line)) != std::string::npos, text);
  BOOST_TEST(text.find("heights") != std::string::npos, text);
}

BOOST_FIXTURE_TEST_CASE(every_cell_of_three_axes_is_reached_once, DeviceFixture) {
  for (const simgpu::Extent3D extent : {simgpu::Extent3D{3, 5, 70}, {300, 2, 1}, {1, 1, 513}}) {
    auto cells = simgpu::Buffer3D<int>::uninitialized(device, extent);
    number_cells(device, cells);
    std::vector<int> expected(cells.size());
    std::iota(expected.begin(), expected.end(), 0);
    BOOST_TEST(close(cells, expected));
  }
}

BOOST_FIXTURE_TEST_CASE(more_rows_than_a_grid_has_are_launched_in_parts, DeviceFixture) {
  auto cells = simgpu::Buffer2D<int>::uninitialized(device, {4 * 65535 + 3, 33});
  number(device.default_queue(), cells);
  BOOST_TEST(cells.view({4 * 65535 + 2, 32}).to_vector().front() == 10 * (4 * 65535 + 2) + 32);
}

BOOST_FIXTURE_TEST_CASE(an_index_that_the_lambda_cannot_take_is_refused, DeviceFixture, *needs(Feature::simulator)) {
  do_nothing(device, 32768);
  BOOST_CHECK_THROW(do_nothing(device, 32769), simgpu::Error);
  do_nothing_mutably(device, 32768);
  BOOST_CHECK_THROW(do_nothing_mutably(device, 32769), simgpu::Error);
  simgpu::parallel_for(device, 32768, NeverThrows{});
  BOOST_CHECK_THROW(simgpu::parallel_for(device, 32769, NeverThrows{}), simgpu::Error);
}

BOOST_FIXTURE_TEST_CASE(eigens_inverse_and_eigenvalues_and_atomics_work, DeviceFixture) {
  const Eigen::Matrix3d matrix{{2, 1, 0}, {1, 2, 0}, {0, 0, 1}};
  simgpu::Buffer<double> sums(device, 2, 0.);
  solve_each(device, simgpu::Buffer<Eigen::Matrix3d>(device, 100, matrix), sums);
  BOOST_TEST(close(sums, std::vector{300., 300.}, {.relative = 1e-7}));
}

BOOST_FIXTURE_TEST_CASE(an_operator_may_be_a_lambda, DeviceFixture) {
  std::vector<Affine> maps;
  for (unsigned i = 0; i < 2500; ++i) maps.push_back({2 * i + 1, i});
  simgpu::Buffer<Affine> cells(device, maps);
  simgpu::inclusive_scan(cells, cells, {Compose(), Affine{1, 0}});
  std::partial_sum(maps.begin(), maps.end(), maps.begin(), Compose());
  BOOST_TEST(std::ranges::equal(cells.to_vector(), maps, {}, &Affine::b, &Affine::b));

  const simgpu::Buffer<int> keys(device, std::vector{1, 1, 4, 7, 7, 7});
  const simgpu::Buffer<int> values(device, std::vector{3, 5, -2, 1, 9, 4});
  simgpu::Buffer<int> distinct(device, 6, 0), out(device, 6, 0);
  BOOST_TEST(simgpu::reduce(values, greatest()) == 9);
  BOOST_TEST(simgpu::reduce_by_key(keys, values, distinct, out, greatest()) == 3U);
  BOOST_TEST(close(out, std::vector{5, -2, 9, 0, 0, 0}));
  simgpu::segmented_reduce(values, simgpu::Buffer<int>(device, std::vector{0, 3, 3, 4}), out.view(0, 3), greatest());
  BOOST_TEST(close(out, std::vector{5, INT_MIN, 1, 0, 0, 0}));
  BOOST_CHECK_THROW((void)simgpu::reduce(simgpu::Buffer<float>(device, 1, 0.F), greatest()), simgpu::Error);
}

BOOST_FIXTURE_TEST_CASE(a_lambda_takes_two_inputs_and_the_index_or_gives_a_bin, DeviceFixture) {
  simgpu::Buffer2D<int> cells(device, {2, 3}, 1);
  add_indices(cells.view({0, 1}), simgpu::Buffer<short>(device, 4, short{10}));
  BOOST_TEST(close(cells, std::vector{1, 11, 12, 1, 13, 14}));
  simgpu::Buffer<unsigned> counts(device, 2, 9U);
  count_parities(simgpu::Buffer<int>(device, cells.to_vector()), counts);
  BOOST_TEST(close(counts, std::vector{2U, 4U}));
}

BOOST_FIXTURE_TEST_CASE(a_global_function_takes_viewers_and_refuses_other_numbers, DeviceFixture) {
  const simgpu::Buffer<float> in(device, std::vector{1.F, 2.F});
  simgpu::Buffer<float> out(device, 2, 0.F);
  const simgpu::Kernel kernel = simgpu::Kernel::from_function(device, copy_cells);
  kernel.launch(simgpu::grid(1, 2), in.cviewer(), out.viewer());
  BOOST_TEST(close(out, in));
  BOOST_CHECK_THROW(kernel.launch(simgpu::grid(1, 2), out.viewer(), in.cviewer()), simgpu::Error);
  const simgpu::Buffer<int> whole(device, 2, 0);
  BOOST_CHECK_THROW(simgpu::Kernel::from_function(device, scale<float>).launch(simgpu::grid(1, 2), whole, 1.F), simgpu::Error);
}

BOOST_FIXTURE_TEST_CASE(the_runtimes_streams_events_and_copies_meet_the_librarys, DeviceFixture) {
  simgpu::Buffer<float> values(device, 64, 2.F);
  const simgpu::Queue queue = device.make_queue();
  values.fill(queue, 4.F);
  scale<<<2, 32>>>(simgpu::cuda::native(values), 2.F);  // the default stream follows every queue
  values.view(0, 1).fill(queue, 1.F);

  cudaStream_t stream = nullptr;
  BOOST_REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  const simgpu::Event filled = queue.record();
  BOOST_TEST(cudaStreamWaitEvent(stream, simgpu::cuda::native(filled), 0) == cudaSuccess);
  BOOST_TEST(simgpu::reduce(values, simgpu::op::plus, simgpu::cuda::adopt(device, stream)) == 505.F);
  BOOST_TEST(cudaStreamDestroy(stream) == cudaSuccess);

  float first[2]{};
  BOOST_TEST(cudaMemcpy(first, values.data(), sizeof first, cudaMemcpyDeviceToHost) == cudaSuccess);
  BOOST_TEST((first[0] == 1.F && first[1] == 8.F));
}

BOOST_FIXTURE_TEST_CASE(the_middle_of_an_allocation_can_be_adopted, DeviceFixture) {
  int* managed = nullptr;
  BOOST_REQUIRE(cudaMallocManaged(&managed, 4 * sizeof(int)) == cudaSuccess);
  std::fill_n(managed, 4, 0);
  simgpu::iota(simgpu::cuda::adopt(device, managed + 1, 2), 7);
  device.wait();
  BOOST_TEST(close(std::span(managed, 4), std::vector{0, 7, 8, 0}));
  BOOST_CHECK_THROW((void)simgpu::cuda::adopt(device, managed + 1, 1 << 24), simgpu::Error);
  BOOST_TEST(cudaFree(managed) == cudaSuccess);
}

BOOST_FIXTURE_TEST_CASE(a_test_takes_the_findings_of_the_shared_device, DeviceFixture, *needs(Feature::simulator)) {
  simgpu::Buffer<float> values(device, 63, 2.F, {.label = "short"});
  SIMGPU_CHECK_FINDS(device, out_of_bounds, scale<<<2, 32>>>(values.data().get(), 3.F); cudaDeviceSynchronize());

  const simgpu::Queue queue = device.make_queue();
  SIMGPU_CHECK_FINDS(device, missing_wait, values.fill(queue, 1.F); values.fill(2.F));

  const simgpu::Buffer<float> elsewhere(simgpu::sim::open(), 100, 1.F);
  const auto findings = simgpu::sim::findings_of(device, [&] { shift(device, elsewhere, values); });
  BOOST_REQUIRE(!findings.empty());
  BOOST_TEST(findings[0].message.find("another device") != std::string::npos, findings[0]);
  BOOST_TEST(findings[0].launched_at.line == shifted_line - 1U);
}
