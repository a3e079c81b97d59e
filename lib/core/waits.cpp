#include "core/waits.hpp"

#include <utility>

namespace simgpu::backend {
namespace {

thread_local Waiter current_waiter = Waiter::transfer;

}  // namespace

Waiting::Waiting(Waiter waiter) : before_(std::exchange(current_waiter, waiter)) {}
Waiting::~Waiting() { current_waiter = before_; }
Waiter Waiting::current() { return current_waiter; }

}  // namespace simgpu::backend
