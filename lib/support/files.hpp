#pragma once

#include <simgpu/export.hpp>

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace simgpu {

/// The whole file, or nothing with the cause in `errno`. It stops soon after `most` bytes.
SIMGPU_API std::optional<std::string> read_file(const std::filesystem::path& path, std::uint64_t most = UINT64_MAX);

/// To an open file. Returns false with the cause in `errno`.
[[nodiscard]] SIMGPU_API bool write_all(int file, std::string_view contents);

/// `mode` is for a file that is new. Returns false with the cause in `errno`.
[[nodiscard]] SIMGPU_API bool write_file(const std::filesystem::path& path, std::string_view contents,
                                         unsigned mode = 0600);

/// How the name of a file ends while `replace_file` has not finished it.
inline constexpr std::string_view draft_suffix = ".part";

/// Puts a new file with `parts` and the permissions `mode` at `path`, in one step. Returns false with the cause in
/// `errno`, and then what was there is as it was.
[[nodiscard]] SIMGPU_API bool replace_file(const std::filesystem::path& path,
                                           std::initializer_list<std::string_view> parts, unsigned mode);

/// The first bytes of a file that processes share, which is made with zeros if need be. Null with the cause in `errno`.
std::shared_ptr<void> map_shared_file(const std::filesystem::path& path, std::size_t bytes);

/// `errno` in words.
SIMGPU_API std::string last_system_error();

}  // namespace simgpu
