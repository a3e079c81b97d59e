// Solves Poisson's equation on a square by conjugate gradients, from simgpu's algorithms alone. Eigen checks the
// result.
#include <simgpu/algorithms.hpp>
#include <simgpu/eigen.hpp>

#include <Eigen/SparseCholesky>

#include <iostream>

namespace {

Eigen::SparseMatrix<float> laplacian(int side) {
  std::vector<Eigen::Triplet<float>> entries;
  for (int i = 0; i < side * side; ++i) {
    entries.emplace_back(i, i, 4);
    if (i % side != 0) entries.insert(entries.end(), {{i, i - 1, -1}, {i - 1, i, -1}});
    if (i >= side) entries.insert(entries.end(), {{i, i - side, -1}, {i - side, i, -1}});
  }
  Eigen::SparseMatrix<float> matrix(side * side, side * side);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

/// The step sizes stay on the device, so the host waits only to see whether it may stop.
simgpu::Buffer<float> solve(const simgpu::SparseMatrix<float>& a, const simgpu::Buffer<float>& b) {
  const simgpu::Location device = b.location();
  simgpu::Buffer<float> x(device, b.size(), 0.F);
  auto residual = b;
  auto direction = b;
  auto image = simgpu::Buffer<float>::uninitialized(device, b.size());
  simgpu::Var<float> norm(device, simgpu::dot(b, b));
  auto next_norm = simgpu::Var<float>::uninitialized(device);
  auto curvature = simgpu::Var<float>::uninitialized(device);
  const float goal = 1e-12F * norm.load();
  for (std::size_t step = 0; step < b.size() && (step % 10 != 0 || norm.load() > goal); ++step) {
    simgpu::spmv(a, direction, image);
    simgpu::dot(direction, image, curvature);
    simgpu::transform(x, direction, x, {"x + top / bottom * y", {{"top", norm}, {"bottom", curvature}}});
    simgpu::transform(residual, image, residual, {"x - top / bottom * y", {{"top", norm}, {"bottom", curvature}}});
    simgpu::dot(residual, residual, next_norm);
    simgpu::transform(residual, direction, direction, {"x + top / bottom * y", {{"top", next_norm}, {"bottom", norm}}});
    norm.swap(next_norm);
  }
  return x;
}

}  // namespace

int main() try {
  const auto device = simgpu::Device::open();
  const Eigen::SparseMatrix<float> a = laplacian(32);
  const Eigen::VectorXf b = Eigen::VectorXf::LinSpaced(a.rows(), -1, 2);
  const Eigen::VectorXf x = simgpu::to_eigen(solve(simgpu::from_eigen(device, a), simgpu::from_eigen(device, b)));
  const Eigen::VectorXf expected = Eigen::SimplicialLDLT<Eigen::SparseMatrix<float>>(a).solve(b);
  const float error = (x - expected).norm() / expected.norm();
  std::cout << device.properties().name << ": the solution differs from Eigen's by " << error << " of its length\n";
  return error < 1e-4F ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
