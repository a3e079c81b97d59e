#include "origins.hpp"

#include <algorithm>
#include <sstream>

#include "support/files.hpp"

namespace simgpu::command {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_searched_file = 4 << 20;
constexpr std::size_t most_searched_entries = 100'000;

std::string code_of(const std::string& line) {
  const std::size_t first = std::min(line.find_first_not_of(" \t"), line.size());
  return line.substr(first, line.find_last_not_of(" \t\r") + 1 - first);
}

bool is_from_a_string(const SourceLocation& at) {
  std::error_code absent;
  return !code_of(at.text).empty() && !fs::exists(at.file, absent);
}

/// A build folder, and the one beside a tracefile, have copies of sources.
bool is_passed_over(const fs::path& folder) {
  std::error_code absent;
  return folder.filename().string().starts_with('.') || folder.extension() == ".sources" ||
         fs::exists(folder / "build.ninja", absent) || fs::exists(folder / "CMakeCache.txt", absent);
}

}  // namespace

void for_each_source_file(const std::function<void(const fs::path&, const std::string&)>& visit) {
  constexpr std::array<std::string_view, 5> reports{".json", ".sarif", ".log", ".html", ".info"};
  std::error_code error;
  fs::recursive_directory_iterator entry(".", fs::directory_options::skip_permission_denied, error);
  for (std::size_t seen = 0; entry != fs::end(entry) && seen < most_searched_entries; entry.increment(error), ++seen) {
    if (entry->is_directory(error) && is_passed_over(*entry)) entry.disable_recursion_pending();
    if (!entry->is_regular_file(error) || entry->file_size(error) > largest_searched_file ||
        std::ranges::count(reports, entry->path().extension().string()) != 0)
      continue;
    const std::string text = read_file(*entry).value_or("");
    if (text.find('\0') == std::string::npos) visit(*entry, text);
  }
}

Origins::Origins(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    std::vector<SourceLocation> places = finding.callers;
    places.insert(places.end(), {finding.where, finding.other.value_or(SourceLocation{}), finding.launched_at});
    for (const SourceLocation& at : places) {
      if (is_from_a_string(at)) matches_[code_of(at.text)];
    }
  }
  if (matches_.empty()) return;
  for_each_source_file([&](const fs::path& file, const std::string& text) { search(file, text); });
}

void Origins::search(const fs::path& file, const std::string& text) {
  for (auto& [code, places] : matches_) {
    if (text.find(code) == std::string::npos) continue;
    std::istringstream lines(text);
    unsigned number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (line.find(code) != std::string::npos) places.push_back({.file = file, .line = number, .text = line});
    }
  }
}

SourceLocation Origins::of(const SourceLocation& at) const {
  if (!is_from_a_string(at)) return at;
  const std::string code = code_of(at.text);
  std::vector<SourceLocation> places = matches_.at(code);
  if (places.size() > 1) std::erase_if(places, [&](const SourceLocation& place) { return place.line != at.line; });
  if (places.size() != 1) return at;
  SourceLocation& found = places.front();
  if (at.column > at.text.find(code)) found.column = at.column - at.text.find(code) + found.text.find(code);
  return found;
}

}  // namespace simgpu::command
