/// The files that `simgpu compile` writes. Users keep them, so every version of the format must stay readable.
#pragma once

#include <string>
#include <string_view>

#include "core/source.hpp"

namespace simgpu {

bool is_module_file(std::string_view bytes);

/// `source` is bundled and precompiled.
std::string write_module_file(const Source& source);

/// Throws `Errc::invalid_module`, naming the module as `what`.
Source read_module_file(std::string_view bytes, std::string_view what);

}  // namespace simgpu
