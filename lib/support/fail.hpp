#pragma once

#include <fmt/format.h>
#include <simgpu/error.hpp>

#include <string_view>
#include <utility>

namespace simgpu {

/// Throws an error that the user can mend.
template <class... Args>
[[noreturn]] void fail(Errc code, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

/// Throws an error that only a change to simgpu can mend.
[[noreturn]] inline void fail_internally(std::string_view cause) {
  fail(Errc::internal, "internal error in simgpu, please report it: {}", cause);
}

/// An assertion that every build keeps, since a check that has gone wrong must not pass a kernel as clean.
inline void require(bool holds, std::string_view invariant) {
  if (!holds) [[unlikely]]
    fail_internally(fmt::format("it does not hold that {}", invariant));
}

}  // namespace simgpu
