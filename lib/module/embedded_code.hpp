/// Device code as `simgpu cc` puts it in a host object: a mark, a byte for the format of the host's code, a length
/// of 64 bits, an object file, and from format 2 on the architecture in 16 bits.
#pragma once

#include "module/object_file.hpp"

namespace simgpu {

/// Relocatable code has the kind `object`, and any other `executable`.
SIMGPU_API std::string write_embedded_code(const ObjectFile& object, std::uint16_t architecture);

/// Throws `Errc::invalid_module`.
SIMGPU_API ObjectFile read_embedded_code(const char* start);

/// In 1, the host's code has simgpu's own layouts of the runtime's types. In 2 it has NVIDIA's.
SIMGPU_API int host_format_of(const char* start);

/// Such as 75, or 0 if it is not known.
SIMGPU_API std::uint16_t architecture_of(const char* start);

/// All that the bytes of a linked program hold.
SIMGPU_API std::vector<ObjectFile> find_embedded_code(std::string_view bytes);

}  // namespace simgpu
