// missing-wait, use-after-free and leak.
#include <simgpu/boost_test.hpp>

#include <cmath>

#include <thread>
#include "support/support.hpp"

namespace simgpu::test {
namespace {

struct TwoQueues : SimFixture {
  void set(const Queue& queue, int first) const { queue.launch(program.kernel("set"), {.global = 4}, data, first); }
  void get(const Queue& queue) const {
    queue.launch(program.kernel("get"), {.global = 1}, data, Var<int>::uninitialized(device));
  }
  [[nodiscard]] bool is_clean() const { return findings_of(device).empty(); }

  Program program = Program::opencl(device, R"(
    kernel void set(global int* p, int first) { p[first + 2 * get_global_id(0)] = 1; }
    kernel void get(global const int* p, global int* out) { *out = p[2]; }
    kernel void count(global int* p) { atomic_inc(p); })");
  Buffer<int> data{device, 8, 0, {.label = "data"}};
  Queue a = device.make_queue(), b = device.make_queue(), c = device.make_queue();
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(host_mistakes, TwoQueues)

BOOST_AUTO_TEST_CASE(two_queues_on_the_same_bytes_are_named) {
  set(a, 0);
  get(b);
  a.wait();
  const auto findings = findings_of(device);
  BOOST_REQUIRE(findings.size() == 1U);
  BOOST_TEST(findings[0].message ==
             "kernel get on queue 2 reads bytes 8 to 11 of \"data\" (buffer 1, 32 bytes), which kernel set on queue 1 "
             "writes, with no event or wait between the two");
  BOOST_TEST(findings[0].where.line > findings[0].other.value_or(findings[0].where).line);
  BOOST_TEST(to_string(findings[0]).find("work-item") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(other_bytes_reads_and_atomics_need_no_order) {
  set(a, 0);
  set(b, 1);
  BOOST_TEST(is_clean());
  get(a);
  get(b);
  BOOST_TEST(data.to_vector() == std::vector(8, 1), per_element());
  BOOST_TEST(is_clean());
  for (const Queue& queue : {a, b}) queue.launch(program.kernel("count"), {.global = 4}, data);
  data.view(1).fill(c, 0);
  BOOST_TEST(is_clean());
}

BOOST_AUTO_TEST_CASE(events_and_waits_order_also_through_a_third_queue) {
  set(a, 0);
  b.wait_for(a.record());
  c.wait_for(b.record());
  get(c);
  c.record().wait();
  set(b, 0);
  for (const Event event = b.record(); !event.done();) {
  }
  get(a);
  BOOST_TEST(is_clean());
}

BOOST_AUTO_TEST_CASE(an_event_that_is_too_early_or_a_command_that_happened_to_run_orders_nothing) {
  const Event early = a.record();
  set(a, 0);
  b.wait_for(early);
  SIMGPU_CHECK_FINDS(device, missing_wait, get(b));
  set(a, 0);
  BOOST_TEST(!a.record().done());
  SIMGPU_CHECK_FINDS(device, missing_wait, get(b), b.wait());
}

BOOST_AUTO_TEST_CASE(a_blocking_call_waits_only_for_the_default_queue) {
  SIMGPU_CHECK_FINDS(device, missing_wait, set(a, 0), static_cast<void>(data.to_vector()));
  SIMGPU_CHECK_FINDS(device, missing_wait, get(a), data.fill(0));
  SIMGPU_CHECK_FINDS(device, missing_wait, set(a, 0), data.reserve(100));
}

BOOST_AUTO_TEST_CASE(a_kernel_must_not_use_what_is_mapped) {
  const Queue queue = device.default_queue();
  SIMGPU_CHECK_FINDS(device, missing_wait, const auto mapping = data.map(); get(queue));
  SIMGPU_CHECK_FINDS(device, missing_wait, const auto mapping = data.map_read(); set(queue, 0));
  {
    const auto reading = data.view(0, 4).map_read();
    const auto writing = data.view(4).map();
    get(queue);
  }
  set(queue, 0);
  BOOST_TEST(is_clean());
}

BOOST_AUTO_TEST_CASE(a_queued_read_is_poisoned_until_it_is_waited_for) {
  const Device other = sim::open({.suppress = {"kind=missing-wait"}});
  const Queue first = other.make_queue(), second = other.make_queue();
  const Buffer<float> reals(other, 2, 1.F);
  std::vector<float> values(2);
  const Event read = reals.load(first, values);
  BOOST_TEST(std::isnan(values[1]));
  BOOST_TEST(!read.done());
  second.wait();
  BOOST_TEST(std::isnan(values[1]));
  second.wait_for(read);
  second.wait();
  BOOST_TEST(values[1] == 1);
}

BOOST_AUTO_TEST_CASE(the_host_must_leave_a_queued_transfers_memory_alone) {
  constexpr std::size_t count = 10000;
  Buffer<int> cells(device, count, 1);
  std::vector<int> values(count);
  volatile int& middle = values[count / 2];
  SIMGPU_CHECK_FINDS(device, missing_wait, cells.load(a, values); static_cast<void>(middle + 1));
  SIMGPU_CHECK_FINDS(device, missing_wait, cells.store(a, values); middle = 2);
  SIMGPU_CHECK_FINDS(device, missing_wait, cells.store(a, values); std::thread([&] { values.back() = 3; }).join());
  cells.store(a, values);
  BOOST_TEST(+middle == 2);
  cells.load(a, values).wait();
  middle = 4;
  BOOST_TEST(is_clean());
}

BOOST_AUTO_TEST_CASE(a_mapping_is_for_its_kind_of_access_and_its_own_time) {
  SIMGPU_CHECK_FINDS(device, access_flags, *const_cast<volatile int*>(data.map_read().data()) = 1);
  const volatile int* stale = data.map().data();
  SIMGPU_CHECK_FINDS(device, use_after_free, static_cast<void>(*stale + 1));
}

BOOST_AUTO_TEST_CASE(a_conflict_is_remembered_over_any_number_of_commands) {
  constexpr std::size_t count = 3000;
  Buffer<int> cells(device, count, 0);
  for (std::size_t i = 0; i < count; ++i) cells.view(i, 1).fill(a, 1);
  SIMGPU_CHECK_FINDS(device, missing_wait, cells.view(0, 1).fill(device.make_queue(), 2));
}

BOOST_AUTO_TEST_CASE(a_chain_of_events_orders_any_number_of_queues) {
  constexpr int count = 3000, forgotten = 1700;
  Buffer<int> cells(device, count, 0);
  std::vector<Queue> queues;
  for (int i = 0; i < count; ++i) {
    queues.push_back(device.make_queue());
    if (i > 0) queues[i].wait_for(queues[i - 1].record());
    cells.view(i, 1).fill(queues[i], i);
  }
  cells.view(forgotten, 1).fill(queues.back(), 1);
  BOOST_TEST(is_clean());
  cells.view(forgotten, 1).fill(queues[forgotten], 2);
  SIMGPU_CHECK_FINDS(device, missing_wait, cells.view(forgotten, 1).fill(queues[forgotten + 1], 3));
}

BOOST_AUTO_TEST_CASE(it_can_be_turned_off_or_suppressed) {
  for (const sim::Options& options :
       {sim::Options{.checks = "all,-race"}, sim::Options{.suppress = {"kind=missing-wait"}}}) {
    const Device other = sim::open(options);
    Buffer<int> cells(other, 1, 0);
    cells.fill(other.make_queue(), 1);
    cells.fill(2);
    BOOST_TEST(findings_of(other).empty());
  }
}

BOOST_AUTO_TEST_CASE(a_pointer_outlives_its_buffer) {
  const DevicePointer<int> stale = data.data();
  data.resize(100);
  const auto findings = findings_of(device, [&] { program.kernel("set").launch({.global = 1}, stale, 3); });
  BOOST_REQUIRE(findings.size() == 1U);
  BOOST_TEST(findings[0].kind == Finding::Kind::use_after_free);
  BOOST_TEST(findings[0].message ==
             "write of 4 bytes at byte 12 of buffer 1 (\"data\"), which has been destroyed or reallocated");
}

BOOST_AUTO_TEST_CASE(a_buffer_that_is_alive_at_the_end_is_a_leak_unless_it_is_attached) {
  struct Cache {
    explicit Cache(const Device& own) : table(own, 4, 0) {}
    Buffer<int> table;
  };
  BOOST_TEST(device.attached<Cache>().table.id() == device.attached<Cache>().table.id());
  get(a);
  const auto findings = findings_of(device, [&] { sim::Controls(device).check_leaks(); });
  BOOST_REQUIRE(findings.size() == 1U);
  BOOST_TEST(to_string(findings[0]) == "simgpu: leak: \"data\" (buffer 1, 32 bytes) was never destroyed");
}

BOOST_AUTO_TEST_CASE(an_attached_object_goes_with_the_device) {
  struct Holder {
    explicit Holder(const Device& own) : queue(own.make_queue()) {}
    Queue queue;
    std::shared_ptr<int> token = std::make_shared<int>();
  };
  const std::weak_ptr<int> token = sim::open().attached<Holder>().token;
  BOOST_TEST(token.expired());
}

BOOST_AUTO_TEST_CASE(an_attached_object_outlives_those_that_use_it) {
  struct Base {
    explicit Base(const Device& /*own*/) {}
    std::shared_ptr<int> token = std::make_shared<int>();
  };
  struct User {
    explicit User(const Device& own) : token(own.attached<Base>().token) {}
    ~User() { *had_its_base = !token.expired(); }
    std::weak_ptr<int> token;
    std::shared_ptr<bool> had_its_base = std::make_shared<bool>();
  };
  const std::shared_ptr<bool> had_its_base = sim::open().attached<User>().had_its_base;
  BOOST_TEST(*had_its_base);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
