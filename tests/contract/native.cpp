// Native handles, and adopting them. A second simgpu device stands in for the user's own code.
#include <simgpu/cuda.hpp>
#include <simgpu/opencl.hpp>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

using boost::unit_test::precondition;

Kernel doubler(const Device& device) {
  return Program::opencl(device, "kernel void k(global int* p) { p[get_global_id(0)] *= 2; }").kernel("k");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(native_handles)

BOOST_AUTO_TEST_CASE(another_backends_objects_are_refused) {
  const Device device = Device::open();
  if (device.backend() != Backend::cuda) CHECK_FAILS(cuda::native(device), invalid_argument, "cuda backend");
  if (device.backend() != Backend::opencl) {
    CHECK_FAILS(opencl::native(Buffer<int>(device, 1, 0)), invalid_argument, "opencl backend");
  }
}

BOOST_AUTO_TEST_CASE(opencl_objects_are_adopted_and_retained, *precondition(runs_on(Backend::opencl))) {
  const Device theirs = Device::open();
  const Device ours = opencl::adopt(opencl::native(theirs), opencl::device_id(theirs));
  const Buffer<int> data = opencl::adopt<int>(ours, opencl::native(Buffer<int>(theirs, std::vector{1, 2, 3})), 2);
  const Queue queue = opencl::adopt(ours, opencl::native(theirs.make_queue()));
  queue.launch(doubler(ours), {.global = 2}, data);
  ours.wait();
  BOOST_TEST(data.to_vector() == (std::vector{2, 4}), per_element());
  BOOST_TEST(opencl::native(doubler(ours)) != nullptr);
  BOOST_TEST(opencl::native(queue.record()) != nullptr);

  CHECK_FAILS(opencl::adopt<int>(ours, opencl::native(data), 4), invalid_argument, "16 bytes", "12");
  CHECK_FAILS(opencl::adopt<int>(Device::open(), opencl::native(data), 1), invalid_argument, "another context");
  CHECK_FAILS(opencl::adopt(Device::open(), opencl::native(queue)), invalid_argument, "another context");
}

BOOST_AUTO_TEST_CASE(cuda_objects_are_adopted_and_left_alive, *precondition(runs_on(Backend::cuda))) {
  const Device theirs = Device::open();
  const Device ours = Device::open();
  BOOST_TEST(cuda::native(ours) == cuda::native(theirs));
  const Buffer<int> data(theirs, std::vector{1, 2, 3});
  const Queue stream = theirs.default_queue();
  cuda::adopt(ours, cuda::native(stream))
      .launch(doubler(ours), {.global = 2}, cuda::adopt(ours, cuda::native(data) + 1, 2));
  BOOST_TEST(data.to_vector() == (std::vector{1, 4, 6}), per_element());

  int on_the_host = 0;
  CHECK_FAILS(cuda::adopt(ours, &on_the_host, 1), invalid_argument, "CUDA allocation");
  CHECK_FAILS(cuda::adopt(ours, cuda::native(data), 1 << 24), invalid_argument, "CUDA allocation");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
