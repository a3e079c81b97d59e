#include "dropin/opencl/context.hpp"

#include <bit>

#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

using ContextNotify = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

Properties<cl_context_properties> checked_properties(const cl_context_properties* first) {
  Properties<cl_context_properties> given(first, {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC},
                                          CL_INVALID_PROPERTY);
  if (const auto* platform = given.find(CL_CONTEXT_PLATFORM)) check_platform(std::bit_cast<cl_platform_id>(*platform));
  const cl_context_properties sync = given.value_or(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
  require(sync == CL_TRUE || sync == CL_FALSE, CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC is a cl_bool");
  return given;
}

cl_context create_context_from_type(const cl_context_properties* properties, cl_device_type types, ContextNotify notify,
                                    void* data) {
  auto kept = checked_properties(properties);
  require(notify != nullptr || data == nullptr, CL_INVALID_VALUE, "there is user data for no callback");
  check_device_type(types);
  return std::make_shared<Context>(std::move(kept))->hand_out();
}

cl_context create_context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          ContextNotify notify, void* data) {
  require(count != 0, CL_INVALID_VALUE, "a context needs a device");
  check_devices(count, devices);
  return create_context_from_type(properties, CL_DEVICE_TYPE_GPU, notify, data);
}

void context_info(cl_context handle, cl_context_info name, std::size_t room, void* target, std::size_t* length) {
  const auto context = Context::from(handle);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return reply.value<cl_uint>(context->references());
    case CL_CONTEXT_NUM_DEVICES: return reply.value<cl_uint>(1);
    case CL_CONTEXT_DEVICES: return reply.value<cl_device_id>(the_device());
    case CL_CONTEXT_PROPERTIES: return reply.list<cl_context_properties>(context->properties.list());
    default: Reply::unknown(name);
  }
}

}  // namespace

void add_context_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clSetContextDestructorCallback, Context::add_destructor_entry);
  SIMGPU_ENTRY(clCreateContext, create_context);
  SIMGPU_ENTRY(clCreateContextFromType, create_context_from_type);
  SIMGPU_ENTRY(clRetainContext, Context::retain_entry);
  SIMGPU_ENTRY(clReleaseContext, Context::release_entry);
  SIMGPU_ENTRY(clGetContextInfo, context_info);
}

}  // namespace simgpu::icd
