#pragma once

#include <simgpu/export.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace simgpu {

/// The length of a digest, in hexadecimal digits.
inline constexpr std::size_t digest_length = 32;

/// A 128-bit hash that guards against accidents, not attacks.
SIMGPU_API std::string digest(std::string_view bytes);

/// A hash of the parts and of where each ends.
SIMGPU_API std::string digest_parts(const std::vector<std::string>& parts);

/// A digest of this library's own code, so that no build trusts another's cache entries.
std::string_view build_fingerprint();

}  // namespace simgpu
