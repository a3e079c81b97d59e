#include "write_output.hpp"

#include <fmt/format.h>

#include <unistd.h>
#include <optional>
#include "support/files.hpp"
#include "usage_error.hpp"

namespace simgpu::command {

namespace {

namespace fs = std::filesystem;

/// Opening a name such as /dev/stdout anew would write over what the program has printed there.
std::optional<int> standard_stream_at(const fs::path& file) {
  std::error_code absent;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fs::is_regular_file(file, absent) && fs::equivalent(file, fmt::format("/proc/self/fd/{}", stream), absent))
      return stream;
  }
  return std::nullopt;
}

bool write_through(const fs::path& file, std::string_view text) {
  const auto stream = standard_stream_at(file);
  return stream ? write_all(*stream, text) : write_file(file, text, 0666);
}

}  // namespace

bool is_written_through(const fs::path& file) {
  std::error_code absent;
  return fs::is_symlink(file, absent) || fs::is_other(file, absent);
}

void write_output(const fs::path& file, std::initializer_list<std::string_view> parts) {
  const bool is_written = is_written_through(file) ? write_through(file, fmt::to_string(fmt::join(parts, "")))
                                                   : replace_file(file, parts, 0666);
  if (!is_written) throw UsageError(fmt::format("cannot write {}: {}", file.string(), last_system_error()));
}

}  // namespace simgpu::command
