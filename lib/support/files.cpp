#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace simgpu {
namespace {

void close_keeping_errno(int file) {
  const int cause = errno;
  ::close(file);
  errno = cause;
}

}  // namespace

std::optional<std::string> read_file(const std::filesystem::path& path, std::uint64_t most) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string contents;
  std::array<char, 16384> chunk{};
  ssize_t count = 0;
  while (contents.size() <= most && (count = TEMP_FAILURE_RETRY(::read(file, chunk.data(), chunk.size()))) > 0) {
    contents.append(chunk.data(), static_cast<std::size_t>(count));
  }
  close_keeping_errno(file);
  if (count < 0) return std::nullopt;
  return contents;
}

bool write_all(int file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(file, contents.data(), contents.size()));
    if (count < 0) return false;
    contents.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool write_file(const std::filesystem::path& path, std::string_view contents, unsigned mode) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
  if (file < 0) return false;
  if (write_all(file, contents)) return ::close(file) == 0;
  close_keeping_errno(file);
  return false;
}

bool replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts, unsigned mode) {
  const std::string draft = fmt::format("{}.{}{}", path.string(), ::gettid(), draft_suffix);
  // Where the file system allows, the draft has no name until it is whole, so that a killed process leaves nothing.
  const int nameless = ::open((path.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  const int file = nameless >= 0 ? nameless : ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
  if (file < 0) return false;
  bool is_whole = std::ranges::all_of(parts, [&](std::string_view part) { return write_all(file, part); });
  if (is_whole && nameless >= 0) {
    ::unlink(draft.c_str());
    const std::string source = fmt::format("/proc/self/fd/{}", nameless);
    is_whole = ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }
  if (::close(file) == 0 && is_whole && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  const int cause = errno;
  ::unlink(draft.c_str());
  errno = cause;
  return false;
}

std::shared_ptr<void> map_shared_file(const std::filesystem::path& path, std::size_t bytes) {
  const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return nullptr;
  errno = ::posix_fallocate(file, 0, static_cast<off_t>(bytes));
  void* pages = errno == 0 ? ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  ::close(file);
  if (pages == MAP_FAILED) return nullptr;
  return {pages, [bytes](void* own) { ::munmap(own, bytes); }};
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace simgpu
