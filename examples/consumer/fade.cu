// A kernel beside its host code.
#include <simgpu/algorithms.hpp>
#include <simgpu/parallel_for.hpp>

int main() {
  const simgpu::Device device = simgpu::Device::open();
  simgpu::Buffer2D<int> image(device, {.height = 4, .width = 5}, 10);
  simgpu::parallel_for(device, image.extent(), [image = image.viewer()] __device__(int row, int column) {
    image(row, column) -= row * STEP;
  });
  return simgpu::reduce(image) == 200 - 30 * STEP ? 0 : 1;
}
