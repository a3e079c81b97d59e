#include "write_output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "support/files.hpp"
#include "usage_error.hpp"

namespace simgpu::command {

void write_output(const std::filesystem::path& file, std::initializer_list<std::string_view> parts) {
  // Renaming would put a plain file in the place of a device or a pipe.
  std::error_code absent;
  const bool in_place = std::filesystem::is_other(file, absent);
  const std::string draft = in_place ? file.string() : fmt::format("{}.{}.part", file.string(), ::getpid());
  // Where the file system allows, the draft has no name until it is whole, so that a killed process leaves nothing.
  const int nameless =
      in_place ? -1 : ::open((file.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  const int output = nameless >= 0 ? nameless : ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  bool is_whole =
      output >= 0 && std::ranges::all_of(parts, [&](std::string_view part) { return write_all(output, part); });
  if (is_whole && nameless >= 0) {
    ::unlink(draft.c_str());
    is_whole = ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", nameless).c_str(), AT_FDCWD, draft.c_str(),
                        AT_SYMLINK_FOLLOW) == 0;
  }
  if (output >= 0) is_whole = ::close(output) == 0 && is_whole;
  if (is_whole && (in_place || std::rename(draft.c_str(), file.c_str()) == 0)) return;
  const std::string cause = last_system_error();
  if (!in_place) ::unlink(draft.c_str());
  throw UsageError(fmt::format("cannot write {}: {}", file.string(), cause));
}

}  // namespace simgpu::command
