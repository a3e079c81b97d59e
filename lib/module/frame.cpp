#include "module/frame.hpp"

#include <algorithm>
#include <charconv>

#include "module/digest.hpp"
#include "support/fail.hpp"

namespace simgpu {

std::string Frame::wrap(std::string_view body) const {
  return fmt::format("{}{}\n{}{}", magic, version, digest(body), body);
}

std::optional<std::string_view> Frame::unwrap(std::string_view bytes, std::string_view what) const {
  unsigned found = 0;
  std::from_chars(bytes.begin() + magic.size(), bytes.end(), found);
  if (found > version) {
    fail(Errc::invalid_module,
         "{} has format version {}, and this simgpu reads up to {}; update simgpu or compile it again", what, found,
         version);
  }
  const std::string_view rest = bytes.substr(bytes.find('\n') + 1);
  const std::string_view body = rest.substr(std::min(digest_length, rest.size()));
  if (found == 0 || !rest.starts_with(digest(body))) return std::nullopt;
  return body;
}

}  // namespace simgpu
