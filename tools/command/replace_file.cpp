#include "replace_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "array.hpp"

namespace simgpu::command {

void replace_file(const std::filesystem::path& file, std::initializer_list<std::string_view> parts) {
  // Renaming would put a plain file in the place of a device or a pipe.
  std::error_code absent;
  const bool in_place = std::filesystem::is_other(file, absent);
  const std::string draft = in_place ? file.string() : fmt::format("{}.{}.part", file.string(), ::getpid());
  std::ofstream stream(draft, std::ios::binary);
  for (const std::string_view part : parts) stream << part;
  stream.close();
  if (stream && (in_place || std::rename(draft.c_str(), file.c_str()) == 0)) return;
  const std::string cause = std::generic_category().message(errno);
  if (!in_place) ::unlink(draft.c_str());
  throw UsageError(fmt::format("cannot write {}: {}", file.string(), cause));
}

}  // namespace simgpu::command
