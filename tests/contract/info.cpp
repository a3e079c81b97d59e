// Queries, simgpu's own and OpenCL's.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <simgpu/opencl.hpp>

#include "support/support.hpp"

struct FirstWord {
  std::string text;
};

template <>
struct simgpu::FromOclInfo<FirstWord> {
  static FirstWord from_bytes(std::span<const std::byte> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return {std::string(text.substr(0, text.find(' ')))};
  }
};

namespace simgpu::test {
namespace {

constexpr const char* asked_kernel =
    "kernel __attribute__((reqd_work_group_size(4, 2, 1))) void k(global int* out) { local int a[8]; "
    "a[get_local_id(0) + 4 * get_local_id(1)] = 1; barrier(CLK_LOCAL_MEM_FENCE); *out = a[*out]; }";

}  // namespace

BOOST_AUTO_TEST_SUITE(queries)

BOOST_AUTO_TEST_CASE(each_object_answers) {
  const Device device = Device::open();
  BOOST_TEST(device.info(info::backend) == device.backend());
  BOOST_TEST(device.info(info::vendor) == device.properties().vendor);
  BOOST_TEST(device.info(info::max_group_shape) == device.properties().max_group_shape, per_element());
  BOOST_TEST(device.info_raw(info::name).size() == device.properties().name.size());
  BOOST_TEST(std::has_single_bit(device.info(info::base_alignment)));

  const Buffer2D<short> buffer(device, {2, 3}, 0, {.label = "abc"});
  BOOST_TEST(buffer.info(info::id) == buffer.id());
  BOOST_TEST(buffer.info(info::size_bytes) == 12U);
  BOOST_TEST(buffer.info(info::allocated_bytes) == 2 * buffer.pitch_bytes());
  BOOST_TEST((buffer.info_raw_sized<3>(info::label)[2] == std::byte{'c'}));
  CHECK_FAILS(buffer.info_raw_sized<4>(info::label), size_mismatch, "info::label has 3 bytes, not 4");
  BOOST_TEST(Buffer<double>().info(info::element_bytes) == 8U);

  const Program program = Program::opencl(device, asked_kernel, {.name = "asked.cl"});
  BOOST_TEST(program.info(info::name) == "asked.cl");
  BOOST_TEST(program.info(info::source) == asked_kernel);
  BOOST_TEST(program.info(info::kernel_count) == 1U);
  const Kernel kernel = program.kernel("k");
  BOOST_TEST(kernel.info(info::name) == "k");
  BOOST_TEST(kernel.info(info::max_group_size) == 8U);
  BOOST_TEST(kernel.info(info::required_group_shape)[1] == 2U);

  const Queue queue = device.make_queue();
  BOOST_TEST(device.default_queue().info(info::id) == 0U);
  BOOST_TEST(queue.info(info::id) == 1U);
  const Event event = queue.record();
  event.wait();
  BOOST_TEST(event.info(info::done));
}

BOOST_AUTO_TEST_CASE(opencl_and_the_simulator_answer_opencls_parameters) {
  const Device device = Device::open();
  if (device.backend() == Backend::cuda) {
    CHECK_FAILS(opencl::info_raw(device, CL_DEVICE_NAME), invalid_argument, "opencl backend");
    return;
  }
  BOOST_TEST(opencl::info<bool>(device, CL_DEVICE_AVAILABLE));
  BOOST_TEST(opencl::info<FirstWord>(device, CL_DEVICE_VERSION).text == "OpenCL");
  BOOST_TEST(opencl::info<std::string>(device, CL_DEVICE_NAME) == device.properties().name);
  BOOST_TEST(opencl::info<std::string>(device, CL_PLATFORM_VERSION).starts_with("OpenCL "));
  BOOST_TEST(opencl::info_raw(device, CL_DEVICE_MAX_COMPUTE_UNITS).size() == sizeof(cl_uint));
  CHECK_FAILS(opencl::info<cl_ulong>(device, CL_DEVICE_MAX_COMPUTE_UNITS), size_mismatch, "has 4 bytes, not 8");
  CHECK_FAILS(opencl::info_raw_sized<2>(device, CL_DEVICE_MAX_COMPUTE_UNITS), size_mismatch, "has 4 bytes, not 2");
  CHECK_FAILS(opencl::info<std::vector<cl_ulong>>(device, CL_DEVICE_MAX_COMPUTE_UNITS), size_mismatch, "4 bytes");
  CHECK_FAILS(opencl::info_raw(device, CL_MEM_SIZE), invalid_argument, "0x1102");

  const Buffer<int> buffer(device, 3, 0, {.flags = MemoryFlags::read_only | MemoryFlags::alloc_host_ptr});
  BOOST_TEST(opencl::info<cl_mem_flags>(buffer, CL_MEM_FLAGS) ==
             cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR});
  const Program program = Program::opencl(device, asked_kernel);
  BOOST_TEST(opencl::info<std::string>(program, CL_PROGRAM_KERNEL_NAMES) == "k");
  BOOST_TEST(opencl::info<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_SUCCESS);
  const Kernel kernel = program.kernel("k");
  BOOST_TEST(opencl::info<cl_uint>(kernel, CL_KERNEL_NUM_ARGS) == 1U);
  BOOST_TEST(opencl::info<std::string>(kernel, CL_KERNEL_ARG_NAME, 0) == "out");
  BOOST_TEST(opencl::info<std::vector<std::size_t>>(kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE).front() == 4U);
  if (device.backend() == Backend::opencl) {
    BOOST_TEST(opencl::info<std::vector<cl_device_id>>(device, CL_CONTEXT_DEVICES).front() ==
               opencl::device_id(device));
    BOOST_TEST(opencl::info<cl_context>(device.default_queue(), CL_QUEUE_CONTEXT) == opencl::native(device));
  } else {
    CHECK_FAILS(opencl::info<cl_context>(device.default_queue(), CL_QUEUE_CONTEXT), invalid_argument, "handles");
  }
  const Event event = device.default_queue().record();
  event.wait();
  BOOST_TEST(opencl::info<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE);
  BOOST_TEST(opencl::info<cl_ulong>(event, CL_PROFILING_COMMAND_END) != 0U);
}

BOOST_AUTO_TEST_CASE(a_length_that_changes_between_the_calls_is_an_error,
                     *boost::unit_test::precondition(runs_on(Backend::opencl))) {
  const Device device = Device::open();
  const detail::OpenclQuery query(device, CL_DEVICE_NAME, 0);
  for (const std::size_t measured : {query.length() - 1, query.length() + 1}) {
    std::vector<std::byte> room(measured);
    CHECK_FAILS(query.read(room, true), size_mismatch, "changed from " + std::to_string(measured));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
