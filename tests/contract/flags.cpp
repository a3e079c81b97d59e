// Memory flags and mapping.
#include <numeric>

#include "support/support.hpp"

namespace simgpu::test {

BOOST_AUTO_TEST_SUITE(memory_flags)

using enum MemoryFlags;

BOOST_AUTO_TEST_CASE(a_contradictory_set_is_refused) {
  const Device device = Device::open();
  std::vector values{1, 2};
  for (const MemoryFlags flags : {read_only | write_only, read_write | read_only, use_host_ptr | alloc_host_ptr,
                                  use_host_ptr | copy_host_ptr, host_read_only | host_no_access}) {
    CHECK_FAILS(Buffer<int>(device, values, {.flags = flags}), invalid_argument, to_string(flags), "contradict");
  }
  CHECK_FAILS(Buffer<int>(device, values, {.flags = std::bit_cast<MemoryFlags>(64)}), invalid_argument, "0x40");
  CHECK_FAILS(Buffer<int>::uninitialized(device, 2, {.flags = copy_host_ptr}), invalid_argument, "copy_host_ptr");
  CHECK_FAILS(Buffer<int>(device, std::vector{1}, {.flags = use_host_ptr}), invalid_argument, "temporary");
  CHECK_FAILS(Buffer<int>(device, std::as_const(values), {.flags = use_host_ptr}), invalid_argument, "mutable");
  CHECK_FAILS(Buffer<int>(Location::host(), values, {.flags = host_no_access}), invalid_argument, "on the host");
}

BOOST_AUTO_TEST_CASE(the_host_is_kept_to_its_flags) {
  const Device device = Device::open();
  const std::vector values{1, 2};
  Buffer<int> hidden(device, values, {.label = "secret", .flags = read_only | copy_host_ptr | host_no_access});
  Buffer<int> output(device, 2, 0, {.flags = host_read_only});
  Buffer<int> input(device, 2, 0, {.flags = host_write_only});
  CHECK_FAILS(hidden.to_vector(), invalid_argument, "cannot read \"secret\"", "host_no_access");
  CHECK_FAILS(hidden.to(Location::host()), invalid_argument, "cannot read");
  CHECK_FAILS(hidden.map_write(), invalid_argument, "cannot write");
  CHECK_FAILS(output.store(values), invalid_argument, "cannot write", "host_read_only");
  CHECK_FAILS(output.map(), invalid_argument, "cannot write");
  CHECK_FAILS(input.map_read(), invalid_argument, "cannot read");

  hidden.resize(3, 3);
  output.copy_from(hidden.view(1));
  BOOST_TEST(output.map_read() == (std::vector{2, 3}), per_element());
  input.map_write()[1] = 8;
  output.copy_from(input);
  BOOST_TEST(output.to(Location::host()).to_vector() == (std::vector{0, 8}), per_element());
  BOOST_TEST(Buffer<int>(hidden).flags() == hidden.flags());
}

BOOST_AUTO_TEST_CASE(a_buffer_on_the_host_s_array_maps_to_that_array) {
  const Device device = Device::open();
  const auto twice = Program::opencl(device, "kernel void k(global int* p) { p[get_global_id(0)] *= 2; }").kernel("k");
  std::vector values{1, 2, 3};
  Buffer<int> buffer(device, values, {.flags = use_host_ptr});
  twice.launch({.global = 3}, buffer);
  {
    const auto mapping = buffer.view(1).map();
    BOOST_TEST(mapping.data() == &values[1]);
    BOOST_TEST(values[2] == 6);
    mapping[0] = 10;
  }
  twice.launch({.global = 3}, buffer);
  CHECK_FAILS(buffer.resize(4), invalid_argument, "not its own");
  const Buffer<int> copy = buffer;
  buffer.fill(0);
  BOOST_TEST(!has(copy.flags(), use_host_ptr));
  BOOST_TEST(copy.to_vector() == (std::vector{4, 20, 12}), per_element());
  const Buffer<int> on_host(Location::host(), values, {.flags = use_host_ptr});
  BOOST_TEST(on_host.span().data() == values.data());
  std::vector<int> none;
  CHECK_FAILS(Buffer<int>(device, none, {.flags = use_host_ptr}).resize(1), invalid_argument, "not its own");
}

BOOST_AUTO_TEST_CASE(a_mapping_lasts_for_its_scope) {
  for (const MemoryFlags flags : {read_write, alloc_host_ptr | copy_host_ptr}) {
    Buffer<int> buffer(Device::open(), 3, 0, {.flags = flags});
    Mapping<int> outer;
    {
      auto inner = buffer.map();
      std::iota(inner.begin(), inner.end(), 4);
      outer = std::move(inner);
    }
    CHECK_FAILS(buffer.reserve(10), invalid_argument, "mapped");
    outer.unmap();
    BOOST_TEST(outer.size() == 0U);
    buffer.reserve(10);
    BOOST_TEST(buffer.to_vector() == (std::vector{4, 5, 6}), per_element());
    outer = buffer.map();
    buffer = {};
    BOOST_TEST(outer[2] == 6);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
