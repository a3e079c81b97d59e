#include "dropin/opencl/sampler.hpp"

#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

cl_sampler create_sampler(cl_context context, cl_bool is_normalized, cl_addressing_mode addressing,
                          cl_filter_mode filter) {
  const auto sampler = std::make_shared<Sampler>(Context::from(context));
  require(is_normalized <= CL_TRUE, CL_INVALID_VALUE, "whether coordinates are normalised is no cl_bool");
  if (addressing < CL_ADDRESS_NONE || addressing > CL_ADDRESS_MIRRORED_REPEAT)
    refuse(CL_INVALID_VALUE, "{:#x} is no addressing mode", addressing);
  if (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR) refuse(CL_INVALID_VALUE, "{:#x} is no filter", filter);
  sampler->is_normalized = is_normalized;
  sampler->addressing = addressing;
  sampler->filter = filter;
  return sampler->hand_out();
}

cl_sampler create_sampler_from_list(cl_context context, const cl_sampler_properties* first) {
  Context::from(context);
  Properties<cl_sampler_properties> given(
      first, {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE}, CL_INVALID_VALUE);
  cl_sampler made = create_sampler(context, given.value_or(CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE),
                                   given.value_or(CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
                                   given.value_or(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
  Sampler::from(made)->properties = std::move(given);
  return made;
}

void sampler_info(cl_sampler handle, cl_sampler_info name, std::size_t room, void* target, std::size_t* length) {
  const auto sampler = Sampler::from(handle);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return reply.value<cl_uint>(sampler->references());
    case CL_SAMPLER_CONTEXT: return reply.value<cl_context>(sampler->context->handle());
    case CL_SAMPLER_NORMALIZED_COORDS: return reply.value<cl_bool>(sampler->is_normalized);
    case CL_SAMPLER_ADDRESSING_MODE: return reply.value<cl_addressing_mode>(sampler->addressing);
    case CL_SAMPLER_FILTER_MODE: return reply.value<cl_filter_mode>(sampler->filter);
    case CL_SAMPLER_PROPERTIES: return reply.list<cl_sampler_properties>(sampler->properties.list());
    default: Reply::unknown(name);
  }
}

}  // namespace

void add_sampler_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateSampler, create_sampler);
  SIMGPU_ENTRY(clCreateSamplerWithProperties, create_sampler_from_list);
  SIMGPU_ENTRY(clRetainSampler, Sampler::retain_entry);
  SIMGPU_ENTRY(clReleaseSampler, Sampler::release_entry);
  SIMGPU_ENTRY(clGetSamplerInfo, sampler_info);
}

}  // namespace simgpu::icd
