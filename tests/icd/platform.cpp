#include <CL/cl_icd.h>

#include <algorithm>
#include <cstring>

#include "fixture.hpp"

BOOST_FIXTURE_TEST_SUITE(platforms, OnIcd)

BOOST_AUTO_TEST_CASE(the_only_device_is_a_gpu_of_its_own_vendor) {
  cl_uint count = 0;
  OK(clGetPlatformIDs(0, nullptr, &count));
  BOOST_TEST(count == 1U);
  BOOST_TEST(info<std::string>(clGetDeviceInfo, device, CL_DEVICE_VENDOR) == "simgpu");
  BOOST_TEST(info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU);
  BOOST_TEST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, nullptr, &count) == CL_DEVICE_NOT_FOUND);
  BOOST_TEST(clGetDeviceIDs(platform, 1 << 20, 0, nullptr, &count) == CL_INVALID_DEVICE_TYPE);
  char little = 0;
  BOOST_TEST(clGetDeviceInfo(device, CL_DEVICE_NAME, 1, &little, nullptr) == CL_INVALID_VALUE);
}

BOOST_AUTO_TEST_CASE(every_query_of_a_device_has_an_answer) {
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_PRINTF_BUFFER_SIZE; ++name)
    BOOST_TEST(clGetDeviceInfo(device, name, 0, nullptr, nullptr) == CL_SUCCESS, "query " << name);
}

BOOST_AUTO_TEST_CASE(no_entry_point_is_null) {
  const cl_icd_dispatch* table = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
  std::array<std::uintptr_t, sizeof *table / sizeof(void*)> entries{};
  std::memcpy(entries.data(), table, sizeof *table);
  BOOST_TEST(std::ranges::count(entries, 0U) == 0);
}

BOOST_AUTO_TEST_CASE(pipes_queues_on_the_device_and_gl_are_absent) {
  BOOST_TEST(info<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_PIPE_SUPPORT) == CL_FALSE);
  BOOST_TEST(code_of(clCreatePipe, context, 0, 4, 4, nullptr) == CL_INVALID_OPERATION);
  BOOST_TEST(info<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) == 0U);
  const std::array<cl_queue_properties, 3> on_device{CL_QUEUE_PROPERTIES,
                                                     CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  BOOST_TEST(code_of(clCreateCommandQueueWithProperties, context, device, on_device.data()) ==
             CL_INVALID_QUEUE_PROPERTIES);
  BOOST_TEST(code_of(clCreateFromGLBuffer, context, 0, 1) == CL_INVALID_CONTEXT);
}

BOOST_AUTO_TEST_CASE(each_misuse_of_an_image_or_a_sampler_has_its_code) {
  const auto attempt = [&](cl_image_format format, std::size_t width) {
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE1D;
    shape.image_width = width;
    return code_of(clCreateImage, context, 0, &format, &shape, nullptr);
  };
  OK(attempt({CL_RGBA, CL_FLOAT}, 4));
  BOOST_TEST(attempt({CL_RGBA, CL_FLOAT}, 1 << 30) == CL_INVALID_IMAGE_SIZE);
  BOOST_TEST(attempt({CL_RGB, CL_UNORM_SHORT_565}, 4) == CL_IMAGE_FORMAT_NOT_SUPPORTED);
  BOOST_TEST(attempt({0, CL_FLOAT}, 4) == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  BOOST_TEST(code_of(clCreateSampler, context, CL_FALSE, 0, CL_FILTER_NEAREST) == CL_INVALID_VALUE);
}

BOOST_AUTO_TEST_CASE(an_object_lives_while_another_needs_it_and_is_then_refused) {
  BOOST_TEST(info<cl_uint>(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT) == 1U);
  OK(clReleaseContext(context));
  BOOST_TEST(clReleaseContext(context) == CL_INVALID_CONTEXT);
  BOOST_TEST(info<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) == context);
  BOOST_TEST(contents(buffer_of({7})) == Ints{7});
  OK(clReleaseCommandQueue(queue));
  BOOST_TEST(clFinish(queue) == CL_INVALID_COMMAND_QUEUE);
  BOOST_TEST(clRetainMemObject(reinterpret_cast<cl_mem>(context)) == CL_INVALID_MEM_OBJECT);
}

BOOST_AUTO_TEST_CASE(objects_of_two_contexts_do_not_mix) {
  const OnIcd other;
  cl_int value = 0;
  BOOST_TEST(clEnqueueReadBuffer(queue, other.buffer_of({1}), CL_TRUE, 0, 4, &value, 0, nullptr, nullptr) ==
             CL_INVALID_CONTEXT);
  cl_event foreign = clCreateUserEvent(other.context, nullptr);
  BOOST_TEST(clEnqueueMarkerWithWaitList(queue, 1, &foreign, nullptr) == CL_INVALID_CONTEXT);
}

BOOST_AUTO_TEST_SUITE_END()
