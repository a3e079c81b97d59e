#pragma once

#include <span>

#include "core/signature.hpp"
#include "ptx/parser.hpp"

namespace simgpu::ptx {

/// The kernels and variables that a module declares. It gives their sizes, but not their types.
Interface read_interface(std::span<const Statement> statements);

/// The name that a symbol has in the source, without a function's return type and parameters.
std::string name_of(const std::string& symbol);

}  // namespace simgpu::ptx
