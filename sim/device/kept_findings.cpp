#include "device/kept_findings.hpp"

#include <algorithm>
#include <cstdio>

#include "core/finding_identity.hpp"
#include "core/simulator.hpp"
#include "core/waits.hpp"
#include "core/wording.hpp"
#include "device/awaited_fault.hpp"
#include "report/outbox.hpp"
#include "support/limits.hpp"

namespace simgpu::sim {

using report::Outbox;

void KeptFindings::foresee(const Finding& finding, bool is_certain) {
  if (is_drop_in && is_certain) return Outbox::get().announce(finding);
  Outbox::get().draft(this, finding);
}

void KeptFindings::keep(std::vector<Finding> findings) {
  for (Finding& finding : findings) keep_one(std::move(finding));
  if (is_drop_in) Outbox::get().withdraw_drafts(this);
}

void KeptFindings::add(Finding finding) {
  if (settings_.report.hides(finding)) return;
  finding.seed = settings_.seed;
  if (!finding.timeline.empty()) chart_.surround(finding.timeline);
  if (!is_drop_in) Outbox::get().draft(this, finding);
  keep_one(std::move(finding));
}

void KeptFindings::keep_one(Finding finding) {
  if (is_drop_in) Outbox::get().publish(finding);
  std::string identity = identity_of(finding, Among::one_wait);
  if (const auto first = places_.find(identity); first != places_.end()) {
    findings_[first->second].count += finding.count;
  } else if (findings_.size() < settings_.max_findings) {
    places_.emplace(std::move(identity), findings_.size());
    findings_.push_back(std::move(finding));
  } else if (!is_drop_in) {
    ++dropped_;
  }
}

void KeptFindings::keep(std::exception_ptr error) {
  constexpr std::size_t most_errors = 16;
  if (errors_.size() < most_errors) errors_.push_back(std::move(error));
}

bool KeptFindings::has_crash() const {
  return std::ranges::any_of(findings_, [](const Finding& each) {
    return is_fatal(each.kind) || each.kind == Finding::Kind::out_of_bounds || each.kind == Finding::Kind::misaligned;
  });
}

void KeptFindings::raise() {
  const backend::Waiter waiter = backend::Waiting::current();
  const bool is_expected = backend::expects_findings();
  if (!is_drop_in && is_expected && waiter == backend::Waiter::drop_in) return;  // the test's own wait takes them
  if (const std::uint64_t dropped = std::exchange(dropped_, 0); dropped != 0) {
    std::fprintf(stderr, "simgpu: after %zu findings with no wait, %zu more were not kept (%s)\n", findings_.size(),
                 dropped, limit::findings.variable);
  }
  places_.clear();
  if (Outbox& outbox = Outbox::get(); !is_drop_in && !findings_.empty()) {
    const bool is_collected = outbox.has_journal() && !is_expected;
    if (is_collected && waiter == backend::Waiter::program) throw_awaited_fault(std::exchange(findings_, {}), this);
    for (const Finding& finding : findings_) {
      if (is_collected || waiter == backend::Waiter::drop_in) outbox.publish(finding);
    }
  }
  if (!is_drop_in) Outbox::get().withdraw_drafts(this);
  if (!findings_.empty()) throw Fault(std::exchange(findings_, {}));
  if (errors_.empty()) return;
  const std::exception_ptr error = errors_.front();
  errors_.pop_front();
  std::rethrow_exception(error);
}

void KeptFindings::serve_library_too() {
  is_drop_in = false;
  findings_.clear();
  places_.clear();
}

void KeptFindings::print_unraised() noexcept {
  while (true) {
    try {
      raise();
      return;
    } catch (const Fault& fault) {
      std::fputs("simgpu: the device closed before anything waited for this:\n", stderr);
      for (const Finding& finding : fault.findings()) {
        std::fprintf(stderr, "%s\n", to_string_for_stderr(finding).c_str());
      }
    } catch (const std::exception& error) {
      std::fprintf(stderr, "simgpu: the device closed before anything waited for this:\n%s\n", error.what());
    }
    if (!backend::expects_findings()) Outbox::get().fail();
  }
}

}  // namespace simgpu::sim
