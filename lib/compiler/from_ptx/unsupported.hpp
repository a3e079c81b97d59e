#pragma once

#include <fmt/format.h>

#include <stdexcept>

#include "ptx/parser.hpp"

namespace simgpu::ptx {

/// PTX that cannot be translated. The message completes "it has ...".
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What no PTX may have.
struct Malformed : Unsupported {
  using Unsupported::Unsupported;
};

[[noreturn]] inline void refuse(const Statement& statement) {
  throw Unsupported(fmt::format("the PTX instruction `{}`", statement.name()));
}

}  // namespace simgpu::ptx
