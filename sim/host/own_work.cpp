#include "host/own_work.hpp"

#include "host/guard.hpp"
#include "host/store_trace.hpp"
#include "host/tripwire.hpp"

namespace simgpu::sim {
namespace {

thread_local unsigned own_work_depth = 0;

}  // namespace

void OwnWork::begin(Shows shows) {
  if (own_work_depth++ != 0) return;
  const bool was_followed = store_trace::pause();
  if (!was_followed || shows == Shows::perhaps) tripwire::disarm();
}

void OwnWork::end() {
  const bool is_followed = own_work_depth == 1 && store_trace::may_resume();
  if (own_work_depth == 1 && !is_followed) Guard::arm_tripwire();
  if (--own_work_depth != 0) return;
  is_followed ? store_trace::resume() : tripwire::tighten();
}

bool OwnWork::is_under_way() { return own_work_depth != 0; }

void OwnWork::take_thread() { own_work_depth = 1; }

ProgramsWork::ProgramsWork() {
  own_work_depth = 0;
  if (store_trace::may_resume()) store_trace::resume();
}

ProgramsWork::~ProgramsWork() { OwnWork::begin(OwnWork::Shows::never); }

}  // namespace simgpu::sim
