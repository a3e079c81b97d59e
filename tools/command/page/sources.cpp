#include "sources.hpp"

#include <algorithm>

#include "../measure_words.hpp"
#include "support/text.hpp"

namespace simgpu::command {
namespace {

constexpr std::size_t longest_line = 240;
/// What all listings together may take, so that the page of a large project still opens at once.
constexpr std::size_t most_listed_bytes = 5'000'000, bytes_for_a_row = 70;

std::string shortened(std::string_view line) {
  line = without_line_end(line);
  return line.size() <= longest_line ? std::string(line) : std::string(line.substr(0, longest_line)) + " …";
}

/// With the word at the column marked.
Markup marked(std::string_view line, unsigned column) {
  const std::string text = shortened(line);
  if (column == 0 || column > std::min(text.size(), longest_line)) return Markup("{}", text);
  const auto is_in_word = [](unsigned char c) { return c == '_' || c > 127 || std::isalnum(c) != 0; };
  const auto start = text.begin() + column - 1;
  const auto end = std::max(std::find_if_not(start, text.end(), is_in_word), start + 1);
  return Markup("{}<mark>{}</mark>{}", std::string_view(text.begin(), start), std::string_view(start, end),
                std::string_view(end, text.end()));
}

std::string describe_branch(const std::vector<std::uint64_t>& arms) {
  if (arms.size() == 2) return arms[0] == 0 ? "A condition here was never true." : "A condition here was never false.";
  return fmt::format("Of the {} ways out of this switch, {} never ran.", arms.size(), std::ranges::count(arms, 0U));
}

}  // namespace

Sources::Sources(const Verdict& verdict) : verdict_(verdict) {
  for (const auto& [source, measures] : verdict.measures.files) {
    if (!source.text.empty() && !source.name.starts_with("simgpu/") &&
        (!measures.lines.empty() || !measures.traffic.empty()))
      write_notes(files_.emplace_back(File{&source, &measures, lines_of(source.text)}));
  }
  const std::vector<Finding>& findings = verdict.tally.findings();
  for (std::size_t index = 0; index < findings.size(); ++index) {
    for (const SourceLocation& at : {findings[index].where, findings[index].other.value_or(SourceLocation{})}) {
      if (const auto file = file_of(at)) files_[*file].findings[at.line].insert(index);
    }
  }
  choose_lines();
}

void Sources::write_notes(File& file) {
  std::set<std::pair<unsigned, std::string>> told;
  for (const auto& [place, arms] : file.measures->branches) {
    const auto untaken = std::ranges::count(arms, 0U);
    if (untaken == 0 || untaken == std::ssize(arms) || !told.emplace(place[0], describe_branch(arms)).second) continue;
    file.partial.insert(place[0]);
    file.notes[place[0]].add("<p>{}", describe_branch(arms));
  }
  for (const auto& [key, traffic] : file.measures->traffic) {
    if (!is_wasteful(traffic)) continue;
    file.wasteful.insert(key.line);
    file.notes[key.line].add("<p>In kernel {}, {}.", shortened(key.kernel), describe(key, traffic));
  }
}

std::optional<std::size_t> Sources::file_of(const SourceLocation& at) const {
  const auto named = std::ranges::equal_range(files_, at.file, {},
                                              [](const File& file) -> const std::string& { return file.source->name; });
  const auto found = std::ranges::find_if(named, [&](const File& file) {
    return at.line - 1 < file.lines.size() && file.lines[at.line - 1].starts_with(at.text);
  });
  return found != named.end() ? std::optional<std::size_t>(found - files_.begin()) : std::nullopt;
}

// Lines are taken in the order of their interest, until there is no more room.
void Sources::choose_lines() {
  std::size_t bytes = 0;
  const auto show = [&](File& file, std::size_t middle, std::size_t around) {
    for (std::size_t line = std::max(middle, around + 1) - around; line <= std::min(middle + around, file.lines.size());
         ++line) {
      if (bytes > most_listed_bytes || !file.shown.insert(line).second) continue;
      bytes += bytes_for_a_row + Markup("{}", shortened(file.lines[line - 1])).html().size();
      if (const auto note = file.notes.find(line); note != file.notes.end()) bytes += note->second.html().size();
    }
  };
  for (File& file : files_) {
    for (const auto& [line, findings] : file.findings) show(file, line, 2);
    for (const unsigned line : file.wasteful) show(file, line, 2);
  }
  for (File& file : files_) {
    for (const auto& [line, count] : file.measures->lines) {
      if (count == 0 || file.partial.contains(line)) show(file, line, 1);
    }
  }
  for (File& file : files_) {
    for (const auto& [line, count] : file.measures->lines) show(file, line, 3);
  }
}

Markup Sources::link(std::optional<std::size_t> file, const std::string& name, unsigned line) const {
  const std::string place = line == 0 ? name : fmt::format("{}:{}", name, line);
  if (!file || !files_[*file].shown.contains(line)) return Markup("<code>{}</code>", place);
  return Markup("<a href=#s{}-{}><code>{}</code></a>", *file, line, place);
}

Markup Sources::link_to(const SourceLocation& at) const { return link(file_of(at), at.file, at.line); }

Markup Sources::link_to(const report::SourceFile& source, unsigned line) const {
  const auto found = std::ranges::find(files_, &source, &File::source);
  return link(found != files_.end() ? std::optional<std::size_t>(found - files_.begin()) : std::nullopt, source.name,
              line);
}

Markup Sources::excerpt(const SourceLocation& at) const {
  const auto file = file_of(at);
  if (!file && at.text.empty()) return {};
  const auto neighbour = [&](unsigned line) {
    if (!file || line - 1 >= files_[*file].lines.size()) return Markup();
    return Markup("<div><i>{}</i><code>{}</code></div>", line, shortened(files_[*file].lines[line - 1]));
  };
  return Markup("<div class=excerpt>{}<div class=found><i>{}</i><code>{}</code></div>{}</div>", neighbour(at.line - 1),
                at.line, marked(file ? files_[*file].lines[at.line - 1] : at.text, at.column), neighbour(at.line + 1));
}

Markup Sources::row(std::size_t index, unsigned line) const {
  const File& file = files_[index];
  const auto count = file.measures->lines.find(line);
  const bool is_code = count != file.measures->lines.end();
  const char* kind = "plain";
  if (is_code) kind = count->second == 0 ? "never" : "ran";
  if (file.partial.contains(line)) kind = "partial";
  if (file.wasteful.contains(line)) kind = "waste";
  Markup notes = file.notes.contains(line) ? file.notes.at(line) : Markup();
  if (const auto found = file.findings.find(line); found != file.findings.end()) {
    kind = "found";
    for (const std::size_t finding : found->second)
      notes.add("<p><a href=#f{0}>Finding {0}: {1}</a>", finding + 1,
                to_string(verdict_.tally.findings()[finding].kind));
  }
  return Markup("<div class={} id=s{}-{}><i>{}</i><b>{}</b><code>{}</code>{}</div>", kind, index, line, line,
                is_code ? with_commas(count->second) : "", shortened(file.lines[line - 1]), notes);
}

Markup Sources::listings() const {
  constexpr std::size_t most_open = 3;
  Markup all;
  for (std::size_t index = 0; index < files_.size(); ++index) {
    const File& file = files_[index];
    Coverage coverage;
    coverage.add(*file.measures);
    all.add("<details{}><summary><code>{}</code> <span class=aside>", files_.size() <= most_open ? " open" : "",
            file.source->name);
    if (coverage.lines.all != 0)
      all.add("<meter aria-hidden=true value={0} max={1}></meter> {0} of {1} lines ran", coverage.lines.hit,
              coverage.lines.all);
    if (const std::size_t count = file.wasteful.size(); count != 0)
      all.add("{}{} traffic", coverage.lines.all != 0 ? "; " : "",
              count == 1 ? "1 line wastes" : fmt::format("{} lines waste", count));
    all.add("</span></summary><div class=listing>");
    std::size_t next = 1;
    const auto skip_to = [&](std::size_t line) {
      if (line == next + 1) all.add("{}", row(index, next));
      if (line > next + 1) all.add("<div class=gap>Lines {} to {} are left out.</div>", next, line - 1);
    };
    for (const unsigned line : file.shown) {
      skip_to(line);
      all.add("{}", row(index, line));
      next = line + 1;
    }
    skip_to(file.lines.size() + 1);
    all.add("</div></details>\n");
  }
  return all;
}

}  // namespace simgpu::command
