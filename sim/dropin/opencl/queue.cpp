#include "dropin/opencl/queue.hpp"

#include "dropin/opencl/buffer.hpp"
#include "dropin/opencl/event.hpp"
#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties) {
  auto owner = Context::from(context);
  check_device(device);
  if ((properties & ~queue_properties) != 0) refuse(CL_INVALID_VALUE, "{:#x} are no properties of a queue", properties);
  return std::make_shared<Queue>(std::move(owner), properties)->hand_out();
}

cl_command_queue create_queue_from_list(cl_context context, cl_device_id device, const cl_queue_properties* first) {
  Context::from(context);
  check_device(device);
  Properties<cl_queue_properties> given(first, {CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE}, CL_INVALID_VALUE);
  const cl_command_queue_properties bits = given.value_or(CL_QUEUE_PROPERTIES, 0);
  constexpr cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  require((bits & on_device) != on_device, CL_INVALID_QUEUE_PROPERTIES, "the simulator has no queues on the device");
  require(given.find(CL_QUEUE_SIZE) == nullptr, CL_INVALID_VALUE, "only a queue on the device has a size");
  cl_command_queue made = create_queue(context, device, bits);
  Queue::from(made)->given = std::move(given);
  return made;
}

void queue_info(cl_command_queue handle, cl_command_queue_info name, std::size_t room, void* target,
                std::size_t* length) {
  const auto queue = Queue::from(handle);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_QUEUE_CONTEXT: return reply.value<cl_context>(queue->context->handle());
    case CL_QUEUE_DEVICE: return reply.value<cl_device_id>(the_device());
    case CL_QUEUE_REFERENCE_COUNT: return reply.value<cl_uint>(queue->references());
    case CL_QUEUE_PROPERTIES: return reply.value<cl_command_queue_properties>(queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY: return reply.list<cl_queue_properties>(queue->given.list());
    case CL_QUEUE_DEVICE_DEFAULT: return reply.value<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE: refuse(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default: Reply::unknown(name);
  }
}

/// It promises only that the commands will run, and they do, as late as ever.
void flush_queue(cl_command_queue handle) { Queue::from(handle); }

void finish_queue(cl_command_queue handle) {
  const auto queue = Queue::from(handle);
  const Steps steps = queue->outstanding();
  // Each wait looks at all transfers that are pending, so many streams are joined first.
  if (steps.size() > 1) return queue->enqueue(CL_COMMAND_MARKER, {}, {})->wait();
  for (const auto& step : steps) step->wait();
}

void enqueue_marker_after(cl_command_queue queue, cl_uint count, const cl_event* awaited, cl_event* event) {
  Queue::from(queue)->enqueue(CL_COMMAND_MARKER, {count, awaited, event}, {});
}

void enqueue_barrier_after(cl_command_queue queue, cl_uint count, const cl_event* awaited, cl_event* event) {
  Queue::from(queue)->enqueue(CL_COMMAND_BARRIER, {count, awaited, event}, {});
}

void enqueue_marker(cl_command_queue queue, cl_event* event) {
  Queue::from(queue);
  require(event != nullptr, CL_INVALID_VALUE, "a marker needs an event");
  enqueue_marker_after(queue, 0, nullptr, event);
}

void enqueue_barrier(cl_command_queue queue) { enqueue_barrier_after(queue, 0, nullptr, nullptr); }

void enqueue_wait(cl_command_queue queue, cl_uint count, const cl_event* awaited) {
  Queue::from(queue);
  require(count != 0 && awaited != nullptr, CL_INVALID_VALUE, "the list of events is empty");
  for (cl_event event : std::span(awaited, count)) Event::from(event);
  enqueue_barrier_after(queue, count, awaited, nullptr);
}

Steps steps_of(const Events& events, const Context& context) {
  require((events.count == 0) == (events.awaited == nullptr), CL_INVALID_EVENT_WAIT_LIST,
          "the wait list and its length disagree");
  Steps steps;
  for (cl_event handle : std::span(events.awaited, events.count)) {
    const auto* event = dynamic_cast<const Event*>(Object::behind(handle));
    if (event == nullptr)
      refuse(CL_INVALID_EVENT_WAIT_LIST, "entry {} of the wait list is no event, or has been released", steps.size());
    context.require_same(event->context);
    steps.push_back(event->step);
  }
  return steps;
}

}  // namespace

Queue::Queue(std::shared_ptr<Context> owner, cl_command_queue_properties bits)
    : context(std::move(owner)), properties(bits), streams(std::make_shared<StreamPool>()) {}

std::shared_ptr<Step> Queue::enqueue(cl_command_type type, const Events& events, Work work, bool blocks,
                                     const Buffers& used) {
  auto step = std::make_shared<Step>();
  Command command{
      streams, step, steps_of(events, *context), {}, std::move(work), (properties & CL_QUEUE_PROFILING_ENABLE) != 0,
      used};
  const bool follows_all = events.count == 0 && (type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER);
  if (follows_all && !is_in_order()) command.earlier = outstanding();
  if (gate) command.earlier.push_back(gate);
  submit(std::move(command));
  for (const auto& buffer : used) buffer->note_user(step);
  if (is_in_order() || type == CL_COMMAND_BARRIER) gate = step;
  if (blocks) {
    step->wait();
    require(step->status == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "an event that it waits for has failed");
  }
  if (events.made != nullptr) *events.made = std::make_shared<Event>(context, from(handle()), type, step)->hand_out();
  return step;
}

Steps Queue::outstanding() const {
  Steps steps = streams->tails();
  std::ranges::move(held_steps(*streams), std::back_inserter(steps));
  return steps;
}

void add_queue_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateCommandQueue, create_queue);
  SIMGPU_ENTRY(clCreateCommandQueueWithProperties, create_queue_from_list);
  SIMGPU_ENTRY(clRetainCommandQueue, Queue::retain_entry);
  SIMGPU_ENTRY(clReleaseCommandQueue, Queue::release_entry);
  SIMGPU_ENTRY(clGetCommandQueueInfo, queue_info);
  SIMGPU_ENTRY(clFlush, flush_queue);
  SIMGPU_ENTRY(clFinish, finish_queue);
  SIMGPU_ENTRY(clEnqueueMarkerWithWaitList, enqueue_marker_after);
  SIMGPU_ENTRY(clEnqueueBarrierWithWaitList, enqueue_barrier_after);
  SIMGPU_ENTRY(clEnqueueMarker, enqueue_marker);
  SIMGPU_ENTRY(clEnqueueBarrier, enqueue_barrier);
  SIMGPU_ENTRY(clEnqueueWaitForEvents, enqueue_wait);
}

}  // namespace simgpu::icd
