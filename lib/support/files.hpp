#pragma once

#include <simgpu/export.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace simgpu {

/// The whole file, or nothing with the cause in `errno`. It stops soon after `most` bytes.
SIMGPU_API std::optional<std::string> read_file(const std::filesystem::path& path, std::uint64_t most = UINT64_MAX);

/// To an open file. Returns false with the cause in `errno`.
[[nodiscard]] SIMGPU_API bool write_all(int file, std::string_view contents);

/// Writes a new file that only its owner can read. Returns false with the cause in `errno`.
[[nodiscard]] SIMGPU_API bool write_file(const std::filesystem::path& path, std::string_view contents);

/// `errno` in words.
SIMGPU_API std::string last_system_error();

}  // namespace simgpu
