/// Device code as `simgpu cc` puts it in a host object: a mark, a length of 64 bits, and an object file.
#pragma once

#include "module/object_file.hpp"

namespace simgpu {

/// Relocatable code has the kind `object`, and any other `executable`.
SIMGPU_API std::string write_embedded_code(const ObjectFile& object);

/// Throws `Errc::invalid_module`.
SIMGPU_API ObjectFile read_embedded_code(const char* start);

/// All that the bytes of a linked program hold.
SIMGPU_API std::vector<ObjectFile> find_embedded_code(std::string_view bytes);

}  // namespace simgpu
