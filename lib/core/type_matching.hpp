/// Which of the host's types can stand for which of a kernel's.
#pragma once

#include <string>

#include "core/signature.hpp"

namespace simgpu {

bool is_integer(ElementType type);

/// Whether a value of the host's type has the size and the lanes of the kernel's.
bool values_agree(ElementType host, const DataType& device);

/// Whether an array of `host` elements can stand for an array of `device` ones.
bool elements_agree(ElementType host, const DataType& device);

/// Such as "float", "uint16_t" or "12-byte struct".
std::string host_type_name(ElementType type);

}  // namespace simgpu
