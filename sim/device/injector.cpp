#include "device/injector.hpp"

#include "support/fail.hpp"

namespace simgpu::sim {

bool Injector::is_due(Call call) {
  auto& [after, times] = armed_.at(static_cast<std::size_t>(call));
  if (times == 0) return false;
  const bool due = after == 0;
  --(due ? times : after);
  return due;
}

void Injector::arm(Call call, Failure when) {
  armed_.at(static_cast<std::size_t>(call)) = when;
  if (call == Call::any_for_good && when.after == 0) is_lost_ |= is_due(call);
}

void Injector::pass(Call call, std::string_view action) {
  is_lost_ |= is_due(Call::any_for_good);
  check_device();
  const bool is_its_turn = is_due(call);
  if (!is_due(Call::any) && !is_its_turn) return;
  ++injected_;
  constexpr std::array codes{Errc::out_of_memory, Errc::driver_failed, Errc::compile_failed, Errc::driver_failed};
  fail(codes.at(static_cast<std::size_t>(call)), "{} failed, as sim::Controls asked", action);
}

void Injector::check_device() {
  if (!is_lost_) return;
  ++injected_;
  fail(Errc::device_lost, "the device is lost, as sim::Controls asked");
}

}  // namespace simgpu::sim
