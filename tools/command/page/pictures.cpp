#include "pictures.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/wording.hpp"

namespace simgpu::command {
namespace {

using Step = Finding::Step;
using Touchers = std::set<std::pair<std::uint64_t, std::uint32_t>>;  // groups, and work-items in them

Markup cell_of(const Touchers& touchers, bool names_groups, bool writes) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names;
  for (const auto& [group, item] : touchers)
    names.push_back(names_groups ? fmt::format("{}:{}", group, item) : std::to_string(item));
  if (names.size() > most_named) {
    names.resize(most_named);
    names.emplace_back("…");
  }
  return Markup("<td class={}>{}", writes ? "write" : "read", fmt::to_string(fmt::join(names, " ")));
}

class TimelinePicture {
 public:
  explicit TimelinePicture(const std::vector<Step>& steps) : steps_(steps) {
    std::map<std::uint64_t, std::size_t> letters;  // of each column's longest name
    for (const Step& step : steps) {
      rows_[step.queue];
      letters[step.column] = std::max(letters[step.column], label_of(step).size());
    }
    for (auto& [queue, middle] : rows_) middle = std::exchange(height_, height_ + row_height) + row_height / 2;
    for (const auto& [column, count] : letters) {
      columns_[column] = {width_, static_cast<int>(count) * letter_width + 2 * padding};
      width_ += columns_[column].width + gap;
    }
  }

  [[nodiscard]] Markup draw() const {
    Markup picture(R"(<svg role=img aria-label="{0}" viewBox="0 0 {1} {2}" width={1} style="min-width:{3}px">)",
                   describe(), width_, height_, 3 * width_ / 4);
    for (const auto& [queue, middle] : rows_) {
      picture.add(R"(<path class=row d="M{} {}H{}"/><text x=0 y={}>{}</text>)", left - padding, middle, width_, middle,
                  name_of(queue));
    }
    for (const Step& step : steps_) picture.add("{}", waits_of(step));
    std::vector<const Step*> parties;
    for (const Step& step : steps_) {
      if (step.is_party) parties.push_back(&step);
    }
    if (parties.size() == 2) {
      picture.add(R"(<path class=missing d="M{} {}L{} {}"/>)", centre_of(*parties[0]), rows_.at(parties[0]->queue),
                  centre_of(*parties[1]), rows_.at(parties[1]->queue));
    }
    for (const Step& step : steps_) {
      const auto [x, width] = columns_.at(step.column);
      const char* kind = step.queue ? "command" : "host";
      picture.add(
          R"(<g class={}><title>{}</title><rect x={} y={} width={} height={} rx=4 /><text x={} y={}>{}</text></g>)",
          step.is_party ? "party" : kind, step.name, x, rows_.at(step.queue) - box_height / 2, width, box_height,
          centre_of(step), rows_.at(step.queue), label_of(step));
    }
    picture.add("</svg>");
    return picture;
  }

 private:
  struct Column {
    int x = 0, width = 0;
  };

  static constexpr int left = 112, row_height = 44, box_height = 26, letter_width = 8, padding = 7, gap = 22;

  static std::string name_of(const std::optional<std::uint64_t>& queue) {
    if (!queue) return "host";
    return *queue == 0 ? "default queue" : fmt::format("queue {}", *queue);
  }

  static std::string label_of(const Step& step) {
    constexpr std::size_t longest = 18;
    const std::string name = step.name.substr(step.name.starts_with("a ") ? 2 : step.name.starts_with("an ") ? 3 : 0);
    return name.size() <= longest ? name : name.substr(0, longest - 3) + "...";
  }

  [[nodiscard]] int centre_of(const Step& step) const {
    return columns_.at(step.column).x + columns_.at(step.column).width / 2;
  }

  [[nodiscard]] std::string describe() const {
    std::vector<std::string> parts;
    parts.reserve(steps_.size());
    for (const Step& step : steps_)
      parts.push_back(fmt::format("{}: {:.40}{}", name_of(step.queue), step.name, step.is_party ? " (unordered)" : ""));
    return fmt::to_string(fmt::join(parts, "; "));
  }

  [[nodiscard]] Markup waits_of(const Step& step) const {
    Markup lines;
    if (!step.queue && step.after.empty() && !step.is_party)
      lines.add(R"(<path class=wait d="M{} {}V{}"/>)", centre_of(step), rows_.at(step.queue), height_ - padding);
    for (const auto& [queue, column] : step.after) {
      const auto is_it = [&, queue = queue, column = column](const Step& each) {
        return each.queue == queue && each.column == column;
      };
      if (std::ranges::none_of(steps_, is_it)) continue;
      const int end = columns_.at(step.column).x;
      lines.add(R"(<path class=wait d="M{} {}H{}V{}H{}m-5 -4l5 4l-5 4"/>)",
                columns_.at(column).x + columns_.at(column).width, rows_.at(queue), end - 2 * gap / 3,
                rows_.at(step.queue), end);
    }
    return lines;
  }

  const std::vector<Step>& steps_;
  std::map<std::optional<std::uint64_t>, int> rows_;  // their middles
  std::map<std::uint64_t, Column> columns_;
  int width_ = left, height_ = 0;
};

}  // namespace

Markup picture_of_race(const Finding& finding) {
  constexpr std::size_t most_cells = 12;
  if (finding.conflicts.empty()) return {};
  const Finding::Conflict& first = finding.conflicts.front();
  std::map<std::int64_t, std::array<Touchers, 2>> cells;
  std::set<std::uint64_t> groups;
  for (const auto& [offset, size, sides] : finding.conflicts) {
    if (cells.size() == most_cells && !cells.contains(offset)) continue;
    for (std::size_t side = 0; side < 2; ++side) {
      cells[offset].at(side).emplace(sides.at(side).group, sides.at(side).item);
      groups.insert(sides.at(side).group);
    }
  }
  Markup table("<tr><th>bytes");
  for (const auto& [offset, touchers] : cells)
    table.add("<th>{}–{}", offset, static_cast<std::int64_t>(offset + first.size_bytes - 1));
  const std::array lines{finding.where.line, finding.other.value_or(finding.where).line};
  for (std::size_t side = 0; side < 2; ++side) {
    const bool writes = first.sides.at(side).writes;
    table.add("<tr><th scope=row>{} on line {} by", writes ? "written" : "read", lines.at(side));
    for (const auto& [offset, touchers] : cells) table.add("{}", cell_of(touchers.at(side), groups.size() > 1, writes));
  }
  const auto [item, group, memory] = terms_of(finding.language);
  const std::string key = groups.size() > 1
                              ? fmt::format("Each pair is a {0} and a {1} in that {0}.", group, item)
                              : fmt::format("The numbers are {}s of {} {}.", item, group, *groups.begin());
  return Markup(
      "<figure><div class=scroll tabindex=0><table class=cells>{}</table></div><figcaption>Who touched the first "
      "cells of this race, with nothing to order them. {}</figcaption></figure>",
      table, key);
}

Markup picture_of_timeline(const std::vector<Step>& steps) {
  if (steps.empty()) return {};
  const char* missing =
      std::ranges::any_of(steps, &Step::is_party) ? " Nothing orders the two that the dashed line joins." : "";
  return Markup(
      "<figure><div class=scroll tabindex=0>{}</div><figcaption>Each row runs from left to right, and a solid "
      "line is a wait.{} Widths are not times.</figcaption></figure>",
      TimelinePicture(steps).draw(), missing);
}

}  // namespace simgpu::command
