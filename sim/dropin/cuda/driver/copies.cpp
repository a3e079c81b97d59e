// Copies and memsets.
#include "dropin/cuda/driver/call.hpp"
#include "dropin/cuda/objects/arrays.hpp"
#include "dropin/cuda/runtime/operations.hpp"

namespace simgpu::cudart {
namespace {

CUDA_MEMCPY3D as_box(const CUDA_MEMCPY2D& how) {
  return {how.srcXInBytes,
          how.srcY,
          0,
          0,
          how.srcMemoryType,
          how.srcHost,
          how.srcDevice,
          how.srcArray,
          nullptr,
          how.srcPitch,
          0,
          how.dstXInBytes,
          how.dstY,
          0,
          0,
          how.dstMemoryType,
          how.dstHost,
          how.dstDevice,
          how.dstArray,
          nullptr,
          how.dstPitch,
          0,
          how.WidthInBytes,
          how.Height,
          1};
}

/// With no stream, it does not return early.
void copy_box(const CUDA_MEMCPY3D& how, std::optional<CUstream> stream) {
  const cudaMemcpy3DParms own = copy_of(how);
  pass_on(stream ? cudaMemcpy3DAsync(&own, *stream) : cudaMemcpy3D(&own));
}

template <class T>
void set(CUdeviceptr target, std::size_t pitch, T value, std::size_t width, std::size_t height,
         std::optional<CUstream> stream) {
  if (width == 0 || height == 0) return;
  require(target % sizeof(T) == 0 && pitch % sizeof(T) == 0, "the address or the pitch is not aligned to the elements");
  set_elements({at(target), height == 1 ? width * sizeof(T) : pitch, value, sizeof(T), width, height}, stream);
}

}  // namespace

// The runtime counts in an array's elements where the driver counts bytes.
cudaMemcpy3DParms copy_of(const CUDA_MEMCPY3D& how) {
  cudaMemcpy3DParms own{nullptr,
                        {how.srcXInBytes, how.srcY, how.srcZ},
                        {},
                        nullptr,
                        {how.dstXInBytes, how.dstY, how.dstZ},
                        {},
                        {how.WidthInBytes, how.Height, how.Depth},
                        cudaMemcpyDefault};
  const auto take_side = [&](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, std::size_t pitch,
                             std::size_t height, cudaPos& start, cudaPitchedPtr& memory) -> cudaArray_t {
    require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED, "a type of memory is unknown");
    if (type != CU_MEMORYTYPE_ARRAY) {
      memory = {type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : at(device),
                pitch != 0 ? pitch : start.x + how.WidthInBytes, how.WidthInBytes,
                height != 0 ? height : start.y + how.Height};
      return nullptr;
    }
    const std::size_t bytes = element_bytes(array_of(as<cudaArray_t>(array)).format);
    require(start.x % bytes == 0 && how.WidthInBytes % bytes == 0, "the copy has a part of an array's element");
    start.x /= bytes;
    own.extent.width = how.WidthInBytes / bytes;
    return as<cudaArray_t>(array);
  };
  own.srcArray = take_side(how.srcMemoryType, how.srcHost, how.srcDevice, how.srcArray, how.srcPitch, how.srcHeight,
                           own.srcPos, own.srcPtr);
  own.dstArray = take_side(how.dstMemoryType, how.dstHost, how.dstDevice, how.dstArray, how.dstPitch, how.dstHeight,
                           own.dstPos, own.dstPtr);
  return own;
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

CUresult cuMemcpy(CUdeviceptr target, CUdeviceptr source, size_t size) {
  return with_context([&] { pass_on(cudaMemcpy(at(target), at(source), size, cudaMemcpyDefault)); });
}

CUresult cuMemcpyAsync(CUdeviceptr target, CUdeviceptr source, size_t size, CUstream stream) {
  return with_context([&] { pass_on(cudaMemcpyAsync(at(target), at(source), size, cudaMemcpyDefault, stream)); });
}

CUresult cuMemcpyHtoD(CUdeviceptr target, const void* source, size_t size) {
  return with_context([&] { pass_on(cudaMemcpy(at(target), source, size, cudaMemcpyHostToDevice)); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void* source, size_t size, CUstream stream) {
  return with_context([&] { pass_on(cudaMemcpyAsync(at(target), source, size, cudaMemcpyHostToDevice, stream)); });
}

CUresult cuMemcpyDtoH(void* target, CUdeviceptr source, size_t size) {
  return with_context([&] { pass_on(cudaMemcpy(target, at(source), size, cudaMemcpyDeviceToHost)); });
}

CUresult cuMemcpyDtoHAsync(void* target, CUdeviceptr source, size_t size, CUstream stream) {
  return with_context([&] { pass_on(cudaMemcpyAsync(target, at(source), size, cudaMemcpyDeviceToHost, stream)); });
}

CUresult cuMemcpyDtoD(CUdeviceptr target, CUdeviceptr source, size_t size) {
  return with_context([&] { pass_on(cudaMemcpy(at(target), at(source), size, cudaMemcpyDeviceToDevice)); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr target, CUdeviceptr source, size_t size, CUstream stream) {
  return with_context(
      [&] { pass_on(cudaMemcpyAsync(at(target), at(source), size, cudaMemcpyDeviceToDevice, stream)); });
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* how) {
  return with_context([&] { copy_box(as_box(out(how)), std::nullopt); });
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* how) {
  return with_context([&] { copy_box(as_box(out(how)), std::nullopt); });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* how, CUstream stream) {
  return with_context([&] { copy_box(as_box(out(how)), stream); });
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* how) {
  return with_context([&] { copy_box(out(how), std::nullopt); });
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* how, CUstream stream) {
  return with_context([&] { copy_box(out(how), stream); });
}

CUresult cuMemsetD8(CUdeviceptr target, unsigned char value, size_t count) {
  return with_context([&] { set(target, 0, value, count, 1, std::nullopt); });
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t count, CUstream stream) {
  return with_context([&] { set(target, 0, value, count, 1, stream); });
}

CUresult cuMemsetD2D8(CUdeviceptr target, size_t pitch, unsigned char value, size_t width, size_t height) {
  return with_context([&] { set(target, pitch, value, width, height, std::nullopt); });
}

CUresult cuMemsetD2D8Async(CUdeviceptr target, size_t pitch, unsigned char value, size_t width, size_t height,
                           CUstream stream) {
  return with_context([&] { set(target, pitch, value, width, height, stream); });
}

CUresult cuMemsetD16(CUdeviceptr target, unsigned short value, size_t count) {
  return with_context([&] { set(target, 0, value, count, 1, std::nullopt); });
}

CUresult cuMemsetD16Async(CUdeviceptr target, unsigned short value, size_t count, CUstream stream) {
  return with_context([&] { set(target, 0, value, count, 1, stream); });
}

CUresult cuMemsetD2D16(CUdeviceptr target, size_t pitch, unsigned short value, size_t width, size_t height) {
  return with_context([&] { set(target, pitch, value, width, height, std::nullopt); });
}

CUresult cuMemsetD2D16Async(CUdeviceptr target, size_t pitch, unsigned short value, size_t width, size_t height,
                            CUstream stream) {
  return with_context([&] { set(target, pitch, value, width, height, stream); });
}

CUresult cuMemsetD32(CUdeviceptr target, unsigned value, size_t count) {
  return with_context([&] { set(target, 0, value, count, 1, std::nullopt); });
}

CUresult cuMemsetD32Async(CUdeviceptr target, unsigned value, size_t count, CUstream stream) {
  return with_context([&] { set(target, 0, value, count, 1, stream); });
}

CUresult cuMemsetD2D32(CUdeviceptr target, size_t pitch, unsigned value, size_t width, size_t height) {
  return with_context([&] { set(target, pitch, value, width, height, std::nullopt); });
}

CUresult cuMemsetD2D32Async(CUdeviceptr target, size_t pitch, unsigned value, size_t width, size_t height,
                            CUstream stream) {
  return with_context([&] { set(target, pitch, value, width, height, stream); });
}
