#include "cuda/kernel.hpp"

#include <algorithm>
#include <array>

#include "cuda/memory.hpp"
#include "module/ptx_abi.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::cuda {
namespace {

enum FunctionAttribute : std::uint8_t {
  most_threads_in_a_block = 0,
  static_shared_bytes = 1,
  max_dynamic_shared_bytes = 8
};

/// Along y and z.
constexpr std::size_t max_blocks = 65535;

std::size_t attribute_of(CUfunc_st* function, FunctionAttribute which) {
  int value = 0;
  driver().function_attribute(&value, which, function);
  return value;
}

/// Points `parameters` at the values, and replaces each size of local memory by its offset. Returns their total.
std::size_t bind(std::span<backend::Argument> arguments, const void** parameters) {
  static constexpr Pointer null = 0;
  std::size_t local_bytes = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    backend::Argument& argument = arguments[i];
    if (argument.memory != nullptr && argument.value.empty()) {
      parameters[i] = &(argument.offset += Memory::of(**argument.memory).pointer);
    } else if (argument.local_bytes != 0) {
      const std::size_t offset = round_up(local_bytes, local_memory_alignment);
      local_bytes = offset + std::exchange(argument.local_bytes, offset);
      parameters[i] = &argument.local_bytes;  // the driver takes its low half
    } else {
      parameters[i] = argument.value.empty() ? static_cast<const void*>(&null) : argument.value.data();
    }
  }
  return local_bytes;
}

}  // namespace

Kernel::Kernel(std::shared_ptr<void> program, CUfunc_st* function, Signature signature, Language language,
               const DeviceProperties& device)
    : program_(std::move(program)),
      function_(function),
      signature_(std::move(signature)),
      language_(language),
      static_local_bytes_(attribute_of(function, static_shared_bytes)),
      safe_group_size_(attribute_of(function, most_threads_in_a_block)) {
  // Without this, a launch may have only 48 KB.
  driver().set_function_attribute(function, max_dynamic_shared_bytes,
                                  static_cast<int>(device.shared_memory_bytes - static_local_bytes_));
}

void Kernel::launch(const backend::Launch& launch, Stream stream) const {
  std::array<const void*, 32> few;  // spares most launches an allocation
  std::vector<const void*> many(launch.arguments.size() < few.size() ? 0 : launch.arguments.size() + 1);
  const void** parameters = many.empty() ? few.data() : many.data();
  const backend::Geometry& shape = launch.geometry;
  const std::size_t shared_bytes = shape.shared_bytes + bind(launch.arguments, parameters);
  GridDetails details{shape.offset, shape.dimensions, {}, {shape.groups[1], shape.groups[2]}};
  if (language_ == Language::opencl) parameters[launch.arguments.size()] = &details;

  auto& [y, z] = details.first_group;
  for (z = 0; z < shape.groups[2]; z += max_blocks) {
    for (y = 0; y < shape.groups[1]; y += max_blocks) {
      const int status =
          driver().launch.status(function_, shape.groups[0], std::min(shape.groups[1] - y, max_blocks),
                                 std::min(shape.groups[2] - z, max_blocks), shape.group_size[0], shape.group_size[1],
                                 shape.group_size[2], shared_bytes, stream, parameters, nullptr);
      if (status != success) fail_with(status, "launching kernel " + signature_.name);
    }
  }
}

}  // namespace simgpu::cuda
