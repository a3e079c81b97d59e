#include "checks/uninitialized.hpp"

#include <fmt/format.h>

namespace simgpu::sim {
namespace {

std::string_view effect_of(Use use) {
  switch (use) {
    case Use::branch: return "decides a branch";
    case Use::address: return "is used in an address";
    case Use::atomic_operand: return "is an atomic's operand";
    case Use::atomic_target: return "is updated atomically";
    case Use::store: break;
  }
  return "is stored to global memory";
}

}  // namespace

void Uninitialized::note(const Occurrence& at, const Origin& origin) {
  if (sightings_.size() <= at.site) sightings_.resize(at.site + 1);
  sightings_[at.site] = last_ = {origin, at.item.id, last_.number + 1};
}

void Uninitialized::note_read(const Occurrence& at, const Access& access, const std::byte* host) {
  const auto earlier = stored_.find(host);
  note(at, earlier != stored_.end() ? earlier->second : Origin{at.site, access});
}

void Uninitialized::note_absent_lane(const Occurrence& at, std::uint32_t lane) { note(at, {at.site, {lane, 0}}); }

void Uninitialized::note_store(const Occurrence& at, const std::byte* host) {
  constexpr std::size_t most_kept = 1 << 20;
  if (stored_.size() < most_kept) stored_[host] = origin_of(at);
}

Uninitialized::Origin Uninitialized::origin_of(const Occurrence& at) const {
  const auto rank = [&](const Sighting& sighting) {
    return std::pair(sighting.number != 0 && sighting.item == at.item.id, sighting.number);
  };
  Sighting best;
  SiteId variable = 0;
  for (const SiteId source : report_.site(at.site).sources) {
    if (variable == 0 && !report_.site(source).variable.empty()) variable = source;
    if (source < sightings_.size() && rank(sightings_[source]) > rank(best)) best = sightings_[source];
  }
  if (!rank(best).first && variable != 0) return {variable};
  return best.number != 0 ? best.origin : last_.origin;
}

Target Uninitialized::source_of(const Occurrence& at) const {
  const Access read = origin_of(at).access;
  return read.size != 0 ? scene_.target_at(read.address) : Target{};
}

void Uninitialized::report_use(const Occurrence& at) {
  const Origin origin = origin_of(at);
  const Site& source = report_.site(origin.site);
  const bool from_memory = origin.access.size != 0;
  const bool from_lane = !from_memory && source.variable.empty() && origin.site != 0;
  const Target target = source_of(at);
  if (from_lane && report_.is_tainted(at.item)) return;
  const std::string_view effect = effect_of(report_.site(at.site).use);
  const auto kind = from_lane ? Finding::Kind::warp_sync : Finding::Kind::uninitialized;
  report_.add(kind, {at.site, at.item, origin.site}, target.base, [&](Finding& finding) {
    if (from_lane) {
      finding.message =
          fmt::format("a value that was shuffled from lane {}, which has exited or is not in the mask, {}",
                      origin.access.address, effect);
      return;
    }
    finding.message = fmt::format("an uninitialised value {}", effect);
    if (from_memory) finding.message += "; it comes from a " + describe_access(AccessKind::read, origin.access, target);
    if (!source.variable.empty()) finding.message += fmt::format("; it comes from the variable `{}`", source.variable);
    attach_target(finding, origin.access, target);
  });
  if (report_.site(at.site).use != Use::store) report_.taint(at.item);
}

}  // namespace simgpu::sim
