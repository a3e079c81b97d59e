// One implicit Euler step of a mass-spring cloth that hangs by two corners. Lambdas assemble the forces and the Hessian's
// blocks on the device, and conjugate gradients solve for the change of velocity. Eigen does the same on the host.
#include <simgpu/algorithms.hpp>
#include <simgpu/eigen.hpp>
#include <simgpu/parallel_for.hpp>

#include <Eigen/Dense>
#include <Eigen/SparseCholesky>

#include <iostream>

using Eigen::Matrix3d;
using Eigen::Vector3d;

namespace {

constexpr int side = 24, nodes = side * side, unknowns = 3 * nodes;
constexpr double spacing = 0.05, stiffness = 400, gravity = -9.81, seconds = 0.02;

struct Spring {
  int a, b;
  double rest;
};

struct Cloth {
  std::vector<Vector3d> positions;
  std::vector<double> masses;
  std::vector<Spring> springs;
};

/// It begins rippled, so that some springs are stretched and others compressed. The corners are too heavy to move.
Cloth make_cloth() {
  Cloth cloth;
  for (int node = 0; node < nodes; ++node) {
    const int row = node / side, column = node % side;
    cloth.positions.push_back(spacing * Vector3d(column + 0.2 * std::sin(3 * node), row, 0.3 * std::cos(row + column)));
    cloth.masses.push_back(node == 0 || node == side - 1 ? 1e3 : 0.01);
    if (column > 0) cloth.springs.push_back({node - 1, node, spacing});
    if (row > 0) cloth.springs.push_back({node - side, node, spacing});
    if (row > 0 && column > 0) cloth.springs.push_back({node - side - 1, node, std::sqrt(2.) * spacing});
  }
  return cloth;
}

/// For a stiffness of 1. A compressed spring's has negative eigenvalues, which become 0 so that conjugate gradients converge.
__device__ Matrix3d hessian_of(const Vector3d& edge, double rest) {
  const Matrix3d along = edge * edge.transpose() / edge.squaredNorm();
  Eigen::SelfAdjointEigenSolver<Matrix3d> solver;
  solver.computeDirect(along + (1 - rest / edge.norm()) * (Matrix3d::Identity() - along));
  return solver.eigenvectors() * solver.eigenvalues().cwiseMax(0.).asDiagonal() * solver.eigenvectors().transpose();
}

/// The entries of a sparse matrix, which a kernel fills a block at a time.
struct Triplets {
  simgpu::Viewer<int> rows, columns;
  simgpu::Viewer<double> values;

  __device__ void set_block(int block, int row, int column, const Matrix3d& entries) const {
    for (int k = 0; k < 9; ++k) {
      rows(9 * block + k) = 3 * row + k / 3;
      columns(9 * block + k) = 3 * column + k % 3;
      values(9 * block + k) = entries(k / 3, k % 3);
    }
  }
};

struct System {
  simgpu::SparseMatrix<double> matrix;
  simgpu::Buffer<double> impulses;
};

/// (M + h^2 H) dv = h f
System assemble(const simgpu::Device& device, const Cloth& cloth) {
  const simgpu::Buffer<Vector3d> positions(device, cloth.positions, {.label = "positions"});
  const simgpu::Buffer<double> masses(device, cloth.masses, {.label = "masses"});
  const simgpu::Buffer<Spring> springs(device, cloth.springs, {.label = "springs"});
  const std::size_t entries = 9 * (nodes + 4 * springs.size());
  auto rows = simgpu::Buffer<int>::uninitialized(device, entries);
  auto columns = simgpu::Buffer<int>::uninitialized(device, entries);
  auto values = simgpu::Buffer<double>::uninitialized(device, entries);
  auto impulses = simgpu::Buffer<double>::uninitialized(device, unknowns, {.label = "impulses"});
  const Triplets triplets{rows.viewer(), columns.viewer(), values.viewer()};

  simgpu::parallel_for(device, nodes, [triplets, masses = masses.cviewer(), impulses = impulses.viewer()] __device__(int node) {
    triplets.set_block(node, node, node, masses(node) * Matrix3d::Identity());
    const bool falls = masses(node) < 1;
    for (int axis = 0; axis < 3; ++axis) impulses(3 * node + axis) = axis == 2 && falls ? seconds * masses(node) * gravity : 0;
  });
  simgpu::parallel_for(device, springs.size(), [triplets, springs = springs.cviewer(), positions = positions.cviewer(),
                                                impulses = impulses.viewer()] __device__(int index) {
    const Spring spring = springs(index);
    const Vector3d edge = positions(spring.b) - positions(spring.a);
    const Vector3d pull = seconds * stiffness * (1 - spring.rest / edge.norm()) * edge;
    for (int axis = 0; axis < 3; ++axis) {
      atomicAdd(&impulses(3 * spring.a + axis), pull[axis]);
      atomicAdd(&impulses(3 * spring.b + axis), -pull[axis]);
    }
    const Matrix3d block = seconds * seconds * stiffness * hessian_of(edge, spring.rest);
    const int first = nodes + 4 * index;
    triplets.set_block(first, spring.a, spring.a, block);
    triplets.set_block(first + 1, spring.b, spring.b, block);
    triplets.set_block(first + 2, spring.a, spring.b, -block);
    triplets.set_block(first + 3, spring.b, spring.a, -block);
  });
  return {simgpu::SparseMatrix<double>::from_triplets({unknowns, unknowns}, rows, columns, values), std::move(impulses)};
}

/// `y += factor * x`
void add_multiple(simgpu::Buffer<double>& y, double factor, const simgpu::Buffer<double>& x) {
  simgpu::transform(x, y, y, [factor] __device__(double a, double b) { return factor * a + b; });
}

simgpu::Buffer<double> solve(const System& system) {
  simgpu::Buffer<double> x(system.impulses.location(), unknowns, 0.);
  auto residual = system.impulses, direction = residual, image = residual;
  double squared = simgpu::dot(residual, residual);
  for (int step = 0; step < unknowns && squared > 1e-22; ++step) {
    simgpu::spmv(system.matrix, direction, image);
    const double length = squared / simgpu::dot(direction, image);
    add_multiple(x, length, direction);
    add_multiple(residual, -length, image);
    const double before = std::exchange(squared, simgpu::dot(residual, residual));
    simgpu::transform(residual, direction, direction,
                      [turn = squared / before] __device__(double r, double d) { return r + turn * d; });
  }
  return x;
}

/// Here the Hessian's clamping has its closed form.
Eigen::VectorXd solve_on_host(const Cloth& cloth) {
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::VectorXd impulses = Eigen::VectorXd::Zero(unknowns);
  for (int i = 0; i < unknowns; ++i) {
    const double mass = cloth.masses[i / 3];
    entries.emplace_back(i, i, mass);
    if (i % 3 == 2 && mass < 1) impulses[i] = seconds * mass * gravity;
  }
  for (const auto& [a, b, rest] : cloth.springs) {
    const Vector3d edge = cloth.positions[b] - cloth.positions[a];
    const Matrix3d along = edge.normalized() * edge.normalized().transpose();
    const double strain = 1 - rest / edge.norm();
    const Matrix3d block = seconds * seconds * stiffness * (along + std::max(strain, 0.) * (Matrix3d::Identity() - along));
    for (const int from : {a, b}) {
      impulses.segment<3>(3 * from) += (from == a ? 1 : -1) * seconds * stiffness * strain * edge;
      for (const int to : {a, b}) {
        for (int k = 0; k < 9; ++k) entries.emplace_back(3 * from + k / 3, 3 * to + k % 3, (from == to ? 1 : -1) * block(k));
      }
    }
  }
  Eigen::SparseMatrix<double> matrix(unknowns, unknowns);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(matrix).solve(impulses);
}

}  // namespace

int main() try {
  const simgpu::Device device = simgpu::Device::open();
  const Cloth cloth = make_cloth();
  const Eigen::VectorXd expected = solve_on_host(cloth);
  const double error = (simgpu::to_eigen(solve(assemble(device, cloth))) - expected).norm() / expected.norm();
  std::cout << "On " << device.properties().name << " the velocities differ from Eigen's by " << error << " of their size\n";
  return error < 1e-6 ? 0 : 1;
} catch (const simgpu::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
