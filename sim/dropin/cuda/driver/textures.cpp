// Arrays, textures and surfaces.
#include <algorithm>
#include "dropin/cuda/driver/call.hpp"
#include "dropin/cuda/objects/arrays.hpp"

namespace simgpu::cudart {
namespace {

cudaChannelFormatDesc format_of(CUarray_format format, unsigned channels) {
  const bool is_real = format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT;
  const bool is_signed = format >= CU_AD_FORMAT_SIGNED_INT8;
  const int rank = as<int>(format) - (is_signed ? as<int>(CU_AD_FORMAT_SIGNED_INT8) : 1);
  require((is_real || (rank >= 0 && rank <= 2)) && std::has_single_bit(channels) && channels <= 4,
          "the format is unknown");
  const int bits = is_real ? as<int>(format) : 8 << rank;
  const cudaChannelFormatKind whole = is_signed ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0,
          is_real ? cudaChannelFormatKindFloat : whole};
}

CUarray create_array(const CUDA_ARRAY3D_DESCRIPTOR& how) {
  const cudaChannelFormatDesc format = format_of(how.Format, how.NumChannels);
  cudaArray_t array = nullptr;
  pass_on(cudaMalloc3DArray(&array, &format, {how.Width, how.Height, how.Depth}, how.Flags));
  give_to_context(array_of(array).address);
  return as<CUarray>(array);
}

cudaResourceDesc resource_of(const CUDA_RESOURCE_DESC& given) {
  cudaResourceDesc own{as<cudaResourceType>(given.resType), {}, 0};
  const auto& linear = given.res.linear;
  const auto& pitched = given.res.pitch2D;
  if (given.resType == CU_RESOURCE_TYPE_ARRAY) own.res.array = {as<cudaArray_t>(given.res.array.hArray)};
  if (given.resType == CU_RESOURCE_TYPE_LINEAR)
    own.res.linear = {at(linear.devPtr), format_of(linear.format, linear.numChannels), linear.sizeInBytes};
  if (given.resType == CU_RESOURCE_TYPE_PITCH2D)
    own.res.pitch2D = {at(pitched.devPtr), format_of(pitched.format, pitched.numChannels), pitched.width,
                       pitched.height, pitched.pitchInBytes};
  return own;
}

/// The driver normalises narrow integers unless it is told not to.
cudaTextureDesc sampling_of(const CUDA_TEXTURE_DESC& given, const cudaResourceDesc& resource) {
  cudaChannelFormatDesc format =
      resource.resType == cudaResourceTypeLinear ? resource.res.linear.desc : resource.res.pitch2D.desc;
  if (resource.resType == cudaResourceTypeArray) pass_on(cudaGetChannelDesc(&format, resource.res.array.array));
  const bool normalizes =
      (given.flags & CU_TRSF_READ_AS_INTEGER) == 0 && format.f != cudaChannelFormatKindFloat && format.x <= 16;
  cudaTextureDesc own{};
  std::ranges::transform(given.addressMode, own.addressMode, as<cudaTextureAddressMode, CUaddress_mode>);
  std::ranges::copy(given.borderColor, own.borderColor);
  own.filterMode = as<cudaTextureFilterMode>(given.filterMode);
  own.readMode = normalizes ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  own.normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0 ? 1 : 0;
  return own;
}

}  // namespace

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* how) {
  return with_context(
      [&] { out(array) = create_array({out(how).Width, how->Height, 0, how->Format, how->NumChannels, 0}); });
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* how) {
  return with_context([&] { out(array) = create_array(out(how)); });
}

CUresult cuArrayDestroy(CUarray array) {
  return with_context([&] { pass_on(cudaFreeArray(as<cudaArray_t>(array))); });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* how,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
  return with_context([&] {
    const cudaResourceDesc own = resource_of(out(resource));
    const cudaTextureDesc sampling = sampling_of(out(how), own);
    pass_on(cudaCreateTextureObject(texture, &own, &sampling, as<const cudaResourceViewDesc*>(view)));
    give_to_context(*texture);
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return with_context([&] { pass_on(cudaDestroyTextureObject(texture)); });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  return with_context([&] {
    const cudaResourceDesc own = resource_of(out(resource));
    pass_on(cudaCreateSurfaceObject(surface, &own));
    give_to_context(*surface);
  });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
  return with_context([&] { pass_on(cudaDestroySurfaceObject(surface)); });
}
