#include "module/digest.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace simgpu {

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_parts(const std::vector<std::string>& parts) {
  std::string digests;
  for (const std::string& part : parts) digests += digest(part);
  return digest(digests);
}

}  // namespace simgpu
