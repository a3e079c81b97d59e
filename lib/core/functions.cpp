// Kernels that are compiled with the program: its `__global__` functions, and through them its lambdas.
#include <simgpu/lambda.hpp>

#include <algorithm>
#include <bit>

#include "core/cuda_runtime.hpp"
#include "core/geometry.hpp"
#include "core/type_matching.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::detail {
namespace {

DataType type_on_host(ElementType type) {
  DataType described{type.size == 0 ? "void" : host_type_name(type), type.size, {.size = type.size}};
  if (type.lane_size != 0) {
    described.members = {{type.kind, type.lane_size}};
  } else {
    described.scalar = type;
  }
  return described;
}

Parameter parameter_on_host(const HostParameter& seen) {
  return {.name = {},
          .kind = seen.is_pointer ? Parameter::Kind::global_pointer : Parameter::Kind::value,
          .type = type_on_host(seen.type),
          .viewer = {seen.viewer_rank, type_on_host(seen.viewer_element)},
          .is_const = seen.is_const};
}

/// The functions that a device has loaded.
class Functions {
 public:
  explicit Functions(const Device& own) : device_(Access::state(own)) {}

  std::shared_ptr<KernelState> find(const GlobalFunction& function) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<KernelState>& known = kernels_[function.pointer];
    if (known) return known;
    if (device_->backend->backend() == Backend::opencl) {
      fail(Errc::unsupported,
           "a lambda or a __global__ function cannot run on the OpenCL backend; use the simulator or the CUDA backend, "
           "or write it as an expression or in OpenCL C");
    }
    KernelState kernel = function.resolve != nullptr ? from_nvcc(function) : from_cc(function.pointer);
    kernel.argument_count = kernel.signature.parameters.size();
    auto state = std::make_shared<KernelState>(std::move(kernel));
    if (device_->runtime == nullptr) known = state;  // which keeps its own, until the device is reset
    return state;
  }

 private:
  [[nodiscard]] KernelState from_nvcc(const GlobalFunction& function) const {
    if (device_->backend->backend() != Backend::cuda) {
      fail(Errc::unsupported,
           "a lambda or a __global__ function that nvcc compiled runs only on the CUDA backend; set "
           "SIMGPU_BACKEND=cuda, "
           "or build the program with `simgpu cc` for the simulator");
    }
    KernelState kernel{device_, nullptr, {}, Language::cuda};
    std::ranges::transform(function.parameters, std::back_inserter(kernel.signature.parameters), parameter_on_host);
    kernel.backend =
        static_cast<backend::HardwareDevice&>(*device_->backend).adopt_function(function, kernel.signature);
    return kernel;
  }

  KernelState from_cc(const void* function) {
    backend::CudaRuntime* runtime = backend::cuda_runtime();
    const auto registered = runtime != nullptr ? runtime->registration_of(function) : std::nullopt;
    if (!registered) {
      fail(Errc::invalid_argument,
           "the pointer is to no __global__ function that `simgpu cc` has compiled; for one of nvcc's, call "
           "Kernel::from_function in a file that nvcc compiles");
    }
    if (device_->runtime != nullptr) return runtime->kernel(function);
    std::shared_ptr<backend::Program>& program = programs_[registered->image];
    if (!program) program = registered->load(*device_->backend->runtime_support());
    const Signature* signature = find_kernel(program->interface(), registered->symbol);
    if (signature == nullptr) fail(Errc::not_found, "the device's code has no kernel {}", registered->symbol);
    return {device_, program->kernel(*signature), *signature, Language::cuda};
  }

  std::shared_ptr<DeviceState> device_;
  std::mutex mutex_;
  std::map<const void*, std::shared_ptr<backend::Program>> programs_;
  std::map<const void*, std::shared_ptr<KernelState>> kernels_;
};

Kernel kernel_of(const Queue& queue, const Closure& body) {
  return Access::make<Kernel>(queue.device().attached<Functions>().find(body.function));
}

Argument argument_of(const Kernel& kernel, const Closure& body) {
  const DataType& type = Access::state(kernel)->signature.parameters.front().type;
  if (type.size != body.bytes.size()) {
    fail(
        Errc::invalid_argument,
        "a lambda has {} bytes on the host and {} on the device; capture the same on both, and align its members alike",
        body.bytes.size(), type.size);
  }
  return Inside::make<Argument>(
      ArgumentData{.kind = ArgumentData::Kind::value, .type = {.size = type.size}, .bytes = body.bytes});
}

std::size_t block_size_for(const Kernel& kernel) {
  constexpr std::size_t usual = 256;
  const KernelState& state = *Access::state(kernel);
  return std::bit_floor(
      std::min({usual, state.backend->safe_group_size(), state.device->backend->properties().max_group_size}));
}

}  // namespace

void launch_over(const Queue& queue, const Closure& body, const Axes& extent, std::size_t greatest_index,
                 std::source_location where) {
  const Kernel kernel = kernel_of(queue, body);
  if (std::ranges::count(extent, 0U) != 0) return;
  const std::size_t last = std::ranges::max(extent) - 1;
  if (last > greatest_index) {
    fail(Errc::invalid_launch, "parallel_for: the index {} is too large for the lambda's parameter; make that a long",
         last);
  }
  // A block that spans some rows finds a stencil's neighbours in its own cache.
  const Axes& most_threads = queue.device().properties().max_group_shape;
  const Axes& most_blocks = queue.device().properties().max_grid_shape;
  std::size_t room = block_size_for(kernel);
  Axes block{1, 1, 1};
  for (const auto& [axis, most] : {std::pair{0, 64UL}, {1, room}, {0, room}, {2, room}}) {
    room *= block.at(axis);
    block.at(axis) = std::min({room, most, std::bit_floor(most_threads.at(axis)), std::bit_ceil(extent.at(axis))});
    room /= block.at(axis);
  }
  std::array arguments{argument_of(kernel, body), Argument(nullptr)};
  Axes part{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    part.at(axis) = std::min(most_blocks.at(axis) * block.at(axis), 1UL << 31);
  IndexSpace space{.first = {}, .count = {}, .last_bits = static_cast<unsigned>(std::bit_width(last))};
  auto& [column, row, slice] = space.first;
  for (slice = 0; slice < extent[2]; slice += part[2]) {
    for (row = 0; row < extent[1]; row += part[1]) {
      for (column = 0; column < extent[0]; column += part[0]) {
        Axes blocks{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
          space.count[axis] = std::min(part.at(axis), extent.at(axis) - space.first[axis]);
          blocks.at(axis) = parts_of(space.count[axis], block.at(axis));
        }
        arguments[1] = Argument(space);
        const std::size_t axes = extent[2] > 1 ? 3 : 1 + static_cast<std::size_t>(extent[1] > 1);
        queue.launch({kernel, where}, grid(range_of(axes, blocks.data()), range_of(axes, block.data())), arguments);
      }
    }
  }
}

void launch_closure(const Queue& queue, const Closure& body, std::size_t count, std::vector<Argument> arguments,
                    std::source_location where) {
  const Kernel kernel = kernel_of(queue, body);
  const std::size_t block = block_size_for(kernel);
  arguments.insert(arguments.begin(), argument_of(kernel, body));
  queue.launch({kernel, where}, grid(parts_of(count, block), block), arguments);
}

}  // namespace simgpu::detail

simgpu::Kernel simgpu::Kernel::find(const Device& device, const detail::GlobalFunction& function) {
  auto state = std::make_shared<detail::KernelState>(*device.attached<detail::Functions>().find(function));
  state->device = detail::Access::state(device);  // so that it keeps the device open
  return Kernel(std::move(state));
}
