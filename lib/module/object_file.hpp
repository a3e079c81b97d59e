/// Compiled code that users keep: an OpenCL program's binary, and the device code in an object of `simgpu cc`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "module/module.hpp"

namespace simgpu {

struct ObjectFile {
  /// The numbers are part of the format.
  enum class Kind : std::uint8_t { object, library, executable };

  Kind kind = Kind::object;
  std::vector<TranslationUnit> units{};  ///< Their dependencies are not kept.
};

bool is_object_file(std::string_view bytes);

SIMGPU_API std::string write_object_file(const ObjectFile& object);

/// Throws `Errc::invalid_module`, with `what` as the name of the bytes.
SIMGPU_API ObjectFile read_object_file(std::string_view bytes, std::string_view what);

}  // namespace simgpu
