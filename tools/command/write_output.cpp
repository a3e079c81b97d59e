#include "write_output.hpp"

#include <fmt/format.h>

#include "support/files.hpp"
#include "usage_error.hpp"

namespace simgpu::command {

void write_output(const std::filesystem::path& file, std::initializer_list<std::string_view> parts) {
  // Renaming would put a plain file in the place of a device or a pipe.
  std::error_code absent;
  const bool is_written = std::filesystem::is_other(file, absent)
                              ? write_file(file, fmt::to_string(fmt::join(parts, "")))
                              : replace_file(file, parts, 0666);
  if (!is_written) throw UsageError(fmt::format("cannot write {}: {}", file.string(), last_system_error()));
}

}  // namespace simgpu::command
