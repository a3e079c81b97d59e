#include "host/own_work.hpp"

#include "host/guard.hpp"
#include "host/tripwire.hpp"

namespace simgpu::sim {
namespace {

thread_local unsigned own_work_depth = 0;

}  // namespace

void OwnWork::begin() {
  if (own_work_depth++ == 0) tripwire::disarm();
}

void OwnWork::end() {
  if (own_work_depth == 1) Guard::arm_tripwire();
  if (--own_work_depth == 0) tripwire::tighten();
}

bool OwnWork::is_under_way() { return own_work_depth != 0; }

}  // namespace simgpu::sim
