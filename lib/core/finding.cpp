#include <fmt/format.h>
#include <simgpu/finding.hpp>

#include <algorithm>
#include <ostream>
#include <span>

namespace simgpu {
namespace {

std::string place(const SourceLocation& at) {
  if (at.line == 0) return at.file;
  if (at.column == 0) return fmt::format("{}:{}", at.file, at.line);
  return fmt::format("{}:{}:{}", at.file, at.line, at.column);
}

/// The line with a caret under the column.
std::string excerpt(const SourceLocation& at) {
  if (at.text.empty()) return {};
  auto text = fmt::format("\n{:5} | {}", at.line, at.text);
  if (at.column == 0 || at.column > at.text.size()) return text;
  text += "\n      | ";
  for (const char c : std::string_view(at.text).substr(0, at.column - 1)) {
    const bool continues_utf8 = (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
    if (!continues_utf8) text += c == '\t' ? '\t' : ' ';
  }
  return text + '^';
}

std::string work_item(const Finding& finding) {
  std::size_t axes = 3;
  while (axes > 1 && finding.work_item.at(axes - 1) == 0 && finding.group.at(axes - 1) == 0) --axes;
  const auto id = [&](std::span<const std::uint64_t> coordinates) {
    const auto text = fmt::to_string(fmt::join(coordinates.first(axes), ", "));
    return axes == 1 ? text : '(' + text + ')';
  };
  return fmt::format("work-item {} of group {}", id(finding.work_item), id(finding.group));
}

std::string report(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) text += (text.empty() ? "" : "\n") + to_string(finding);
  return text;
}

}  // namespace

std::string_view to_string(Finding::Kind kind) noexcept {
  switch (kind) {
    case Finding::Kind::out_of_bounds: return "out-of-bounds";
    case Finding::Kind::misaligned: return "misaligned";
    case Finding::Kind::division_by_zero: return "division-by-zero";
    case Finding::Kind::assertion: return "assertion";
    case Finding::Kind::hang: return "hang";
  }
  return "unknown";
}

std::string to_string(const Finding& finding) {
  auto text = fmt::format("{}: {}: {}{}", place(finding.where), to_string(finding.kind), finding.message,
                          excerpt(finding.where));
  for (const auto& caller : finding.callers)
    text += fmt::format("\n  called from {} at {}", caller.function, place(caller));
  if (finding.other) text += fmt::format("\n  the other is at {}{}", place(*finding.other), excerpt(*finding.other));
  text += fmt::format("\n  in kernel {}, {}", finding.kernel, work_item(finding));
  if (!finding.launched_at.file.empty()) text += "; launched at " + place(finding.launched_at);
  text += fmt::format("; seed {}", finding.seed);
  if (finding.count > 1) text += fmt::format("; {} times", finding.count);
  return text;
}

std::ostream& operator<<(std::ostream& out, Finding::Kind kind) { return out << to_string(kind); }
std::ostream& operator<<(std::ostream& out, const Finding& finding) { return out << to_string(finding); }

Fault::Fault(std::vector<Finding> findings)
    : Error(Errc::fault, report(findings)),
      findings_(std::make_shared<const std::vector<Finding>>(std::move(findings))) {}

}  // namespace simgpu
