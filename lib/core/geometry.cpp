#include "core/geometry.hpp"

#include <algorithm>
#include <limits>

namespace simgpu {
namespace {

using Cause = LaunchError::Cause;
using Sizes = std::array<std::size_t, 3>;

constexpr std::size_t max_size = std::numeric_limits<std::size_t>::max();
constexpr std::size_t preferred_group_size = 256;
/// A group's id is 32 bits wide on every backend.
constexpr std::size_t max_groups_on_an_axis = std::numeric_limits<std::int32_t>::max();
constexpr std::string_view axis_names = "xyz";

std::size_t saturating_product(const Sizes& sizes) {
  std::size_t product = 1;
  for (const std::size_t size : sizes) {
    if (__builtin_mul_overflow(product, size, &product)) product = max_size;
  }
  return product;
}

std::string spelled(const Sizes& sizes) {
  const std::size_t axes = sizes[2] != 1 ? 3 : 1 + static_cast<std::size_t>(sizes[1] != 1);
  return fmt::to_string(fmt::join(std::span(sizes).first(axes), "x"));
}

template <class... Args>
[[noreturn]] void refuse(const detail::KernelState& kernel, Cause cause, fmt::format_string<Args...> words,
                         Args&&... args) {
  throw LaunchError(cause, fmt::format("cannot launch kernel {}: {}", kernel.signature.name,
                                       fmt::format(words, std::forward<Args>(args)...)));
}

Sizes pick_group(const detail::KernelState& kernel, const DeviceProperties& device, const Range& global) {
  const Signature& signature = kernel.signature;
  if (signature.required_group[0] != 0) return signature.required_group;
  std::size_t room = std::min({preferred_group_size, device.max_group_size, kernel.backend->safe_group_size()});
  if (signature.max_group_size != 0) room = std::min(room, signature.max_group_size);
  Sizes group{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::size_t size = std::max<std::size_t>(1, std::min({room, device.max_group_shape[axis], global[axis]}));
    while (global[axis] % size != 0) --size;
    group[axis] = size;
    room /= size;
  }
  return group;
}

void check_group(const detail::KernelState& kernel, const DeviceProperties& device, const Sizes& group) {
  const Signature& signature = kernel.signature;
  const std::size_t items = saturating_product(group);
  if (items == 0) refuse(kernel, Cause::group_size, "a group of {} has no work-items", spelled(group));
  if (signature.required_group[0] != 0 && group != signature.required_group) {
    refuse(kernel, Cause::group_size, "the group is {}, and its reqd_work_group_size is {}", spelled(group),
           spelled(signature.required_group));
  }
  if (signature.max_group_size != 0 && items > signature.max_group_size) {
    refuse(kernel, Cause::group_size, "a block of {} threads exceeds its __launch_bounds__ of {}", spelled(group),
           signature.max_group_size);
  }
  if (items > device.max_group_size) {
    refuse(kernel, Cause::group_size, "a group of {} work-items exceeds the device's limit of {}", spelled(group),
           device.max_group_size);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (group[axis] <= device.max_group_shape[axis]) continue;
    refuse(kernel, Cause::group_shape, "a group of {} exceeds the device's limit of {} along {}", spelled(group),
           device.max_group_shape[axis], axis_names[axis]);
  }
}

}  // namespace

Range range_of(std::size_t dimensions, const std::size_t* sizes) {
  if (sizes == nullptr) return {};
  if (dimensions == 1) return {sizes[0]};
  return dimensions == 2 ? Range(sizes[0], sizes[1]) : Range(sizes[0], sizes[1], sizes[2]);
}

Launch grid(const Range& blocks, const Range& threads, std::size_t shared_bytes) {
  if (blocks.dimensions() == 0 || threads.dimensions() == 0) {
    fail(Errc::invalid_launch, "a grid needs both its number of blocks and its block size");
  }
  Sizes sizes{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (__builtin_mul_overflow(blocks[axis], threads[axis], &sizes[axis])) {
      fail(Errc::invalid_launch, "{} blocks of {} threads overflow a 64-bit size", blocks[axis], threads[axis]);
    }
  }
  return {range_of(std::max(blocks.dimensions(), threads.dimensions()), sizes.data()), threads, {}, shared_bytes};
}

backend::Geometry settle_geometry(const detail::KernelState& kernel, const Launch& shape) {
  const DeviceProperties& device = kernel.device->backend->properties();
  const bool cuda = kernel.language == Language::cuda;
  if (shape.global.dimensions() == 0) refuse(kernel, Cause::global_size, "the launch has no global size");
  if (!cuda && shape.shared_bytes != 0) {
    refuse(kernel, Cause::local_memory,
           "OpenCL C has no dynamic shared memory; give a `local` pointer parameter its size as an argument");
  }

  backend::Geometry geometry;
  geometry.dimensions = std::max(shape.global.dimensions(), shape.local.dimensions());
  geometry.shared_bytes = shape.shared_bytes;
  geometry.group_size = shape.local.dimensions() == 0 ? pick_group(kernel, device, shape.global)
                                                      : Sizes{shape.local[0], shape.local[1], shape.local[2]};
  check_group(kernel, device, geometry.group_size);

  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t global = shape.global[axis];
    const std::size_t local = geometry.group_size[axis];
    geometry.groups[axis] = local == 1 ? global : global / local;  // dividing is slow
    if (geometry.groups[axis] * local != global && kernel.signature.may_be_non_uniform) {
      if (kernel.device->backend->backend() != Backend::sim)
        refuse(kernel, Cause::group_size, "only the simulator has non-uniform groups; round the global size up");
      geometry.shortfall[axis] = ++geometry.groups[axis] * local - global;
    } else if (geometry.groups[axis] * local != global) {
      refuse(kernel, Cause::group_size,
             "the global size along {}, {}, is not a multiple of the group's, {}; round it up and guard the rest",
             axis_names[axis], global, local);
    }
    const std::size_t limit = cuda ? device.max_grid_shape[axis] : max_groups_on_an_axis;
    if (geometry.groups[axis] > limit) {
      refuse(kernel, Cause::global_size, "{} groups along {} exceed the device's limit of {}", geometry.groups[axis],
             axis_names[axis], limit);
    }
    const std::size_t offset = axis < shape.offset.dimensions() ? shape.offset[axis] : 0;
    if (offset == 0) continue;
    if (cuda) refuse(kernel, Cause::offset, "CUDA C++ has no global offset; pass it as an argument");
    if (axis >= geometry.dimensions)
      refuse(kernel, Cause::offset, "the offset has more dimensions than the global size");
    if (offset > max_size - global)
      refuse(kernel, Cause::offset, "the offset {} and the global size {} overflow", offset, global);
    geometry.offset[axis] = offset;
  }
  if (saturating_product({shape.global[0], shape.global[1], shape.global[2]}) == max_size) {
    refuse(kernel, Cause::global_size, "the number of work-items overflows a 64-bit size");
  }
  if (kernel.signature.required_cluster[0] != 0) form_clusters(kernel, kernel.signature.required_cluster, geometry);
  return geometry;
}

void form_clusters(const detail::KernelState& kernel, const Sizes& size, backend::Geometry& geometry) {
  const Sizes& required = kernel.signature.required_cluster;
  if (required[0] != 0 && size != required) {
    refuse(kernel, Cause::cluster, "the cluster is {}, and its __cluster_dims__ are {}", spelled(size),
           spelled(required));
  }
  const std::size_t blocks = saturating_product(size);
  if (blocks == 0 || blocks > most_blocks_in_a_cluster) {
    refuse(kernel, Cause::cluster, "a cluster has from 1 to {} blocks, and not {}", most_blocks_in_a_cluster,
           spelled(size));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (geometry.groups[axis] % size[axis] != 0)
      refuse(kernel, Cause::cluster, "a grid of {} blocks is no multiple of a cluster of {}", spelled(geometry.groups),
             spelled(size));
  }
  if (blocks != 1 && kernel.device->backend->backend() != Backend::sim)
    fail(Errc::unsupported, "cannot launch kernel {}: only the simulator has clusters", kernel.signature.name);
  geometry.cluster_size = size;
}

void check_local_memory(const detail::KernelState& kernel, const backend::Launch& launch) {
  const DeviceProperties& device = kernel.device->backend->properties();
  const std::size_t declared = kernel.backend->static_local_bytes();
  const bool cuda = kernel.language == Language::cuda;
  if (cuda && declared > device.local_memory_bytes) {
    refuse(kernel, Cause::local_memory,
           "it declares {} bytes of static shared memory, and the device's limit is {}; use dynamic shared memory",
           declared, device.local_memory_bytes);
  }
  std::size_t added = launch.geometry.shared_bytes;
  for (const auto& argument : launch.arguments) added += std::min(argument.local_bytes, max_size - added);
  const std::size_t limit = cuda ? device.shared_memory_bytes : device.local_memory_bytes;
  if (declared > limit || added > limit - declared) {
    refuse(kernel, Cause::local_memory,
           "a group needs {} bytes of {} memory from the source and {} from the launch; the device's limit is {}",
           declared, cuda ? "shared" : "local", added, limit);
  }
}

std::optional<std::string> excess_constant_memory(const detail::KernelState& kernel, const Parameter& parameter,
                                                  std::size_t bytes) {
  if (parameter.kind != Parameter::Kind::constant_pointer) return std::nullopt;
  const std::size_t limit = kernel.device->backend->properties().constant_memory_bytes;
  if (bytes <= limit) return std::nullopt;
  return fmt::format("of {} bytes, and the device's constant memory is {}; make the pointer `global const`", bytes,
                     limit);
}

}  // namespace simgpu
