#include "dropin/opencl/event.hpp"

#include <cmath>
#include <list>

#include "dropin/opencl/callbacks.hpp"
#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

using EventNotify = void(CL_CALLBACK*)(cl_event, cl_int, void*);

struct EventCallback {
  std::shared_ptr<Step> step;
  cl_int awaited_status;
  std::function<void(cl_int)> notify;
};

std::list<EventCallback>& unfired_callbacks() {
  static auto& all = *new std::list<EventCallback>;
  return all;
}

/// A program may wait for nothing but its callback, so a command that has one runs as soon as it can.
bool fire_if_due(const EventCallback& callback) {
  Step& step = *callback.step;
  const bool is_early = step.status > callback.awaited_status;
  if (is_early && !step.is_under_way()) return false;
  post_callback(
      [notify = callback.notify, status = step.status < 0 ? step.status : callback.awaited_status] { notify(status); },
      is_early ? step.run_for_callback() : nullptr);
  return true;
}

void set_event_callback(cl_event handle, cl_int status, EventNotify notify, void* data) {
  const auto event = Event::from(handle);
  require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
  require(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE, CL_INVALID_VALUE,
          "the status must be CL_SUBMITTED, CL_RUNNING or CL_COMPLETE");
  call_at(event->step, status, [=](cl_int reached) { notify(event->handle(), reached, data); });
}

cl_event create_user_event(cl_context context) {
  return std::make_shared<Event>(Context::from(context), nullptr, CL_COMMAND_USER,
                                 std::make_shared<Step>(Step{CL_SUBMITTED}))
      ->hand_out();
}

void set_user_event(cl_event handle, cl_int status) {
  const auto event = Event::from(handle);
  require(event->type == CL_COMMAND_USER, CL_INVALID_EVENT, "it is no user event");
  require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or negative");
  require(event->step->status == CL_SUBMITTED, CL_INVALID_OPERATION, "its status has been set before");
  event->step->status = status;
  release_held_commands();
  unfired_callbacks().remove_if(fire_if_due);
}

void wait_for_events(cl_uint count, const cl_event* handles) {
  require(count != 0 && handles != nullptr, CL_INVALID_VALUE, "the list of events is empty");
  std::vector<std::shared_ptr<Event>> events;
  for (cl_event handle : std::span(handles, count)) {
    events.push_back(Event::from(handle));
    events.front()->context->require_same(events.back()->context);
  }
  for (const auto& event : events) event->step->wait();
  for (const auto& event : events)
    require(event->step->status == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event has failed");
}

void event_info(cl_event handle, cl_event_info name, std::size_t room, void* target, std::size_t* length) {
  const auto event = Event::from(handle);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return reply.value<cl_command_queue>(event->queue ? event->queue->handle() : nullptr);
    case CL_EVENT_CONTEXT: return reply.value<cl_context>(event->context->handle());
    case CL_EVENT_COMMAND_TYPE: return reply.value<cl_command_type>(event->type);
    case CL_EVENT_REFERENCE_COUNT: return reply.value<cl_uint>(event->references());
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return reply.value<cl_int>(target != nullptr ? event->step->poll() : event->step->status);
    default: Reply::unknown(name);
  }
}

/// Programs take a time of 0 for a failure, so the clock starts later.
cl_ulong nanoseconds_at(const std::shared_ptr<backend::Event>& moment) {
  return 1000 + std::llround(1e9 * moment->seconds_since(simulation().opening()));
}

void profiling_info(cl_event handle, cl_profiling_info name, std::size_t room, void* target, std::size_t* length) {
  const auto event = Event::from(handle);
  if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE) Reply::unknown(name);
  Step& step = *event->step;
  require(event->queue && (event->queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0, CL_PROFILING_INFO_NOT_AVAILABLE,
          "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE");
  require(step.poll() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE, "the command has not ended; wait for it first");
  Reply{room, target, length}.value<cl_ulong>(nanoseconds_at(name >= CL_PROFILING_COMMAND_END ? step.end : step.start));
}

}  // namespace

void call_at(std::shared_ptr<Step> step, cl_int status, std::function<void(cl_int)> notify) {
  EventCallback callback{std::move(step), status, std::move(notify)};
  if (!fire_if_due(callback)) unfired_callbacks().push_back(std::move(callback));
}

void add_event_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateUserEvent, create_user_event);
  SIMGPU_ENTRY(clSetUserEventStatus, set_user_event);
  SIMGPU_ENTRY(clSetEventCallback, set_event_callback);
  SIMGPU_ENTRY(clWaitForEvents, wait_for_events);
  SIMGPU_ENTRY(clRetainEvent, Event::retain_entry);
  SIMGPU_ENTRY(clReleaseEvent, Event::release_entry);
  SIMGPU_ENTRY(clGetEventInfo, event_info);
  SIMGPU_ENTRY(clGetEventProfilingInfo, profiling_info);
}

}  // namespace simgpu::icd
