#include "device/chart.hpp"

#include <algorithm>
#include <utility>

#include "report/outbox.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t most_recent = 2048, most_shown = 40;

}  // namespace

void Chart::add(Finding::Step step) {
  if (opening_.size() < most_shown) opening_.push_back(step);
  if (recent_.size() == most_recent) recent_.pop_front();
  recent_.push_back(std::move(step));
}

std::uint64_t Chart::add_command(std::uint64_t queue, Row& row, const std::string& name) {
  row.last = row.reached = std::max(row.reached, host_) + 1;
  furthest_ = std::max(furthest_, row.last);
  has_news_ = true;
  add({queue, row.last, name, std::exchange(row.awaited, {})});
  return row.last;
}

void Chart::add_event_wait(std::uint64_t queue, Row& row, const Mark& awaited) {
  constexpr std::size_t most_arrows = 8;
  row.reached = std::max(row.reached, awaited.reached);
  if (awaited.queue != queue && awaited.last != 0 && row.awaited.size() < most_arrows)
    row.awaited.push_back({awaited.queue, awaited.last});
}

void Chart::add_host_wait(const std::optional<Mark>& awaited) {
  if (!has_news_ || (awaited && awaited->last == 0)) return;
  host_ = std::max(host_, awaited ? awaited->reached : furthest_) + 1;
  Finding::Step step{.column = host_, .name = awaited ? "waits" : "waits for all"};
  if (awaited) step.after.push_back({awaited->queue, awaited->last});
  has_news_ = awaited.has_value();
  add(std::move(step));
  report::Outbox::get().chart(this, opening_);
}

void Chart::surround(std::vector<Finding::Step>& timeline) const {
  constexpr std::uint64_t columns_around = 3;
  if (timeline.size() == 1) timeline.push_back({.column = host_ + 1, .name = "uses the memory", .is_party = true});
  const std::vector<Finding::Step> parties = std::exchange(timeline, {});
  const auto is_same = [](const Finding::Step& a, const Finding::Step& b) {
    return a.queue == b.queue && a.column == b.column;
  };
  for (const Finding::Step& step : recent_) {
    const auto has = [&](const auto& test) { return std::ranges::any_of(parties, test); };
    const bool is_party = has([&](const Finding::Step& party) { return is_same(party, step); });
    const bool is_near = has([&](const Finding::Step& party) {
      return step.column + columns_around >= party.column && step.column <= party.column + columns_around;
    });
    if (!is_party && (!is_near || timeline.size() >= most_shown)) continue;
    timeline.push_back(step);
    timeline.back().is_party = is_party;
  }
  for (const Finding::Step& party : parties) {
    if (std::ranges::none_of(timeline, [&](const Finding::Step& step) { return is_same(party, step); }))
      timeline.push_back(party);
  }
}

}  // namespace simgpu::sim
