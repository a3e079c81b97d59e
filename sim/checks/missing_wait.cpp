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

std::string name_of_command(const CommandInfo& command) {
  return fmt::format("{}{} on {}", command.launched_at ? "kernel " : "", command.name,
                     command.queue == 0 ? "the default queue" : fmt::format("queue {}", command.queue));
}

std::optional<SourceLocation> line_of_command(const CommandInfo& command) {
  if (!command.launched_at || command.launched_at->line == 0) return std::nullopt;
  return SourceLocation{.file = command.launched_at->file, .line = command.launched_at->line};
}

Finding missing_wait(const CommandInfo& command, const Clash& clash, const Target& buffer, std::string_view other,
                     const std::string& rest) {
  Finding finding{.kind = Finding::Kind::missing_wait,
                  .message = fmt::format("{} {} bytes {} to {} of {}, {}", name_of_command(command),
                                         clash.own_writes ? "writes" : "reads", clash.bytes.begin, clash.bytes.end - 1,
                                         name_of(buffer), rest),
                  .kernel = command.launched_at ? command.name : "",
                  .where = line_of_command(command).value_or(SourceLocation{}),
                  .subject = fmt::format("{}, {}", command.name, other)};
  finding.launched_at = finding.where;
  attach_target(finding, {buffer.base + clash.bytes.begin, 0}, buffer);
  return finding;
}

}  // namespace

void VectorClock::learn(std::uint64_t queue, std::uint64_t count) { counts_[queue] = std::max(counts_[queue], count); }

void VectorClock::learn(const VectorClock& other, std::uint64_t own) {
  for (const auto& [queue, count] : other.counts_) {
    if (queue != own) learn(queue, count);
  }
}

bool VectorClock::knows(std::uint64_t queue, std::uint64_t count) const {
  const auto known = counts_.find(queue);
  return count <= (known != counts_.end() ? known->second : 0);
}

bool VectorClock::knows(const VectorClock& other, std::uint64_t own) const {
  return std::ranges::all_of(other.counts_,
                             [&](const auto& entry) { return entry.first == own || knows(entry.first, entry.second); });
}

std::optional<Finding> Visits::add(const CommandInfo& command, Touched touched, std::uint64_t epoch,
                                   const Target& buffer) {
  constexpr std::size_t most_kept = 256;
  if (std::exchange(epoch_, epoch) != epoch) visits_.clear();
  if (std::ranges::all_of(touched, &ByteRanges::empty)) return std::nullopt;
  std::optional<Finding> finding;
  for (const auto& mapped : command.mapped) {
    const auto clash = !finding && mapped->base == buffer.base ? find_clash(touched, mapped->touched) : std::nullopt;
    if (clash)
      finding = missing_wait(command, *clash, buffer, "a mapping",
                             "which the host had mapped when it was queued; end the mapping first");
  }
  const auto is_before = [&](const Visit& visit) { return command.follows(visit.command.queue, visit.command.number); };
  for (const Visit& visit : visits_) {
    const auto clash = finding || is_before(visit) ? std::nullopt : find_clash(touched, visit.touched);
    if (!clash) continue;
    finding = missing_wait(command, *clash, buffer, visit.command.name,
                           fmt::format("which {} {}, with no event or wait between the two",
                                       name_of_command(visit.command), clash->other_writes ? "writes" : "reads"));
    finding->other = line_of_command(visit.command);
    if (!command.launched_at && finding->other) {  // only a launch has a line
      finding->kernel = visit.command.name;
      finding->where = finding->launched_at = std::exchange(finding->other, std::nullopt).value_or(SourceLocation{});
    }
  }
  std::erase_if(visits_, [&](const Visit& visit) { return is_before(visit) && visit.touched == touched; });
  if (visits_.size() == most_kept) visits_.erase(visits_.begin());
  visits_.push_back({{command.queue, command.number, {}, {}, command.name, command.launched_at}, std::move(touched)});
  return finding;
}

}  // namespace simgpu::sim
