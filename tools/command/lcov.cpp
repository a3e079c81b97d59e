#include "lcov.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure_words.hpp"
#include "module/digest.hpp"
#include "origins.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "write_output.hpp"

namespace simgpu::command {
namespace {

namespace fs = std::filesystem;
using report::SourceFile;

/// A file that has a source's text, after so many lines of its own.
struct Home {
  fs::path file;
  std::int64_t lines_before = 0;
};

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (const std::string_view line : lines_of(text)) (plain += without_line_end(line)) += '\n';
  return plain;
}

bool fits_on_a_line(const fs::path& file) { return file.string().find_first_of("\r\n") == std::string::npos; }

/// A source with no text is one that a `#line` has named.
bool is_at_its_name(const SourceFile& source) {
  std::error_code absent;
  return fs::is_regular_file(source.name, absent) && fits_on_a_line(fs::absolute(source.name)) &&
         (source.text.empty() ||
          with_plain_line_ends(read_file(source.name).value_or("")) == with_plain_line_ends(source.text));
}

/// A program may have read its kernels from a file, or have them in a string among its own code.
std::map<const SourceFile*, std::vector<Home>> search_for(const std::vector<const SourceFile*>& sources) {
  struct Wanted {
    const SourceFile* source;
    std::string code;
    std::int64_t blank_lines;
  };
  std::vector<Wanted> wanted;
  for (const SourceFile* source : sources) {
    const std::string text = with_plain_line_ends(source->text);
    const std::size_t first = text.find_first_not_of(" \t\n");
    if (first == std::string::npos) continue;
    wanted.push_back({source, text.substr(first, text.find_last_not_of(" \t\n") + 1 - first),
                      std::ranges::count(text.substr(0, first), '\n')});
  }
  std::map<const SourceFile*, std::vector<Home>> homes;
  if (wanted.empty()) return homes;
  for_each_source_file([&](const fs::path& file, const std::string& saved) {
    const std::string text = with_plain_line_ends(saved);
    for (const auto& [source, code, blank_lines] : wanted) {
      if (const std::size_t at = text.find(code); at != std::string::npos && fits_on_a_line(fs::absolute(file)))
        homes[source].push_back({file, std::ranges::count(text.substr(0, at), '\n') - blank_lines});
    }
  });
  return homes;
}

Home write_beside(const fs::path& tracefile, const SourceFile& source) {
  std::string name = fs::path(source.name).filename().string().substr(0, 100);
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, '_');
  const fs::path folder = is_written_through(tracefile) ? "coverage.sources" : tracefile.string() + ".sources";
  fs::create_directories(folder);
  const fs::path file = folder / fmt::format("{:.8}-{}", digest(source.text), name);
  write_output(file, {with_plain_line_ends(source.text)});
  return {file};
}

std::string record_of(const report::FileMeasures& file, const Home& home) {
  Coverage coverage;
  coverage.add(file);
  std::string text = fmt::format("TN:\nSF:{}\n", fs::absolute(home.file).lexically_normal().string());
  const auto add = [&]<class... Args>(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
  };
  for (const auto& [place, count] : file.functions) add("FN:{},{}\n", place.first + home.lines_before, place.second);
  for (const auto& [place, count] : file.functions) add("FNDA:{},{}\n", count, place.second);
  add("FNF:{}\nFNH:{}\n", coverage.functions.all, coverage.functions.hit);
  std::map<unsigned, unsigned> blocks;  // by line
  for (const auto& [place, arms] : file.branches) {
    const unsigned block = blocks[place[0]]++;
    const bool was_reached = std::ranges::any_of(arms, std::identity());
    for (std::size_t arm = 0; arm < arms.size(); ++arm)
      add("BRDA:{},{},{},{}\n", place[0] + home.lines_before, block, arm,
          was_reached ? std::to_string(arms[arm]) : "-");
  }
  add("BRF:{}\nBRH:{}\n", coverage.arms.all, coverage.arms.hit);
  for (const auto& [line, count] : file.lines) add("DA:{},{}\n", line + home.lines_before, count);
  add("LF:{}\nLH:{}\nend_of_record\n", coverage.lines.all, coverage.lines.hit);
  return text;
}

}  // namespace

void write_tracefile(const fs::path& file, const report::Measures& measures) {
  std::string text;
  std::vector<const SourceFile*> homeless;
  for (const auto& [source, own] : measures.files) {
    if (own.lines.empty()) continue;
    if (is_at_its_name(source)) {
      text += record_of(own, {source.name});
    } else if (!source.text.empty()) {
      homeless.push_back(&source);
    }
  }
  auto homes = search_for(homeless);
  for (const SourceFile* source : homeless) {
    std::vector<Home>& found = homes[source];
    if (found.size() > 1)
      std::erase_if(found, [&](const Home& home) { return home.file.filename() != fs::path(source->name).filename(); });
    text += record_of(measures.files.at(*source), found.size() == 1 ? found.front() : write_beside(file, *source));
  }
  write_output(file, {text});
}

}  // namespace simgpu::command
