// Preloaded, it lets only half of a write reach a file under MOCK_DISK. The disk is then full, or with MOCK_DISK_KILLS
// the process dies.
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>

namespace {

bool fails(int file, const void* bytes, std::size_t count) {
  const char* folder = std::getenv("MOCK_DISK");
  std::array<char, 4096> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(file);
  if (folder == nullptr || ::readlink(link.c_str(), path.data(), path.size() - 1) < 0 ||
      !std::string(path.data()).starts_with(folder))
    return false;
  ::syscall(SYS_write, file, bytes, count / 2);
  if (std::getenv("MOCK_DISK_KILLS") != nullptr) std::raise(SIGKILL);
  errno = ENOSPC;
  return true;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ssize_t write(int file, const void* bytes, std::size_t count) {
  return fails(file, bytes, count) ? -1 : ::syscall(SYS_write, file, bytes, count);
}

ssize_t writev(int file, const iovec* parts, int count) {
  return count > 0 && fails(file, parts->iov_base, parts->iov_len) ? -1 : ::syscall(SYS_writev, file, parts, count);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
