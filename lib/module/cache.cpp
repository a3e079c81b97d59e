#include "module/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <fcntl.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <vector>

#include "module/digest.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"

namespace simgpu::cache {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> chosen_folder() {
  if (const auto folder = environment("SIMGPU_CACHE_DIR")) return *folder;
  if (const auto caches = environment("XDG_CACHE_HOME")) return fs::path(*caches) / "simgpu";
  if (const auto home = environment("HOME")) return fs::path(*home) / ".cache/simgpu";
  return std::nullopt;
}

std::string checksum(std::string_view key, std::string_view contents) {
  return digest_parts({std::string(key), digest(contents)});
}

/// Removes the entries that were used longest ago until a quarter of the limit is free, and the drafts of processes
/// that died.
void trim(const fs::path& folder, std::uint64_t most_bytes) {
  constexpr std::time_t longest_write = 3600;
  std::vector<std::tuple<std::time_t, long, std::uint64_t, fs::path>> entries;  // the last use, the size and the file
  std::uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::end(entry); entry.increment(error)) {
    struct stat status{};
    if (::lstat(entry->path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    if (entry->path().extension() == draft_suffix) {
      if (status.st_mtime + longest_write < std::time(nullptr)) ::unlink(entry->path().c_str());
      continue;
    }
    const timespec used = status.st_atime > status.st_mtime ? status.st_atim : status.st_mtim;
    entries.emplace_back(used.tv_sec, used.tv_nsec, status.st_size, entry->path());
    total += status.st_size;
  }
  std::ranges::sort(entries);
  for (const auto& [seconds, nanoseconds, size, file] : entries) {
    if (total <= most_bytes / 4 * 3) return;
    ::unlink(file.c_str());
    total -= size;
  }
}

/// Looking at every entry is slow, and processes share no count, so it is left to chance: once for each 64th of the
/// limit that is written. The odds against a quarter going by without it are ten million to one.
bool is_time_to_trim(std::string_view key, std::size_t bytes, std::uint64_t most_bytes) {
  return std::hash<std::string_view>()(key) % (most_bytes / 64 + 1) < bytes;
}

}  // namespace

std::optional<fs::path> private_folder() {
  const auto parent = chosen_folder();
  if (!parent) return std::nullopt;
  fs::path folder = *parent / ("user-" + std::to_string(::geteuid()));
  std::error_code ignored;
  fs::create_directories(*parent, ignored);
  ::mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  if (::lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return std::nullopt;
  }
  return folder;
}

std::optional<std::string> load(std::string_view key) {
  const auto folder = private_folder();
  const auto entry = folder ? read_file(*folder / key) : std::nullopt;
  if (!entry || entry->size() < digest_length) return std::nullopt;
  std::string contents = entry->substr(digest_length);
  if (!entry->starts_with(checksum(key, contents))) return std::nullopt;
  return contents;
}

void store(std::string_view key, std::string_view contents) {
  const auto folder = private_folder();
  if (!folder) return;
  static_cast<void>(replace_file(*folder / key, {checksum(key, contents), contents}, S_IRUSR | S_IWUSR));
  const std::uint64_t most_bytes = limit::cache_bytes.value();
  if (is_time_to_trim(key, contents.size(), most_bytes)) trim(*folder, most_bytes);
}

}  // namespace simgpu::cache
