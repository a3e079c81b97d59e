// Buffers, queues and the lifetimes of handles.
#include <array>
#include <list>
#include <ranges>
#include <thread>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

Kernel adder(const Device& device) {
  return Program::opencl(device,
                         "kernel void add(global int* to, global const int* from) {"
                         "  to[get_global_id(0)] += from[get_global_id(0)]; }")
      .kernel("add");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(handles)

BOOST_AUTO_TEST_CASE(buffers_have_ids_that_are_never_reused) {
  const Device device = Device::open();
  BOOST_TEST(Buffer<int>(device, 1, 0).id() == 1U);
  const Buffer<double> second(device, 3, 0.0, {.label = "weights"});
  BOOST_TEST(second.id() == 2U);
  BOOST_TEST(second.label() == "weights");
  BOOST_TEST(second.size_bytes() == 24U);
}

BOOST_AUTO_TEST_CASE(copies_are_deep_and_moves_keep_the_memory) {
  Buffer<int> first(Device::open(), std::list{1, 2, 3});
  const Buffer<int> copy = first;
  first.fill(9);
  const Buffer<int> moved = std::move(first);
  BOOST_TEST(copy.to_vector() == (std::vector{1, 2, 3}), per_element());
  BOOST_TEST(moved.to_vector() == (std::vector{9, 9, 9}), per_element());
  BOOST_TEST(moved.id() == 1U);
}

BOOST_AUTO_TEST_CASE(elements_of_any_size_can_be_filled) {
  const Device device = Device::open();
  const auto check = [&](auto element) {
    BOOST_TEST((Buffer(device, 1001, element).to_vector() == std::vector(1001, element)));
  };
  check(true);
  check(std::int16_t{-2});
  check(1.5);
  check(std::array<char, 3>{1, 2, 3});
  check(std::array{1.F, 2.F, 3.F});
  check(std::array<int, 64>{1, 2, 3});
}

BOOST_AUTO_TEST_CASE(a_large_transfer_keeps_every_byte) {
  const auto values = tabulate(10'000'019, [](int i) { return i * 7U; });
  BOOST_TEST((Buffer<unsigned>(Device::open(), values).to_vector() == values));
}

BOOST_AUTO_TEST_CASE(empty_buffers_and_launches_do_nothing) {
  const Device device = Device::open();
  const Buffer<int> empty(device, 0, 1);
  adder(device).launch({.global = 0}, empty, Buffer<int>());
  BOOST_TEST(empty.to_vector().empty());
  BOOST_TEST(Buffer<int>(empty).empty());
  BOOST_TEST(Buffer<int>().to_vector().empty());
}

BOOST_AUTO_TEST_CASE(a_buffer_too_large_is_refused_and_uses_no_id) {
  const Device device = Device::open();
  CHECK_FAILS(Buffer<float>::uninitialized(device, std::size_t{1} << 62, {.label = "huge"}), out_of_memory, "huge");
  BOOST_TEST(Buffer<int>(device, 1, 0).id() == 1U);
}

BOOST_AUTO_TEST_CASE(a_launch_keeps_alive_what_it_needs) {
  Buffer<int> sums;
  {
    const Device device = Device::open();
    sums = Buffer<int>(device, 4096, 1);
    adder(device).launch({.global = 4096}, sums, Buffer<int>(device, 4096, 2));
  }
  BOOST_TEST(sums.to_vector() == std::vector(4096, 3), per_element());
}

BOOST_AUTO_TEST_CASE(an_event_outlives_its_queue_and_device_handle) {
  Buffer<int> sums;
  const Event event = [&] {
    const Device device = Device::open();
    sums = Buffer<int>(device, 8, 1);
    const Queue queue = device.make_queue();
    queue.launch(adder(device), {.global = 8}, sums, sums);
    return queue.record();
  }();
  while (!event.done()) std::this_thread::yield();
  event.wait();
  BOOST_TEST(sums.to_vector().back() == 2);
}

BOOST_AUTO_TEST_CASE(waiting_for_the_device_covers_queues_that_are_gone) {
  const Device device = Device::open();
  const Buffer<int> sums(device, 1 << 20, 1);
  device.make_queue().launch(adder(device), {.global = 1 << 20}, sums, sums);
  device.wait();
  BOOST_TEST(sums.to_vector().back() == 2);
}

BOOST_AUTO_TEST_CASE(events_measure_the_work_between_them) {
  const Device device = Device::open();
  const Kernel kernel = adder(device);
  const Buffer<int> sums(device, 1 << 16, 0);
  const Queue queue = device.make_queue();
  const auto after_a_launch = [&] {
    queue.launch(kernel, {.global = sums.size()}, sums, sums);
    return queue.record();
  };
  const std::array events{after_a_launch(), after_a_launch(), after_a_launch()};
  BOOST_TEST(events[1].seconds_since(events[0]) > 0);
  BOOST_TEST(events[2].seconds_since(events[0]) > events[1].seconds_since(events[0]));
  BOOST_TEST(events[0].seconds_since(events[0]) == 0);
}

BOOST_AUTO_TEST_CASE(threads_share_a_device_and_a_kernel) {
  const Device device = Device::open();
  const Kernel kernel = adder(device);
  std::array<int, 4> totals{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(totals.size());
    for (int t = 0; t < 4; ++t) {
      threads.emplace_back([&, t] {
        const Queue queue = t % 2 == 0 ? device.make_queue() : device.default_queue();
        const Buffer<int> sums(device, 64, 0);
        for (int i = 0; i < 500; ++i) queue.launch(kernel, {.global = 64}, sums, Buffer<int>(device, 64, t));
        queue.wait();
        totals.at(t) = sums.to_vector().back();
      });
    }
  }
  BOOST_TEST(totals == (std::array{0, 500, 1000, 1500}), per_element());
}

BOOST_AUTO_TEST_CASE(handles_of_two_devices_do_not_mix) {
  const Device device = Device::open();
  const Device other = Device::open();
  const Buffer<int> own(device, 1, 0);
  const Buffer<int> foreign(other, 1, 0, {.label = "foreign"});
  CHECK_FAILS(adder(device).launch({.global = 1}, own, foreign), invalid_argument, "foreign", "another device");
  CHECK_FAILS(other.make_queue().launch(adder(device), {.global = 1}, own, own), invalid_argument, "another device");
  CHECK_FAILS(device.make_queue().wait_for(other.make_queue().record()), invalid_argument, "another device");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
