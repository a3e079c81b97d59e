#include <future>
#include <mutex>
#include <thread>

#include "fixture.hpp"

namespace {

cl_int status_of(cl_event event) {
  cl_int status = 0;
  OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
  return status;
}

void CL_CALLBACK keep_status(cl_event /*event*/, cl_int status, void* promise) {
  static_cast<std::promise<cl_int>*>(promise)->set_value(status);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(events, OnIcd)

BOOST_AUTO_TEST_CASE(a_user_event_holds_back_its_command_and_those_behind_it) {
  cl_mem buffer = buffer_of({0});
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_int value = 1;
  OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &value, 1, &gate, nullptr));
  cl_event doubled = launch(queue, kernel_of(doubling, buffer), 1);
  OK(clFlush(queue));
  BOOST_TEST(status_of(doubled) == CL_QUEUED);
  value = 21;
  const std::jthread other([&] { clSetUserEventStatus(gate, CL_COMPLETE); });
  BOOST_TEST(contents(buffer) == Ints{42});
  BOOST_TEST(clSetUserEventStatus(gate, CL_COMPLETE) == CL_INVALID_OPERATION);
  BOOST_TEST(clSetUserEventStatus(doubled, CL_COMPLETE) == CL_INVALID_EVENT);
}

BOOST_AUTO_TEST_CASE(a_failed_user_event_fails_only_what_waits_for_it) {
  cl_mem buffer = buffer_of({5});
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_event failed = launch(queue, kernel_of(doubling, buffer), 1, {gate});
  launch(queue, kernel_of(adding_one, buffer), 1);
  std::promise<cl_int> told;
  OK(clSetEventCallback(failed, CL_COMPLETE, keep_status, &told));
  OK(clSetUserEventStatus(gate, -7));
  BOOST_TEST(told.get_future().get() < 0);
  BOOST_TEST(clWaitForEvents(1, &failed) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  BOOST_TEST(contents(buffer) == Ints{6});
}

BOOST_AUTO_TEST_CASE(polling_and_callbacks_each_end_a_read) {
  cl_mem buffer = buffer_of({9});
  cl_int value = 0;
  cl_event read = nullptr;
  OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &value, 0, nullptr, &read));
  while (status_of(read) != CL_COMPLETE) std::this_thread::yield();
  BOOST_TEST(value == 9);

  launch(queue, kernel_of(doubling, buffer), 1);
  OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &value, 0, nullptr, &read));
  std::promise<cl_int> told;
  OK(clSetEventCallback(read, CL_COMPLETE, keep_status, &told));
  OK(clReleaseEvent(read));
  BOOST_TEST(told.get_future().get() == CL_COMPLETE);
  BOOST_TEST(value == 18);
}

BOOST_AUTO_TEST_CASE(a_callback_may_call_the_driver_and_need_its_callers_lock) {
  struct Shared {
    std::mutex mutex;
    cl_event next = nullptr;
  };
  static Shared shared;
  shared.next = clCreateUserEvent(context, nullptr);
  const auto pass_on = [](cl_event /*event*/, cl_int /*status*/, void* /*data*/) {
    const std::scoped_lock lock(shared.mutex);
    clSetUserEventStatus(shared.next, CL_COMPLETE);
  };
  {
    const std::scoped_lock lock(shared.mutex);
    OK(clSetEventCallback(launch(queue, kernel_of(doubling, buffer_of({1})), 1), CL_COMPLETE, pass_on, nullptr));
  }
  OK(clWaitForEvents(1, &shared.next));
}

BOOST_AUTO_TEST_CASE(destructor_callbacks_run_in_reverse_once_the_last_part_goes) {
  static Ints order;
  static std::promise<void> ended;
  cl_mem whole = buffer_of({1});
  const cl_buffer_region region{0, 4};
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  OK(clSetMemObjectDestructorCallback(whole, [](cl_mem, void*) { order.push_back(1), ended.set_value(); }, nullptr));
  OK(clSetMemObjectDestructorCallback(whole, [](cl_mem, void*) { order.push_back(2); }, nullptr));
  OK(clReleaseMemObject(whole));
  BOOST_TEST(order.empty());
  OK(clReleaseMemObject(part));
  ended.get_future().wait();
  BOOST_TEST(order == (Ints{2, 1}));
}

BOOST_AUTO_TEST_CASE(a_destructor_callback_follows_the_commands_that_are_held_back) {
  static std::promise<void> ended;
  const std::future<void> end = ended.get_future();
  cl_mem source = buffer_of({7});
  cl_mem target = buffer_of({0});
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_int seen = 0;
  OK(clSetMemObjectDestructorCallback(source, [](cl_mem, void*) { ended.set_value(); }, nullptr));
  OK(clEnqueueCopyBuffer(queue, source, target, 0, 0, 4, 1, &gate, nullptr));
  OK(clEnqueueReadBuffer(queue, source, CL_FALSE, 0, 4, &seen, 0, nullptr, nullptr));
  OK(clReleaseMemObject(source));
  BOOST_TEST((end.wait_for(std::chrono::seconds(0)) == std::future_status::timeout));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  end.wait();
  BOOST_TEST(seen == 7);
  BOOST_TEST(contents(target) == Ints{7});
}

BOOST_AUTO_TEST_CASE(a_failed_barrier_keeps_the_order_of_the_one_before) {
  cl_command_queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem buffer = buffer_of({5});
  cl_event gate = clCreateUserEvent(context, nullptr);
  launch(loose, kernel_of(adding_one, buffer), 1);
  OK(clEnqueueBarrierWithWaitList(loose, 0, nullptr, nullptr));
  for (int failing = 0; failing < 2; ++failing) OK(clEnqueueBarrierWithWaitList(loose, 1, &gate, nullptr));
  launch(loose, kernel_of(doubling, buffer), 1);
  OK(clSetUserEventStatus(gate, -1));
  OK(clFinish(loose));
  BOOST_TEST(contents(buffer) == Ints{12});
}

BOOST_AUTO_TEST_CASE(out_of_order_only_events_and_barriers_order) {
  cl_command_queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event gate = clCreateUserEvent(context, nullptr);
  std::vector<cl_mem> all(100);
  cl_kernel add = kernel_of(adding_one, nullptr);
  cl_kernel twice = kernel_of(doubling, nullptr);
  const auto on = [](cl_kernel kernel, cl_mem buffer) {
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&buffer)));
    return kernel;
  };
  for (cl_mem& buffer : all) {
    buffer = buffer_of({1});
    cl_event added = launch(loose, on(add, buffer), 1);
    launch(loose, on(twice, buffer), 1, {added});
  }
  launch(loose, on(add, buffer_of({0})), 1, {gate});
  cl_event overtaking = launch(loose, on(add, buffer_of({0})), 1);
  OK(clWaitForEvents(1, &overtaking));
  OK(clEnqueueBarrierWithWaitList(loose, 0, nullptr, nullptr));
  for (cl_mem buffer : all) launch(loose, on(add, buffer), 1);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(loose));
  for (cl_mem buffer : all) BOOST_TEST(contents(buffer) == Ints{5});
}

BOOST_AUTO_TEST_CASE(an_event_orders_after_its_queue_has_gone) {
  cl_mem buffer = buffer_of({0});
  cl_kernel kernel = kernel_of(adding_one, buffer);
  std::vector<cl_event> last{launch(queue, kernel, 1)};
  for (int i = 0; i < 8; ++i) {
    cl_command_queue brief = make_queue(0);
    last = {launch(brief, kernel, 1, last)};
    OK(clReleaseCommandQueue(brief));
  }
  OK(clWaitForEvents(1, last.data()));
  BOOST_TEST(contents(buffer) == Ints{9});
}

BOOST_AUTO_TEST_CASE(profiling_times_follow_the_commands) {
  cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_kernel kernel = kernel_of(doubling, buffer_of(counting(4096)));
  const std::array launches{launch(timed, kernel, 1), launch(timed, kernel, 4096)};
  cl_ulong time = 0;
  BOOST_TEST(clGetEventProfilingInfo(launches[1], CL_PROFILING_COMMAND_END, 8, &time, nullptr) ==
             CL_PROFILING_INFO_NOT_AVAILABLE);
  OK(clFinish(timed));
  std::vector<cl_ulong> times;
  for (cl_event event : launches) {
    for (const cl_profiling_info name : {CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END})
      times.push_back(info<cl_ulong>(clGetEventProfilingInfo, event, name));
  }
  BOOST_TEST((0 < times[0] && times[0] < times[1] && times[1] <= times[2]));
  BOOST_TEST(times[3] - times[2] > times[1] - times[0]);
}

BOOST_AUTO_TEST_SUITE_END()
