// Memory and its pools.
#include <cstring>
#include "dropin/cuda/driver/call.hpp"
#include "dropin/cuda/objects/modules.hpp"

namespace simgpu::cudart {
namespace {

const Allocation& allocation_at(CUdeviceptr address, cudaError_t otherwise) {
  const Allocation* found = live_allocation_at(at(address));
  if (found == nullptr) refuse(otherwise, "{:#x} is in no allocation", address);
  return *found;
}

/// With no `allocation`, each answer is 0.
void tell_attribute(void* target, CUpointer_attribute attribute, CUdeviceptr address, const Allocation* allocation) {
  const Allocation none;
  const Allocation& own = allocation != nullptr ? *allocation : none;
  const auto tell = [&](auto value) {
    if (allocation == nullptr) value = {};
    std::memcpy(&out(static_cast<char*>(target)), &value, sizeof value);
  };
  const bool is_managed = own.is_managed();
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return tell(number_of(current_context()));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return tell(own.is_on_host && !is_managed ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return tell(address);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER: return tell(own.is_on_host ? address : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return tell(0);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: return tell(own.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return tell(is_managed ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return tell(own.address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return tell(own.size);
    case CU_POINTER_ATTRIBUTE_MAPPED: return tell(1);
  }
  refuse(cudaErrorInvalidValue, "{} is no attribute that the simulator knows", as<int>(attribute));
}

}  // namespace

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

CUresult cuMemGetInfo(size_t* available, size_t* total) {
  return with_context([&] { pass_on(cudaMemGetInfo(available, total)); });
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  return with_context([&] {
    require(size != 0, "the size is 0");
    pass_on(cudaMalloc(as<void**>(address), size));
    give_to_context(*address);
  });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height, unsigned element_bytes) {
  return with_context([&] {
    require(element_bytes == 4 || element_bytes == 8 || element_bytes == 16, "an element has 4, 8 or 16 bytes");
    pass_on(cudaMallocPitch(as<void**>(address), pitch, width, height));
    give_to_context(*address);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  return with_context([&] {
    require(size != 0, "the size is 0");
    pass_on(cudaMallocManaged(as<void**>(address), size, flags));
    give_to_context(*address);
  });
}

CUresult cuMemAllocHost(void** pointer, size_t size) {
  return with_context([&] {
    pass_on(cudaMallocHost(pointer, size));
    give_to_context(number_of(*pointer));
  });
}

CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  return with_context([&] {
    pass_on(cudaHostAlloc(pointer, size, flags));
    give_to_context(number_of(*pointer));
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return with_driver([&] { pass_on(cudaFree(at(address))); });
}

CUresult cuMemFreeHost(void* pointer) {
  return with_driver([&] { pass_on(cudaFreeHost(pointer)); });
}

CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags) {
  return with_context([&] {
    pass_on(cudaHostRegister(pointer, size, flags));
    give_to_context(number_of(pointer));
  });
}

CUresult cuMemHostUnregister(void* pointer) {
  return with_context([&] { pass_on(cudaHostUnregister(pointer)); });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* host, unsigned flags) {
  return with_context([&] { pass_on(cudaHostGetDevicePointer(as<void**>(address), host, flags)); });
}

CUresult cuMemHostGetFlags(unsigned* flags, void* host) {
  return with_context([&] { pass_on(cudaHostGetFlags(flags, host)); });
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* bytes, CUdeviceptr address) {
  return with_context([&] { tell_range(allocation_at(address, cudaErrorSymbolNotFound), start, bytes); });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return with_driver(
      [&] { tell_attribute(value, attribute, address, &allocation_at(address, cudaErrorInvalidValue)); });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address) {
  return with_driver([&] {
    for (unsigned i = 0; i < count; ++i)
      tell_attribute((&out(values))[i], (&out(attributes))[i], address, live_allocation_at(at(address)));
  });
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUmemLocation to, unsigned flags, CUstream stream) {
  return with_context(
      [&] { pass_on(cudaMemPrefetchAsync(at(address), size, as<cudaMemLocation>(to), flags, stream)); });
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation place) {
  return with_context(
      [&] { pass_on(cudaMemAdvise(at(address), size, as<cudaMemoryAdvise>(advice), as<cudaMemLocation>(place))); });
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size, unsigned flags) {
  return with_context([&] { pass_on(cudaStreamAttachMemAsync(stream, at(address), size, flags)); });
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t size, CUstream stream) {
  return with_driver([&] { pass_on(cudaMallocAsync(as<void**>(address), size, stream)); });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t size, CUmemoryPool pool, CUstream stream) {
  return with_driver([&] { pass_on(cudaMallocFromPoolAsync(as<void**>(address), size, pool, stream)); });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return with_driver([&] { pass_on(cudaFreeAsync(at(address), stream)); });
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  return with_driver([&] { pass_on(cudaMemPoolCreate(pool, as<const cudaMemPoolProps*>(properties))); });
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return with_driver([&] { pass_on(cudaMemPoolDestroy(pool)); });
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t size) {
  return with_driver([&] { pass_on(cudaMemPoolTrimTo(pool, size)); });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return with_driver([&] { pass_on(cudaMemPoolSetAttribute(pool, as<cudaMemPoolAttr>(attribute), value)); });
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return with_driver([&] { pass_on(cudaMemPoolGetAttribute(pool, as<cudaMemPoolAttr>(attribute), value)); });
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* accesses, size_t count) {
  return with_driver([&] { pass_on(cudaMemPoolSetAccess(pool, as<const cudaMemAccessDesc*>(accesses), count)); });
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device) {
  return with_driver([&] { pass_on(cudaDeviceGetDefaultMemPool(pool, device)); });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device) {
  return with_driver([&] { pass_on(cudaDeviceGetMemPool(pool, device)); });
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  return with_driver([&] { pass_on(cudaDeviceSetMemPool(device, pool)); });
}
