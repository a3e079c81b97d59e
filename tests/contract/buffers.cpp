// Locations, elements, and what becomes of views.
#include <complex>
#include <list>

#include "support/support.hpp"

namespace {

/// It is not trivially copyable, and a device has it as one number.
struct Name {
  std::string text;
};

}  // namespace

template <>
struct simgpu::BufferElement<Name> {
  static int to_device(const Name& name) { return std::stoi(name.text); }
  static Name from_device(int number) { return {std::to_string(number)}; }
};

namespace simgpu::test {

BOOST_AUTO_TEST_SUITE(buffers)

BOOST_AUTO_TEST_CASE(a_default_buffer_is_empty_and_on_the_host) {
  Buffer<int> line;
  const Buffer3D<int> block;
  BOOST_TEST((line.empty() && block.empty() && View2D<int>().empty() && block.location().is_host()));
  BOOST_TEST((block.extent() == Extent3D{} && block.capacity() == Extent3D{} && block.data() == nullptr));
  BOOST_TEST(block.to(Device::open()).to_vector().empty());
  line.resize(3, 5);
  line.span()[1] = 6;
  BOOST_TEST(line.to_vector() == (std::vector{5, 6, 5}), per_element());
  CHECK_FAILS(Var<int>().load(), size_mismatch);
  CHECK_FAILS(line.location().device(), invalid_argument, "host");
}

BOOST_AUTO_TEST_CASE(only_a_host_buffer_has_a_span_and_only_a_device_s_is_an_argument) {
  const Device device = Device::open();
  const Buffer<int> here(Location::host(), std::list{1, 2}, {.label = "pair"});
  CHECK_FAILS(here.to(device).view().span(), invalid_argument, "\"pair\"", "on a device");
  const auto kernel = Program::opencl(device, "kernel void k(global int* p) {}").kernel("k");
  CHECK_FAILS(kernel.launch({.global = 1}, here), invalid_argument, "int* p", "on the host", "to(device)");
}

BOOST_AUTO_TEST_CASE(extents_take_any_integer_and_refuse_what_cannot_be) {
  const Device device = Device::open();
  int height = 2;
  const long width = 3;
  Buffer2D<float> grid(device, {.height = height, .width = width}, 1.F);
  BOOST_TEST(grid.extent().height == 2U);
  BOOST_TEST((Range(grid.extent().width, grid.extent().height) == Range(3, 2)));
  height = -1;
  CHECK_FAILS(grid.resize({height, width}), invalid_argument, "negative");
  CHECK_FAILS(Buffer<int>(device, height, 0), invalid_argument, "negative");
  CHECK_FAILS(Buffer3D<int>(device, {1UL << 32, 1UL << 32, 1}), out_of_memory, "4294967296x4294967296x1");
  CHECK_FAILS(Buffer2D<int>(device, {1, SIZE_MAX}), out_of_memory);
  CHECK_FAILS(grid.view({1, 1}, {SIZE_MAX, 1}), invalid_argument, "does not fit");
  CHECK_FAILS(grid.copy_from(Buffer2D<float>(device, {3, 2})), size_mismatch, "3x2", "2x3");
  grid = Extent2D{1, 2};
  BOOST_TEST(grid.to_vector() == (std::vector{1.F, 1.F}), per_element());
}

BOOST_AUTO_TEST_CASE(a_view_follows_its_buffer_until_the_cells_are_gone) {
  const Device device = Device::open();
  const auto kernel = Program::opencl(device, "kernel void k(global int* p) { *p = 9; }").kernel("k");
  Buffer<int> first(device, 4, 1);
  const View<int> tail = first.view(2);
  const Argument whole(first);
  Buffer<int> second = std::move(first);
  kernel.launch({.global = 1}, tail);
  BOOST_TEST(second.to_vector() == (std::vector{1, 1, 9, 1}), per_element());

  second.resize(3);
  CHECK_FAILS(tail.fill(0), invalid_argument, "shrank to 3");
  const auto id = second.id();
  second.resize(100);
  BOOST_TEST(second.id() == id);
  CHECK_FAILS(tail.to_vector(), invalid_argument, "buffer 1", "moved by resize");
  CHECK_FAILS(kernel.launch({.global = 1}, tail), invalid_argument, "int* p", "moved by resize");
  CHECK_FAILS(kernel.launch({.global = 1}, whole), invalid_argument, "reallocated");

  const View<const int> fresh = second;
  second = {};
  CHECK_FAILS(fresh.data(), invalid_argument, "destroyed");
}

BOOST_AUTO_TEST_CASE(elements_may_have_another_form_on_the_device) {
  const Device device = Device::open();
  const auto program = Program::opencl(device, R"(
    kernel void k(global uchar* flags, global float2* z, global int* names, int added, float2 factor) {
      flags[1] = 2;
      *z = (float2)(z->x * factor.x - z->y * factor.y, z->x * factor.y + z->y * factor.x);
      *names += added;
    })");
  Buffer<bool> flags(device, std::vector{true, false, false});
  const Var<std::complex<float>> z(device, {1, 2});
  Buffer<Name> names(device, 2, Name{"40"});
  program.kernel("k").launch({.global = 1}, flags, z, names, Name{"2"}, std::complex<float>(0, 1));
  BOOST_TEST((flags.to_vector() == std::vector{true, true, false}));
  BOOST_TEST(z.load() == std::complex<float>(-2, 1));
  BOOST_TEST(names.size_bytes() == 2 * sizeof(int));
  std::vector<Name> loaded(2);
  names.view(1).store(device.default_queue(), std::vector{Name{"7"}});
  names.load(device.default_queue(), loaded).wait();
  BOOST_TEST(loaded[0].text + ' ' + loaded[1].text == "42 7");
}

BOOST_AUTO_TEST_CASE(queued_transfers_keep_their_order_and_their_host_buffers) {
  const Device device = Device::open();
  const Queue queue = device.make_queue();
  const auto twice = Program::opencl(device, "kernel void k(global int* p) { p[get_global_id(0)] *= 2; }").kernel("k");
  auto a = Buffer<int>::uninitialized(device, 3);
  auto b = Buffer<int>::uninitialized(device, 3);
  std::vector<int> values(3);
  a.copy_from(queue, Buffer<int>(Location::host(), std::vector{1, 2, 3}));
  a.load(queue, values);
  b.store(queue, values);
  queue.launch(twice, {.global = 3}, b);
  b.load(queue, values).wait();
  BOOST_TEST(values == (std::vector{2, 4, 6}), per_element());
  CHECK_FAILS(a.fill(sim::open().make_queue(), 0), invalid_argument, "another device");
}

BOOST_AUTO_TEST_CASE(a_store_takes_what_an_earlier_load_behind_a_slow_kernel_brings) {
  const Device device = Device::open();
  const Queue first = device.make_queue();
  const auto count = Program::opencl(device, R"(
    kernel void k(volatile global int* p) { for (int i = 0; i < 100000; ++i) *p += 1; })")
                         .kernel("k");
  for (const Queue& second : {first, device.make_queue()}) {
    Buffer<int> a(device, 1, 0);
    Buffer<int> b(device, 1, 0);
    std::vector<int> values(1);
    first.launch(count, {.global = 1}, a);
    second.wait_for(a.load(first, values));
    b.store(second, values).wait();
    BOOST_TEST(b.to_vector().front() == 100000);
  }
}

BOOST_AUTO_TEST_CASE(a_var_holds_one_value) {
  const Device device = Device::open();
  auto value = Var<double>::uninitialized(device);
  double loaded = 0;
  value.store(device.default_queue(), 2.5);
  const Var<double> copy = value;
  value.store(1);
  copy.load(device.default_queue(), loaded).wait();
  BOOST_TEST(loaded == 2.5);
  BOOST_TEST(value.load() == 1);
}

BOOST_AUTO_TEST_CASE(views_know_whether_they_overlap) {
  Buffer2D<int> grid(Device::open(), {4, 4});
  const auto left = grid.view({}, {4, 2});
  BOOST_TEST(!left.overlaps(grid.view({0, 2})));
  BOOST_TEST(left.overlaps(grid.view({3, 1})));
  BOOST_TEST(!left.overlaps(Buffer2D<int>(grid).view()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
