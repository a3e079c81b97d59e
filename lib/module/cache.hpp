/// The disk cache, which processes share without locks. It is only ever a short cut: no trouble with the disk fails a
/// call.
#pragma once

#include <simgpu/export.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace simgpu::cache {

/// Entries hold machine code that this process will run, so they live in a folder that only its user can reach.
SIMGPU_API std::optional<std::filesystem::path> private_folder();

/// What was stored under `key`, unless it is absent or damaged.
SIMGPU_API std::optional<std::string> load(std::string_view key);

/// Replaces the entry in one step, so that a reader sees the old one or the new one.
SIMGPU_API void store(std::string_view key, std::string_view contents);

}  // namespace simgpu::cache
