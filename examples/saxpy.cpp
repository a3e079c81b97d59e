// Runs a kernel on the default device, and exits with 0 if its result is right.
#include <simgpu/simgpu.hpp>

#include <iostream>
#include <vector>

constexpr auto source = R"(
kernel void saxpy(float a, global const float* x, global float* y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
})";

std::vector<float> saxpy_on(const simgpu::Device& device) {
  const simgpu::Buffer<float> x(device, std::vector{1.F, 2.F, 3.F});
  const simgpu::Buffer<float> y(device, 3, 10.F);
  simgpu::Program::opencl(device, source).kernel("saxpy").launch({.global = 3}, 2.F, x, y);
  return y.to_vector();  // waits, and throws simgpu::Fault if the kernel had a defect
}

int main() try {
  const auto device = simgpu::Device::open();
  const std::vector<float> result = saxpy_on(device);
  std::cout << device.properties().name << ": " << result[0] << ' ' << result[1] << ' ' << result[2] << '\n';
  return result == std::vector{12.F, 14.F, 16.F} ? 0 : 1;
} catch (const simgpu::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
