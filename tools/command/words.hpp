/// The words of `simgpu run` that stand for a kernel's arguments and a launch's sizes.
#pragma once

#include <simgpu/simgpu.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "array.hpp"

namespace simgpu::command {

struct BufferWord {
  std::string label;
  std::size_t size_bytes = 0;
  Array contents;  ///< It has no bytes if the buffer starts uninitialised.
  MemoryFlags flags = MemoryFlags::read_write;
  std::function<void(const Array&)> dump{};  ///< If its contents are to be printed after the launch.
};

/// A buffer, or an argument that needs no device.
using Word = std::variant<BufferWord, Argument>;

/// `position` seeds `=random`. A buffer of more than `max_bytes` is refused. Throws `UsageError`.
Word parse_word(const std::string& word, std::size_t position, std::size_t max_bytes);

/// Reads "X[,Y[,Z]]", the value of `flag`.
Range parse_range(std::string_view flag, std::string_view text);

/// Reads a whole number that is not negative, the value of `flag`.
std::uint64_t parse_count(std::string_view flag, std::string_view text);

}  // namespace simgpu::command
