#include "checks/missing_wait.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace simgpu::sim {
namespace {

std::optional<Finding> find_mapped(const CommandInfo& command, const Touched& touched, const Target& buffer) {
  for (const auto& mapped : command.mapped) {
    for (const AccessKind own : access_kinds) {
      for (const AccessKind hosts : {AccessKind::read, AccessKind::write}) {
        if (mapped->base != buffer.base || !need_order(own, hosts)) continue;
        if (const auto common = of_kind(touched, own).first_common(of_kind(mapped->touched, hosts))) {
          return missing_wait(command, own != AccessKind::read, *common, buffer, "a mapping",
                              "which the host had mapped when it was queued; end the mapping first");
        }
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::string CommandInfo::description() const {
  if (!role.empty()) return fmt::format("kernel {} ({})", name, role);
  return fmt::format("{}{} on {}", launched_at ? "kernel " : "", name,
                     queue == 0 ? "the default queue" : fmt::format("queue {}", queue));
}

std::optional<SourceLocation> CommandInfo::line() const {
  if (launched_at && launched_at->line != 0)
    return SourceLocation{.file = launched_at->file, .line = launched_at->line};
  return trace ? trace->line() : std::nullopt;
}

void CommandInfo::add_as_party(Finding& finding) const {
  if (column != 0 && role.empty()) finding.timeline.push_back({queue, column, name, {}, true});
}

Finding missing_wait(const CommandInfo& command, bool writes, ByteRanges::Range bytes, const Target& buffer,
                     std::string_view other, std::string_view rest) {
  Finding finding{
      .kind = Finding::Kind::missing_wait,
      .message = fmt::format("{} {} bytes {} to {} of {}, {}", command.description(), writes ? "writes" : "reads",
                             bytes.begin, bytes.end - 1, name_of(buffer), rest),
      .kernel = command.launched_at ? command.name : "",
      .where = command.line().value_or(SourceLocation{}),
      .subject = fmt::format("{}, {}", command.name, other)};
  command.add_as_party(finding);
  if (command.launched_at) finding.launched_at = finding.where;
  attach_target(finding, {buffer.base + bytes.begin, 0}, buffer);
  return finding;
}

std::optional<Finding> Visits::find_conflict(const CommandInfo& command, const Touched& touched,
                                             const Target& buffer) const {
  const auto follows = [&](std::uint64_t queue, std::uint64_t number) { return command.follows(queue, number); };
  std::optional<Finding> finding;
  for (const AccessKind own : access_kinds) {
    for (const AccessKind its : access_kinds) {
      const auto meet = [&](ByteRanges::Range bytes, const std::shared_ptr<const CommandInfo>& other) {
        const auto piece = of_kind(touched, own).first_meeting(bytes);
        if (!piece) return false;
        finding = missing_wait(command, own != AccessKind::read, piece->common(bytes), buffer, other->name,
                               fmt::format("which {} {}, with no event or wait between the two", other->description(),
                                           its != AccessKind::read ? "writes" : "reads"));
        finding->other = other->line();
        other->add_as_party(*finding);
        if (!command.launched_at && other->launched_at) finding->kernel = other->name;
        if (finding->where.line == 0) finding->where = std::exchange(finding->other, {}).value_or(SourceLocation{});
        return true;
      };
      const ByteRanges::Range hull = of_kind(touched, own).hull();
      if (need_order(own, its) && !hull.empty() && any_unordered(its, hull, epoch_, follows, meet)) return finding;
    }
  }
  return std::nullopt;
}

// Each child grid is a queue, so a chain of them would otherwise take the square of its length.
void Visits::forget_overwritten(const CommandInfo& command, const ByteRanges& written) {
  constexpr std::size_t few_queues = 64;
  if (written.empty() || queues_.size() < few_queues) return;
  for (std::size_t kind = 0; kind < hulls_.size(); ++kind) {
    for (const std::uint64_t queue : hulls_.at(kind).meeting(written.hull())) {
      OfQueue& own = queues_.at(queue);
      if (!command.follows(queue, own.last)) continue;
      auto& touches = own.touches.at(kind);
      written.for_each_in(touches.hull(), [&](ByteRanges::Range bytes) { touches.erase(bytes); });
      hulls_.at(kind).erase(queue);
      hulls_.at(kind).widen(queue, touches.hull());
      if (std::ranges::all_of(own.touches, [](const auto& left) { return left.hull().empty(); })) queues_.erase(queue);
    }
  }
}

void Visits::forget(std::uint64_t queue) {
  const auto own = queues_.extract(queue);
  for (std::size_t kind = 0; own && kind < hulls_.size(); ++kind) {
    if (!own.mapped().touches.at(kind).hull().empty()) hulls_.at(kind).erase(queue);
  }
}

std::optional<Finding> Visits::add(const CommandInfo& command, const Touched& touched, std::uint64_t epoch,
                                   const Target& buffer) {
  if (std::exchange(epoch_, epoch) != epoch) {
    queues_.clear();
    hulls_ = {};
  }
  if (std::ranges::all_of(touched, &ByteRanges::empty)) return std::nullopt;
  std::optional<Finding> finding = find_mapped(command, touched, buffer);
  if (!finding) finding = find_conflict(command, touched, buffer);
  forget_overwritten(command, of_kind(touched, AccessKind::write));
  const auto kept = std::make_shared<const CommandInfo>(command);
  OfQueue& own = queues_[command.queue];
  own.last = command.number;
  for (std::size_t kind = 0; kind < touched.size(); ++kind) {
    for (const ByteRanges::Range range : touched.at(kind)) own.touches.at(kind).assign(range, kept);
    hulls_.at(kind).widen(command.queue, touched.at(kind).hull());
  }
  return finding;
}

}  // namespace simgpu::sim
