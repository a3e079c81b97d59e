#include "brightness.hpp"

#include "brightness_module.hpp"

namespace {

struct Kernels {
  explicit Kernels(const simgpu::Device& device)
      : count(simgpu::Program::from_module(device, brightness_module).kernel("count_bright")) {}
  simgpu::Kernel count;
};

}  // namespace

std::uint32_t count_bright(const simgpu::View2D<const std::uint8_t>& image, std::uint8_t threshold) {
  const simgpu::Device device = image.location().device();
  const simgpu::Var<std::uint32_t> count(device, 0);
  const auto [height, width] = image.extent();
  device.attached<Kernels>().count.launch(simgpu::grid({(width + 7) / 8, (height + 7) / 8}, {8, 8}), image.viewer(),
                                          threshold, count);
  return count.load();
}
