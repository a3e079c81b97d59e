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

BOOST_AUTO_TEST_CASE(images_and_later_versions_are_absent) {
  BOOST_TEST(info<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE);
  cl_uint count = 1;
  OK(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 0, nullptr, &count));
  BOOST_TEST(count == 0U);
  BOOST_TEST(code_of(clCreateImage, context, 0, nullptr, nullptr, nullptr) == CL_INVALID_OPERATION);
  BOOST_TEST(code_of(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST) == CL_INVALID_OPERATION);
  BOOST_TEST(code_of(clCreateFromGLBuffer, context, 0, 1) == CL_INVALID_CONTEXT);
  BOOST_TEST(code_of(clCreateCommandQueueWithProperties, context, device, nullptr) == CL_INVALID_OPERATION);
  BOOST_TEST(clSVMAlloc(context, 0, 4, 0) == nullptr);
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
