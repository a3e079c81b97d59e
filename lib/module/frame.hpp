/// The wrapping of a file that users keep: a line with magic words and the format's version, a digest, and the body.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace simgpu {

struct Frame {
  std::string_view magic;
  unsigned version = 0;  ///< The one that is written, and the latest that is read.

  [[nodiscard]] std::string wrap(std::string_view body) const;
  /// The body of bytes that begin with the magic words, or nothing if they are damaged. A later version is
  /// `Errc::invalid_module`, with `what` as their name.
  [[nodiscard]] std::optional<std::string_view> unwrap(std::string_view bytes, std::string_view what) const;
};

}  // namespace simgpu
