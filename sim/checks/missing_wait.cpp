#include "checks/missing_wait.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace simgpu::sim {
namespace {

struct Clash {
  ByteRanges::Range bytes;
  bool own_writes, other_writes;
};

std::optional<Clash> find_clash(const Touched& own, const Touched& other) {
  constexpr auto read = static_cast<std::size_t>(AccessKind::read);
  constexpr auto write = static_cast<std::size_t>(AccessKind::write);
  for (std::size_t a = 0; a < own.size(); ++a) {
    for (std::size_t b = 0; b < other.size(); ++b) {
      if (a == b && a != write) continue;
      if (const auto common = own.at(a).first_common(other.at(b))) return Clash{*common, a != read, b != read};
    }
  }
  return std::nullopt;
}

std::string name_of_actor(const Actor& actor) {
  return fmt::format("{}{} on {}", actor.launched_at ? "kernel " : "", actor.name,
                     actor.queue == 0 ? "the default queue" : fmt::format("queue {}", actor.queue));
}

std::optional<SourceLocation> line_of_actor(const Actor& actor) {
  if (!actor.launched_at || actor.launched_at->line == 0) return std::nullopt;
  return SourceLocation{.file = actor.launched_at->file, .line = actor.launched_at->line};
}

Finding missing_wait(const Actor& actor, const Clash& clash, const Target& buffer, const std::string& rest) {
  Finding finding{.kind = Finding::Kind::missing_wait,
                  .message = fmt::format("{} {} bytes {} to {} of {}, {}", name_of_actor(actor),
                                         clash.own_writes ? "writes" : "reads", clash.bytes.begin, clash.bytes.end - 1,
                                         name_of(buffer), rest),
                  .kernel = actor.launched_at ? actor.name : "",
                  .where = line_of_actor(actor).value_or(SourceLocation{})};
  finding.launched_at = finding.where;
  attach_target(finding, {buffer.base + clash.bytes.begin, 0}, buffer);
  return finding;
}

}  // namespace

void QueueClock::learn(std::uint64_t queue, std::uint64_t count) { counts_[queue] = std::max(counts_[queue], count); }

void QueueClock::learn(const QueueClock& other, std::uint64_t own) {
  for (const auto& [queue, count] : other.counts_) {
    if (queue != own) learn(queue, count);
  }
}

bool QueueClock::knows(std::uint64_t queue, std::uint64_t count) const {
  const auto known = counts_.find(queue);
  return count <= (known != counts_.end() ? known->second : 0);
}

bool QueueClock::knows(const QueueClock& other, std::uint64_t own) const {
  return std::ranges::all_of(other.counts_,
                             [&](const auto& entry) { return entry.first == own || knows(entry.first, entry.second); });
}

std::optional<Finding> Visits::add(const Actor& actor, Touched touched, std::uint64_t epoch, const Target& buffer) {
  constexpr std::size_t most_kept = 256;
  if (std::exchange(epoch_, epoch) != epoch) visits_.clear();
  if (std::ranges::all_of(touched, &ByteRanges::empty)) return std::nullopt;
  std::optional<Finding> finding;
  for (const auto& mapped : actor.mapped) {
    const auto clash = !finding && mapped->base == buffer.base ? find_clash(touched, mapped->touched) : std::nullopt;
    if (clash)
      finding =
          missing_wait(actor, *clash, buffer, "which the host had mapped when it was queued; end the mapping first");
  }
  const auto is_before = [&](const Visit& visit) { return actor.follows(visit.actor.queue, visit.actor.number); };
  for (const Visit& visit : visits_) {
    const auto clash = finding || is_before(visit) ? std::nullopt : find_clash(touched, visit.touched);
    if (!clash) continue;
    finding = missing_wait(actor, *clash, buffer,
                           fmt::format("which {} {}, with no event or wait between the two", name_of_actor(visit.actor),
                                       clash->other_writes ? "writes" : "reads"));
    finding->other = line_of_actor(visit.actor);
    if (!actor.launched_at && finding->other) {  // only a launch has a line
      finding->kernel = visit.actor.name;
      finding->where = finding->launched_at = std::exchange(finding->other, std::nullopt).value_or(SourceLocation{});
    }
  }
  std::erase_if(visits_, [&](const Visit& visit) { return is_before(visit) && visit.touched == touched; });
  if (visits_.size() == most_kept) visits_.erase(visits_.begin());
  visits_.push_back({{actor.queue, actor.number, {}, {}, actor.name, actor.launched_at}, std::move(touched)});
  return finding;
}

}  // namespace simgpu::sim
