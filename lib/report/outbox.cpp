#include "report/outbox.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "core/finding_identity.hpp"
#include "core/wording.hpp"
#include "support/environment.hpp"

namespace simgpu::report {
namespace {

std::optional<int> exit_status;
bool is_finalized = false;

/// Only a handler learns the status, and only a library's destructor runs after the drop-ins' last findings. Either may
/// come first.
void finish_if_last() {
  if (exit_status && is_finalized) Outbox::get().finish(*exit_status);
}

__attribute__((destructor(101))) void finalize() {
  is_finalized = true;
  finish_if_last();
}

std::string name_of_owner(const void* owner) { return fmt::format("{} {}", ::getpid(), owner); }

}  // namespace

Outbox*& Outbox::instance() {
  static Outbox* own = [] {
    ::on_exit(
        [](int status, void* /*unused*/) {
          exit_status = status & 0xff;  // all that the parent sees
          finish_if_last();
        },
        nullptr);
    std::at_quick_exit([] { get().finish(0); });
    ::pthread_atfork(nullptr, nullptr, [] { instance() = new Outbox(get().journal_, get().shared_counts_); });
    const auto journal = environment(journal_variable);
    return new Outbox(journal, journal ? map_launch_counts(*journal) : nullptr);
  }();
  return own;
}

Outbox& Outbox::get() { return *instance(); }

bool Outbox::send(const Entry& entry) { return journal_ && append_to_journal(*journal_, entry); }

void Outbox::announce(const Finding& finding) {
  const std::scoped_lock lock(mutex_);
  std::string identity = identity_of(finding, Among::one_run);
  if (announced_.contains(identity)) return;
  publish(finding);
  announced_.insert(std::move(identity));
}

void Outbox::publish(Finding finding) {
  const std::scoped_lock lock(mutex_);
  finding.count -= announced_.erase(identity_of(finding, Among::one_run));
  if (finding.count == 0) return;
  if (!seen_.add(finding)) {
    repeats_.add(finding);
  } else if (!send(finding)) {
    has_printed_ = true;
    std::fprintf(stderr, "%s\n", to_string_for_stderr(finding).c_str());
  }
}

void Outbox::tell(const Message& message) {
  const std::scoped_lock lock(mutex_);
  if (!told_.insert(message.text).second || send(message)) return;
  has_problem_ |= message.kind == Message::Kind::problem;
  std::fprintf(stderr, "simgpu: %s\n", message.text.c_str());
}

void Outbox::draft(const void* owner, const Finding& finding) {
  const std::scoped_lock lock(mutex_);
  if (journal_ && send(Draft{name_of_owner(owner), finding})) drafting_.insert(owner);
}

void Outbox::withdraw_drafts(const void* owner) {
  if (!journal_) return;
  const std::scoped_lock lock(mutex_);
  if (drafting_.erase(owner) != 0) send(Withdrawal{name_of_owner(owner)});
}

void Outbox::chart(const void* owner, const std::vector<Finding::Step>& steps) {
  if (!journal_) return;
  const std::scoped_lock lock(mutex_);
  if (charting_ == nullptr) charting_ = owner;
  if (charting_ != owner || steps.size() <= charted_) return;
  charted_ = steps.size();
  send(Timeline{::getpid(), steps});
}

void Outbox::fail() {
  const std::scoped_lock lock(mutex_);
  has_failed_ = true;
}

void Outbox::finish(int status) {
  const std::scoped_lock lock(mutex_);
  const Tally repeats = std::exchange(repeats_, {});
  for (const Finding& finding : repeats.findings()) send(finding);
  if (own_counts_.unfetched > 0) tell({Message::Kind::problem, describe_unfetched(own_counts_.unfetched)});
  if (has_printed_) std::fprintf(stderr, "simgpu: %s\n", seen_.summary().c_str());
  const bool has_findings = has_printed_ || has_failed_;
  if (status != 0 || (!has_findings && !has_problem_)) return;
  std::fflush(nullptr);
  ::_exit(has_findings ? 1 : 2);
}

void Outbox::abandon_process() {
  finish(1);
  std::fflush(nullptr);
  ::_exit(1);
}

}  // namespace simgpu::report
