// Choosing the device, its settings, and resetting it.
#include "dropin/cuda/runtime/device.hpp"

#include "dropin/cuda/objects/events.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/objects/process.hpp"
#include "dropin/cuda/objects/streams.hpp"

namespace simgpu::cudart {
namespace {

/// A program can read back what it has set, and the simulator needs none of it.
struct Preferences {
  unsigned flags = cudaDeviceScheduleAuto;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::array<std::size_t, 7> sizes{default_stack_bytes, 1 << 20, 8 << 20, 0, 2048, 64, 0};  // by `cudaLimit`
} preferences;

std::size_t& limit_of(cudaLimit limit) {
  require(limit >= 0 && limit < std::ssize(preferences.sizes), "the limit is unknown");
  return preferences.sizes.at(limit);
}

void reset() {
  simulation().absorb([] { simulation().state()->backend->wait(); });
  report_leaks();
  const bool had_crashed = std::exchange(sticky_error(), cudaSuccess) != cudaSuccess;
  last_error() = cudaSuccess;
  await_device();
  free_all_allocations();
  destroy_all_events();
  destroy_all_streams();
  unload_modules();
  preferences = {};
  simulation().support().limit_stack(default_stack_bytes);
  simulation().support().clear_heap();
  simulation().support().limit_heap(limit_of(cudaLimitMallocHeapSize));
  // A GPU serves such a process no more.
  if (had_crashed) sticky_error() = cudaErrorDevicesUnavailable;
}

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaGetDeviceCount(int* count) {
  return api([&] { out(count) = 1; }, AfterCrash::works);
}

cudaError_t cudaGetDevice(int* device) {
  return api([&] { out(device) = 0; }, AfterCrash::works);
}

cudaError_t cudaSetDevice(int device) {
  return api([&] { check_device(device); }, AfterCrash::works);
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) { return cudaGetDevice(device); }

cudaError_t cudaDriverGetVersion(int* version) {
  return api([&] { out(version) = CUDART_VERSION; }, AfterCrash::works);
}

cudaError_t cudaRuntimeGetVersion(int* version) { return cudaDriverGetVersion(version); }

cudaError_t cudaDeviceReset() { return api(reset, AfterCrash::works); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api([&] {
    require(flags < 2 * cudaDeviceLmemResizeToMax && std::popcount(flags % cudaDeviceMapHost) <= 1,
            "the flags are none of a device's");
    preferences.flags = flags;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api([&] { out(flags) = preferences.flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api([&] {
    limit_of(limit) = value;
    if (limit == cudaLimitStackSize) simulation().support().limit_stack(value);
    if (limit == cudaLimitMallocHeapSize) simulation().support().limit_heap(value);
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api([&] { out(value) = limit_of(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api([&] {
    check_cache_preference(preference);
    preferences.cache = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return api([&] { out(preference) = preferences.cache; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return api([&] {
    require(banks >= cudaSharedMemBankSizeDefault && banks <= cudaSharedMemBankSizeEightByte, "the size is unknown");
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return api([&] {
    check_device(device);
    check_device(peer);
    out(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return api([&] {
    check_device(peer);
    require(flags == 0, "the flags are not 0");
    refuse(cudaErrorPeerAccessUnsupported, "the device has no peer");
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api([&] {
    check_device(peer);
    refuse(cudaErrorPeerAccessNotEnabled, "the device has no peer");
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* /*value*/, cudaDeviceP2PAttr /*attribute*/, int /*device*/, int /*peer*/) {
  return api([] { refuse(cudaErrorInvalidDevice, "the device has no peer"); });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
  return api([&] {
    check_device(device);
    const cudaDeviceProp& is = device_properties();
    require(room > 0, "there is no room for the text");
    std::snprintf(&out(text), room, "%04X:%02X:%02X.0", is.pciDomainID, is.pciBusID, is.pciDeviceID);
  });
}

// The simulator has no cache.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return api([] {});
}

// They tell a profiler where to look, and there is none.
cudaError_t cudaProfilerStart() {
  return api([] {});
}

cudaError_t cudaProfilerStop() { return cudaProfilerStart(); }
