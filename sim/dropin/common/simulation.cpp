#include "dropin/common/simulation.hpp"

#include <unistd.h>
#include <simgpu/sim.hpp>

#include <cstdio>

#include "core/wording.hpp"
#include "support/environment.hpp"

namespace simgpu::dropin {
namespace {

using report::Message;

bool is_journaled(const report::Entry& entry) {
  const auto path = environment(report::journal_variable);
  return path && report::append_to_journal(*path, entry);
}

void deliver(const Message& message) {
  if (!is_journaled(message) && !message.text.empty()) std::fprintf(stderr, "simgpu: %s\n", message.text.c_str());
}

}  // namespace

Simulation::Simulation()
    : state_(detail::Access::state(sim::open())), opening_(state_->default_queue->record()), process_(::getpid()) {
  device().keep_order();
  deliver({Message::Kind::started});
}

Simulation* Simulation::get() {
  static Simulation* const instance = []() -> Simulation* {
    try {
      return new Simulation;
    } catch (const std::exception& error) {
      deliver({Message::Kind::problem, error.what()});
      return nullptr;
    }
  }();
  return instance;
}

std::shared_ptr<backend::Memory> Simulation::allocate(backend::MemoryRequest& request) const {
  const std::scoped_lock lock(state_->allocating);
  request.id = state_->last_buffer_id + 1;
  auto memory = request.host != nullptr ? device().share(request) : device().allocate(request);
  state_->last_buffer_id = request.id;
  return memory;
}

std::shared_ptr<backend::Queue> Simulation::make_queue() const { return device().make_queue(++state_->last_queue_id); }

void Simulation::report(Finding finding) {
  if (device().admit(finding)) publish(finding);
}

void Simulation::publish(const Finding& finding) {
  const std::scoped_lock lock(mutex_);
  if (!seen_.add(finding)) {
    repeats_.add(finding);
  } else if (!is_journaled(finding)) {
    std::fprintf(stderr, "%s\n", to_string_for_stderr(finding).c_str());
  }
}

void Simulation::note_refusal(std::string_view call, std::string_view code, std::string_view cause) {
  if (environment("SIMGPU_CHECK_API") == "1") note(fmt::format("{} returned {}: {}", call, code, cause));
}

void Simulation::tell(const Message& message) {
  const std::scoped_lock lock(mutex_);
  has_problem_ |= message.kind == Message::Kind::problem;
  if (told_.insert(message.text).second) deliver(message);
}

bool Simulation::is_own_process() const { return ::getpid() == process_; }

void Simulation::drain() {
  if (is_own_process()) absorb([&] { device().drain(); });
}

void Simulation::finish() {
  if (!is_own_process()) return;
  const std::scoped_lock lock(mutex_);
  for (const Finding& finding : repeats_.findings()) static_cast<void>(is_journaled(finding));
  if (!environment(report::journal_variable) && !seen_.findings().empty())
    std::fprintf(stderr, "simgpu: %s\n", seen_.summary().c_str());
}

int Simulation::exit_status() {
  if (!is_own_process() || environment(report::journal_variable)) return 0;
  const std::scoped_lock lock(mutex_);
  return !seen_.findings().empty() ? 1 : 2 * static_cast<int>(has_problem_);
}

}  // namespace simgpu::dropin
