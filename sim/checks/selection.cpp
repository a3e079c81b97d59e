#include "checks/selection.hpp"

#include <array>

#include "core/wording.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace simgpu::sim {
namespace {

using Kind = Finding::Kind;

struct NamedCheck {
  std::string_view name;
  bool Checks::* flag;
  bool is_in_all = true;
};

constexpr std::array named_checks{
    NamedCheck{"bounds", &Checks::bounds},
    NamedCheck{"uninit", &Checks::uninit},
    NamedCheck{"race", &Checks::race},
    NamedCheck{"sync", &Checks::sync},
    NamedCheck{"non-finite", &Checks::non_finite, false},
    NamedCheck{"uniform-writes", &Checks::uniform_writes, false},
    NamedCheck{"leak", &Checks::leak, false},
};

}  // namespace

Checks Checks::parse(std::string_view list) {
  Checks checks;
  if (trimmed(list) == "none") return checks;
  for (std::string_view name : split(list, ',')) {
    const bool on = !name.starts_with('-');
    if (!on) name.remove_prefix(1);
    bool known = false;
    for (const NamedCheck& check : named_checks) {
      if (name != check.name && (name != "all" || !check.is_in_all)) continue;
      checks.*check.flag = on;
      known = true;
    }
    if (!known) {
      fail(Errc::invalid_argument, "\"{}\" is not a check; write none, or a list of all, {}", name,
           listed(named_checks, [](const NamedCheck& check) { return check.name; }));
    }
  }
  if (!checks.any())
    fail(Errc::invalid_argument, "\"{}\" leaves no check on; write none, or a list such as all,-race", list);
  if (checks.uniform_writes && !checks.race)
    fail(Errc::invalid_argument, "\"{}\" has uniform-writes, which finds nothing without race", list);
  return checks;
}

std::string Checks::names() const {
  std::string list;
  for (const NamedCheck& check : named_checks) {
    if (this->*check.flag) list += fmt::format("{},", check.name);
  }
  return list;
}

bool Checks::reports(Kind kind) const {
  switch (kind) {
    case Kind::missing_wait:
    case Kind::aliasing:
    case Kind::data_race: return race;
    case Kind::leak: return true;
    case Kind::uninitialized: return uninit;
    case Kind::barrier_divergence:
    case Kind::warp_sync: return sync;
    case Kind::non_finite: return non_finite;
    default: return bounds || is_fatal(kind);
  }
}

}  // namespace simgpu::sim
