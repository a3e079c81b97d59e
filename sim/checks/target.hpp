#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "abi/site.hpp"
#include "core/signature.hpp"

namespace simgpu::sim {

/// The buffer or array that an access was meant for. It refers to text that the launch owns.
struct Target {
  enum class Kind : std::uint8_t { null, wild, foreign, freed, buffer, global, constant, heap, local, private_ };

  Kind kind = Kind::wild;
  std::uint64_t base = 0;  ///< Its address, which also identifies it.
  std::uint64_t size = 0;
  std::uint64_t buffer_id = 0;
  std::string_view name{};
  std::string_view parameter{};
  const DataType* element = nullptr;  ///< Null if unknown.
  /// The offset and the size of the part that the kernel was given, if that is what the access has left.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> view{};
  Language language = Language::opencl;  ///< Whose name local memory has.
  bool has_ended = false;                ///< For a block of the heap, a graph's memory, or another group's local array.

  [[nodiscard]] bool exists() const { return kind >= Kind::buffer; }
};

struct Access {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

/// Such as `"image" (buffer 3, 1024 floats)`.
std::string name_of(const Target& target);

/// Such as `read of 4 bytes at index 1024 of "image" (buffer 3, 1024 floats, parameter `in`)`.
std::string describe_access(AccessKind kind, const Access& access, const Target& target);

/// Sets the finding's `memory`, if the target exists or once did.
void attach_target(Finding& finding, const Access& access, const Target& target);

}  // namespace simgpu::sim
