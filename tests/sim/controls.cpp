// Inspecting the simulator and making it fail.
#include <simgpu/boost_test.hpp>

#include <sstream>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

constexpr const char* adds_one = "kernel void k(global int* p) { p[get_global_id(0)] += 1; }";

struct Controlled : SimFixture {
  sim::Controls controls{device};
};

template <class Range>
std::string lines_of(const Range& all) {
  std::ostringstream out;
  for (const auto& each : all) out << each << '\n';
  return out.str();
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(simulator_controls, Controlled)

BOOST_AUTO_TEST_CASE(the_trace_has_each_command_in_order) {
  {
    Buffer<int> data(device, std::vector{1, 2});
    const Queue queue = device.make_queue();
    queue.launch(Program::opencl(device, adds_one).kernel("k"), {.global = 2}, data);
    queue.wait();
    const Buffer<int> copy = data;
    BOOST_TEST(copy.map()[1] == 3);
    data.fill(0);
    BOOST_TEST(data.view(1).to_vector().front() == 0);
  }
  BOOST_TEST(lines_of(controls.trace()) == R"(allocate 8 bytes of buffer 1
upload 8 bytes of buffer 1
build program.cl
launch k on queue 1
allocate 8 bytes of buffer 2
copy 8 bytes of buffer 2 from buffer 1
map 8 bytes of buffer 2
unmap 8 bytes of buffer 2
fill 8 bytes of buffer 1
download 4 bytes of buffer 1
release 8 bytes of buffer 2
release 8 bytes of buffer 1
)");
  controls.clear_trace();
  BOOST_TEST(controls.trace().empty());
}

BOOST_AUTO_TEST_CASE(the_trace_is_bounded) {
  Var<int> value(device, 0);
  for (int i = 0; i < 70000; ++i) value.store(i);
  BOOST_TEST(controls.trace().size() == 65536U);
}

BOOST_AUTO_TEST_CASE(records_copy_and_print) {
  Buffer<std::uint8_t> bytes(device, std::vector<std::uint8_t>{1, 255}, {.label = "bytes"});
  const auto out =
      Buffer<int>::uninitialized(device, 1, {.flags = MemoryFlags::write_only | MemoryFlags::host_read_only});
  Program::opencl(device, "kernel void k(global int* p) { *p = 7; }").kernel("k").launch({.global = 1}, out);
  const auto before = controls.buffers();
  bytes.reserve(64);
  BOOST_TEST(lines_of(before) ==
             "buffer 1 \"bytes\": 2 bytes, read_write, data 01 ff\nbuffer 2: 4 bytes, write_only|host_read_only, never "
             "written\n");
  BOOST_TEST(controls.buffer(1) == before[0]);
  BOOST_TEST(lines_of(std::array{controls.buffer(2)}).ends_with("data 07 00 00 00\n"));
  bytes = {};
  CHECK_FAILS(controls.buffer(1), not_found, "buffer 1");
}

BOOST_AUTO_TEST_CASE(memory_is_counted_and_capped) {
  controls.limit_memory(1000);
  const Kernel kernel = Program::opencl(device, "kernel void k(global char* p) { *p = 1; }").kernel("k");
  for (int i = 0; i < 10; ++i) kernel.launch({.global = 1}, Buffer<char>::uninitialized(device, 600));
  const Buffer<char> kept(device, 500, 0);
  CHECK_FAILS(Buffer<char>(device, 501, 0), out_of_memory, "500 of the device's 1000");
  BOOST_TEST(controls.memory_in_use() == 500U);
  BOOST_TEST(controls.peak_memory() == 600U);
  controls.reset_peak_memory();
  BOOST_TEST(controls.peak_memory() == 500U);
}

BOOST_AUTO_TEST_CASE(the_nth_call_of_each_kind_fails_and_does_nothing) {
  controls.fail_allocation({.after = 1});
  Buffer<int> data(device, 1, 0);
  CHECK_FAILS(Buffer<int>(device, 1, 0, {.label = "second"}), out_of_memory, "\"second\"", "sim::Controls");
  controls.fail_build();
  CHECK_FAILS(Program::opencl(device, adds_one), compile_failed, "building program.cl");
  const Kernel kernel = Program::opencl(device, adds_one).kernel("k");
  controls.fail_launch({.after = 1, .times = 2});
  kernel.launch({.global = 1}, data);
  for (int i = 0; i < 2; ++i) CHECK_FAILS(kernel.launch({.global = 1}, data), driver_failed, "a launch");
  kernel.launch({.global = 1}, data);
  controls.fail_transfer();
  CHECK_FAILS(data.fill(9), driver_failed, "a fill");
  BOOST_TEST(data.to_vector().front() == 2);
  BOOST_TEST(controls.injected_failures() == 5U);
}

BOOST_AUTO_TEST_CASE(a_lost_device_stays_lost_and_spares_others) {
  Var<int> value(device, 1);
  const Var<int> elsewhere(sim::open(), 2);
  controls.lose_device({.after = 1});
  BOOST_TEST(value.load() == 1);
  CHECK_FAILS(value.store(0), device_lost);
  CHECK_FAILS(device.wait(), device_lost);
  CHECK_FAILS(Var<int>(device, 0), device_lost);
  BOOST_TEST(elsewhere.load() == 2);
}

BOOST_AUTO_TEST_CASE(a_failure_at_any_point_of_a_reshape_or_a_copy_leaves_the_buffer_as_it_was) {
  const std::vector values{1, 2, 3, 4, 5, 6};
  const std::vector<std::function<void(Buffer2D<int>&)>> changes{
      [](Buffer2D<int>& cells) { cells.resize({3, 40}, 9); },
      [](Buffer2D<int>& cells) { cells.resize({1, 4}, 9); },
      [](Buffer2D<int>& cells) { cells.shrink_to_fit(); },
      [](Buffer2D<int>& cells) { cells = cells.view({1, 1}); },
      [](Buffer2D<int>& cells) { cells.assign({3, 40}, 9); },
      [](Buffer2D<int>& cells) { cells.assign({1, 2}, std::vector{7, 8}); },
      [](Buffer2D<int>& cells) { cells.assign(cells.view({1, 1})); },
      [](Buffer2D<int>& cells) { cells.view({0, 1}).copy_from(cells.view({}, {2, 2})); }};
  for (const auto& change : changes) {
    int failures = 0;
    const auto points = sim::for_each_failure([&](const Device& own) {
      Buffer2D<int> cells(own, {2, 3}, values);
      cells.reserve({2, 4});
      const auto before = cells.view();
      try {
        change(cells);
      } catch (const Error&) {
        ++failures;
        BOOST_TEST(cells.capacity() == (Extent2D{2, 4}));
        BOOST_TEST(cells.extent() == before.extent());
        BOOST_TEST(before.to_vector() == values, per_element());
      }
    });
    BOOST_TEST(failures > 0);
    BOOST_TEST(points == failures + 4U);
  }
}

BOOST_AUTO_TEST_CASE(trying_each_failure_finds_a_leak_on_an_error_path) {
  std::unique_ptr<Var<int>> forgotten;
  const auto body = [&](const Device& own) {
    forgotten = std::make_unique<Var<int>>(own, 1);
    forgotten->store(2);
    forgotten.reset();
  };
  CHECK_FAILS(sim::for_each_failure(body), fault, "leak");
  CHECK_FAILS(sim::for_each_failure([](const Device&) { static_cast<void>(Var<int>().load()); }), size_mismatch);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
