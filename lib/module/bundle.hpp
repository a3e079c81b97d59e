#pragma once

#include <map>
#include <string>

#include "core/source.hpp"

namespace simgpu {

/// The header that every backend supplies.
inline constexpr std::string_view kernel_header_name = "simgpu/kernel.h";

/// The same program, with each header that it names copied into `bundled` and included from there.
///
/// The result needs none of the user's folders, except for a header that a macro names. Those of the system stay out.
Source bundle(const Source& source);

/// Each header that is in no file, by the name that includes it, with a directive that names it in messages.
std::map<std::string, std::string> headers_of(const Source& source);

}  // namespace simgpu
