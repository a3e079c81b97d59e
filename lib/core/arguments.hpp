#pragma once

#include <span>
#include <string>

#include "core/state.hpp"

namespace simgpu {

/// Checks the arguments against the kernel's parameters and puts them in `bound`, which is as long.
void bind_arguments(const detail::KernelState& kernel, std::span<const Argument> arguments,
                    std::span<backend::Argument> bound);

/// Whether an array of `host` elements can stand for an array of `device` ones.
bool elements_agree(ElementType host, const DataType& device);

/// Such as "float", "uint16_t" or "12-byte struct".
std::string host_type_name(ElementType type);

}  // namespace simgpu
