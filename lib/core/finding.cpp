#include <fmt/format.h>
#include <unistd.h>
#include <simgpu/finding.hpp>

#include <algorithm>
#include <ostream>
#include <span>

#include "core/wording.hpp"
#include "support/environment.hpp"

namespace simgpu {
namespace {

struct Colors {
  std::string_view place{}, kind{}, caret{}, plain{};
};
constexpr Colors terminal{"\033[1m", "\033[1;31m", "\033[1;32m", "\033[0m"};

std::string place(const SourceLocation& at) {
  if (at.line == 0) return at.file;
  if (at.column == 0) return fmt::format("{}:{}", at.file, at.line);
  return fmt::format("{}:{}:{}", at.file, at.line, at.column);
}

/// The line with a caret under the column.
std::string excerpt(const SourceLocation& at, const Colors& colors) {
  if (at.text.empty()) return {};
  auto text = fmt::format("\n{:5} | {}", at.line, at.text);
  if (at.column == 0 || at.column > at.text.size()) return text;
  text += "\n      | ";
  for (const char c : std::string_view(at.text).substr(0, at.column - 1)) {
    const bool continues_utf8 = (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
    if (!continues_utf8) text += c == '\t' ? '\t' : ' ';
  }
  return fmt::format("{}{}^{}", text, colors.caret, colors.plain);
}

std::string describe(const Finding& finding, const Colors& colors) {
  auto text =
      fmt::format("{}{}: {}{}:{} {}{}", colors.place, finding.where.file.empty() ? "simgpu" : place(finding.where),
                  colors.kind, to_string(finding.kind), colors.plain, finding.message, excerpt(finding.where, colors));
  for (const auto& caller : finding.callers)
    text += fmt::format("\n  called from {} at {}", caller.function, place(caller));
  if (finding.other) {
    text += fmt::format("\n  {} at {}{}{}{}",
                        finding.kind == Finding::Kind::uninitialized ? "its origin is" : "the other is", colors.place,
                        place(*finding.other), colors.plain, excerpt(*finding.other, colors));
  }
  if (finding.kind == Finding::Kind::missing_wait || finding.kernel.empty()) {
    return finding.count > 1 ? fmt::format("{}\n  {} times", text, finding.count) : text;
  }
  text += fmt::format("\n  in kernel {}, {}", finding.kernel,
                      describe_work_item({finding.work_item, finding.group, finding.local_id}, finding.language));
  if (!finding.launched_at.file.empty()) text += "; launched at " + place(finding.launched_at);
  text += fmt::format("; seed {}", finding.seed);
  if (finding.count > 1) text += fmt::format("; {} times", finding.count);
  return text;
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
    case Finding::Kind::uninitialized: return "uninitialized";
    case Finding::Kind::data_race: return "data-race";
    case Finding::Kind::barrier_divergence: return "barrier-divergence";
    case Finding::Kind::warp_sync: return "warp-sync";
    case Finding::Kind::access_flags: return "access-flags";
    case Finding::Kind::non_finite: return "non-finite";
    case Finding::Kind::use_after_free: return "use-after-free";
    case Finding::Kind::missing_wait: return "missing-wait";
    case Finding::Kind::leak: return "leak";
    case Finding::Kind::address_space: return "address-space";
    case Finding::Kind::aliasing: return "aliasing";
  }
  return "unknown";
}

std::vector<Finding::Kind> finding_kinds() {
  std::vector<Finding::Kind> kinds;
  for (Finding::Kind kind{}; to_string(kind) != "unknown"; kind = static_cast<Finding::Kind>(kinds.size()))
    kinds.push_back(kind);
  return kinds;
}

std::string describe_work_item(const WorkItem& item, Language language) {
  const auto& id = language == Language::cuda ? item.local_id : item.id;
  const auto& group = item.group;
  std::size_t axes = 3;
  while (axes > 1 && id.at(axes - 1) == 0 && group.at(axes - 1) == 0) --axes;
  const auto spelled = [&](std::span<const std::uint64_t> coordinates) {
    const auto text = fmt::to_string(fmt::join(coordinates.first(axes), ", "));
    return axes == 1 ? text : '(' + text + ')';
  };
  return fmt::format("{} {} of {} {}", terms_of(language).work_item, spelled(id), terms_of(language).group,
                     spelled(group));
}

std::string to_string(const Finding& finding) { return describe(finding, {}); }

std::string to_string_for_stderr(const Finding& finding) {
  const bool in_color = ::isatty(STDERR_FILENO) != 0 && !environment("NO_COLOR") && environment("TERM") != "dumb";
  return describe(finding, in_color ? terminal : Colors{});
}

std::ostream& operator<<(std::ostream& out, Finding::Kind kind) { return out << to_string(kind); }
std::ostream& operator<<(std::ostream& out, const Finding& finding) { return out << to_string(finding); }

Fault::Fault(std::vector<Finding> findings)
    : Error(Errc::fault, report(findings)),
      findings_(std::make_shared<const std::vector<Finding>>(std::move(findings))) {}

}  // namespace simgpu
