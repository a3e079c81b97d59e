/// The bounds that keep bad input from taking the machine down. An environment variable moves each.
#pragma once

#include <simgpu/export.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace simgpu {

struct SIMGPU_API Limit {
  const char* variable;
  std::uint64_t usual;
  const char* unit;

  /// What is `given` comes before the variable. Throws `Errc::invalid_argument` if it is no number above 0.
  [[nodiscard]] std::uint64_t value(std::optional<std::uint64_t> given = {}) const;
  /// Such as "the limit of 600 seconds (SIMGPU_MAX_COMPILE_SECONDS)".
  [[nodiscard]] std::string description() const;
};

namespace limit {
inline constexpr Limit source_bytes{"SIMGPU_MAX_SOURCE_BYTES", 256ULL << 20, "bytes"};
inline constexpr Limit compile_seconds{"SIMGPU_MAX_COMPILE_SECONDS", 300, "seconds"};
inline constexpr Limit compile_bytes{"SIMGPU_MAX_COMPILE_BYTES", 8ULL << 30, "bytes of memory"};
inline constexpr Limit template_depth{"SIMGPU_MAX_TEMPLATE_DEPTH", 1024, "nested templates"};
inline constexpr Limit instructions{"SIMGPU_MAX_INSTRUCTIONS", 1'000'000, "instructions"};
inline constexpr Limit work_items{"SIMGPU_MAX_WORK_ITEMS", 1ULL << 40, "work-items"};
/// A quarter of an hour or more of the host's time.
inline constexpr Limit steps{"SIMGPU_MAX_STEPS", 10'000'000'000'000, "steps"};
inline constexpr Limit print_bytes{"SIMGPU_MAX_PRINT_BYTES", 64ULL << 20, "bytes"};
inline constexpr Limit findings{"SIMGPU_MAX_FINDINGS", 1000, "findings"};
inline constexpr Limit cache_bytes{"SIMGPU_MAX_CACHE_BYTES", 2ULL << 30, "bytes"};
}  // namespace limit

/// Nothing if the variable is not set. Throws `Errc::invalid_argument`.
std::optional<std::uint64_t> number_in_environment(const char* variable);

/// Whether the variable is 1. Throws `Errc::invalid_argument` unless it is that, 0 or not set.
SIMGPU_API bool is_on(const char* variable);

/// A source, a module or a file of settings. Throws `Errc::not_found`, and `Errc::unsupported` past `source_bytes`.
SIMGPU_API std::string read_users_file(const std::filesystem::path& file, std::string_view what = {});

}  // namespace simgpu
