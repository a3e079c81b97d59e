// Heat spreads from a hot patch through a plate whose rim is held at 0. Eigen checks the result.
#include <simgpu/eigen.hpp>

#include <iostream>

constexpr const char* source = R"(
  #include <simgpu/kernel.h>

  // `next` is the inside of a plate, and `now` has one more cell on each side.
  kernel void advance(SIMGPU_DENSE2D(const float, now), SIMGPU_DENSE2D(float, next), float rate) {
    const size_t x = get_global_id(0), y = get_global_id(1);
    if (x >= SIMGPU_WIDTH(next) || y >= SIMGPU_HEIGHT(next)) return;
    const float own = SIMGPU_AT(now, y + 1, x + 1);
    const float around = SIMGPU_AT(now, y, x + 1) + SIMGPU_AT(now, y + 2, x + 1) +
                         SIMGPU_AT(now, y + 1, x) + SIMGPU_AT(now, y + 1, x + 2);
    SIMGPU_AT(next, y, x) = own + rate * (around - 4 * own);
  })";

constexpr int height = 45;  // of the inside
constexpr int width = 61;
constexpr int steps = 100;
constexpr float rate = 0.2F;

Eigen::MatrixXf solve_on(const simgpu::Device& device, const Eigen::MatrixXf& start) {
  const auto advance = simgpu::Program::opencl(device, source).kernel("advance");
  auto now = simgpu::from_eigen(device, start, {.label = "plate"});
  auto next = now;
  for (int step = 0; step < steps; ++step) {
    const auto inside = next.view({.row = 1, .column = 1}, {.height = height, .width = width});
    advance.launch(simgpu::grid({(width + 15) / 16, (height + 7) / 8}, {16, 8}), now.cviewer(), inside.viewer(), rate);
    now.swap(next);
  }
  return simgpu::to_eigen(now);
}

Eigen::MatrixXf solve_with_eigen(Eigen::MatrixXf plate) {
  const auto at = [&](int row, int column) { return plate.block(row, column, height, width); };
  for (int step = 0; step < steps; ++step)
    at(1, 1) += (rate * (at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2) - 4 * at(1, 1))).eval();
  return plate;
}

int main() try {
  const auto device = simgpu::Device::open();
  Eigen::MatrixXf start = Eigen::MatrixXf::Zero(height + 2, width + 2);
  start.block(10, 20, 8, 12).setConstant(100);
  const Eigen::MatrixXf result = solve_on(device, start);
  const float error = (result - solve_with_eigen(start)).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
  std::cout << device.properties().name << ": the hottest cell has " << result.maxCoeff()
            << " degrees, and none is more than " << error << " from Eigen's\n";
  return error < 1e-3F ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
