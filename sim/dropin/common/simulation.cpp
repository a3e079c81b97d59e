#include "dropin/common/simulation.hpp"

#include <unistd.h>

#include "report/outbox.hpp"
#include "support/environment.hpp"

namespace simgpu::dropin {

using report::Message;
using report::Outbox;

Simulation::Simulation()
    : state_(detail::Access::state(open_device())),
      first_queue_(state_->default_queue),
      opening_(state_->default_queue->record()),
      process_(::getpid()) {
  support().serve_drop_in();
}

Simulation* Simulation::get() {
  static Simulation* const instance = []() -> Simulation* {
    try {
      return new Simulation;
    } catch (const std::exception& error) {
      problem(error.what());
      return nullptr;
    }
  }();
  return instance;
}

std::shared_ptr<backend::Memory> Simulation::allocate(backend::MemoryRequest& request) const {
  const std::scoped_lock lock(state_->allocating);
  request.id = state_->last_buffer_id + 1;
  request.is_attachment = true;  // a drop-in finds its own leaks
  auto memory = request.host != nullptr && !has(request.flags, MemoryFlags::use_host_ptr)
                    ? support().share(request)
                    : state_->backend->allocate(request);
  state_->last_buffer_id = request.id;
  return memory;
}

std::shared_ptr<backend::Memory> Simulation::allocate_shared(backend::MemoryRequest& request, bool is_managed) const {
  const std::scoped_lock lock(state_->allocating);
  auto memory = support().allocate_shared(request, is_managed);
  if (memory) request.id = ++state_->last_buffer_id;
  return memory;
}

std::shared_ptr<backend::Queue> Simulation::make_queue() const {
  return state_->backend->make_queue(++state_->last_queue_id);
}

void Simulation::report(Finding finding) {
  if (support().admit(finding)) Outbox::get().publish(std::move(finding));
}

void Simulation::note(std::string text) { Outbox::get().tell({Message::Kind::note, std::move(text)}); }

void Simulation::problem(std::string text) { Outbox::get().tell({Message::Kind::problem, std::move(text)}); }

void Simulation::note_refusal(std::string_view call, std::string_view code, std::string_view cause) {
  if (environment("SIMGPU_CHECK_API") == "1") note(fmt::format("{} returned {}: {}", call, code, cause));
}

bool Simulation::is_own_process() const { return ::getpid() == process_; }

void Simulation::drain() {
  if (is_own_process()) absorb([&] { support().drain(); });
}

}  // namespace simgpu::dropin
