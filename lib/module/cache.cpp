#include "module/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "core/environment.hpp"
#include "core/files.hpp"
#include "module/digest.hpp"

namespace simgpu::cache {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> chosen_folder() {
  if (const auto folder = environment("SIMGPU_CACHE_DIR")) return *folder;
  if (const auto caches = environment("XDG_CACHE_HOME")) return fs::path(*caches) / "simgpu";
  if (const auto home = environment("HOME")) return fs::path(*home) / ".cache/simgpu";
  return std::nullopt;
}

/// Entries hold machine code that this process will run, so they live in a folder that only its user can reach.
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

std::string checksum(std::string_view key, std::string_view contents) {
  return digest_parts({std::string(key), digest(contents)});
}

}  // namespace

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
  std::string draft = *folder / "draft-XXXXXX";
  const int file = ::mkstemp(draft.data());
  if (file < 0) return;
  ::close(file);
  const bool stored = write_file(draft, checksum(key, contents).append(contents)) &&
                      std::rename(draft.c_str(), (*folder / key).c_str()) == 0;
  if (!stored) ::unlink(draft.c_str());
}

}  // namespace simgpu::cache
