/// The part of the CUDA driver API that simgpu uses.
#pragma once

#include <simgpu/cuda.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/shared_library.hpp"

struct CUmod_st;

namespace simgpu::cuda {

using Context = CUctx_st*;
using Stream = CUstream_st*;
using Pointer = std::uint64_t;

enum Status : std::uint16_t { success = 0, not_ready = 600 };

/// Throws the `Error` for a driver's status, with its name and what to do.
[[noreturn]] void fail_with(int status, std::string_view call, std::string_view details = {});

/// A driver function that throws if it fails.
template <class... Args>
struct Call : LibraryFunction<int(Args...)> {
  using Plain = LibraryFunction<int(Args...)>;
  using Plain::Plain;

  [[nodiscard]] int status(Args... args) const { return Plain::operator()(args...); }

  void operator()(Args... args) const {
    if (const int result = status(args...); result != success) fail_with(result, this->name());
  }
};

/// One side of the driver's description of a copy in three dimensions.
struct CopySide {
  enum MemoryType : std::uint32_t { on_host = 1, on_device = 2 };  // NOLINT(performance-enum-size)

  std::size_t x = 0, y = 0, z = 0, level = 0;
  MemoryType type = on_device;
  const void* host = nullptr;
  Pointer device = 0;
  void* array = nullptr;
  void* reserved = nullptr;
  std::size_t pitch = 0, rows_in_a_slice = 0;
};

struct Copy3D {
  CopySide source, target;
  std::size_t row_bytes, rows, slices;
};

struct Driver {
  SharedLibrary library{"the CUDA driver", "SIMGPU_CUDA_DRIVER", {"libcuda.so.1"}, "install NVIDIA's driver"};

  Call<unsigned> init{library, "cuInit"};
  Call<int, const char**> error_name{library, "cuGetErrorName"};
  Call<int, const char**> error_text{library, "cuGetErrorString"};

  Call<int*> device_count{library, "cuDeviceGetCount"};
  Call<int*, int> device{library, "cuDeviceGet"};
  Call<char*, int, int> device_name{library, "cuDeviceGetName"};
  Call<std::size_t*, int> device_memory{library, "cuDeviceTotalMem_v2"};
  Call<int*, int, int> device_attribute{library, "cuDeviceGetAttribute"};

  Call<Context*, int> retain_primary_context{library, "cuDevicePrimaryCtxRetain"};
  Call<Context*> current_context{library, "cuCtxGetCurrent"};
  Call<Context> set_context{library, "cuCtxSetCurrent"};
  Call<> synchronize_context{library, "cuCtxSynchronize"};

  Call<Pointer*, std::size_t> allocate{library, "cuMemAlloc_v2"};
  Call<Pointer> free{library, "cuMemFree_v2"};
  Call<void**, std::size_t> allocate_pinned{library, "cuMemAllocHost_v2"};
  Call<Pointer*, std::size_t, unsigned> allocate_managed{library, "cuMemAllocManaged"};
  Call<void*, std::size_t, unsigned> pin{library, "cuMemHostRegister_v2"};
  Call<void*> unpin{library, "cuMemHostUnregister"};
  Call<std::size_t*, std::size_t*> memory_use{library, "cuMemGetInfo_v2"};
  Call<int, std::size_t> set_limit{library, "cuCtxSetLimit"};
  Call<Stream, void (*)(void*), void*> call_on_host{library, "cuLaunchHostFunc"};
  Call<void*> free_pinned{library, "cuMemFreeHost"};
  Call<Pointer*, std::size_t*, Pointer> address_range{library, "cuMemGetAddressRange_v2"};
  Call<void*, int, Pointer> pointer_attribute{library, "cuPointerGetAttribute"};
  Call<Pointer, const void*, std::size_t, Stream> upload{library, "cuMemcpyHtoDAsync_v2"};
  Call<void*, Pointer, std::size_t, Stream> download{library, "cuMemcpyDtoHAsync_v2"};
  Call<Pointer, Pointer, std::size_t, Stream> copy{library, "cuMemcpyDtoDAsync_v2"};
  Call<const Copy3D*, Stream> copy_3d{library, "cuMemcpy3DAsync_v2"};
  Call<Pointer, unsigned char, std::size_t, Stream> fill_bytes{library, "cuMemsetD8Async"};
  Call<Pointer, unsigned, std::size_t, Stream> fill_words{library, "cuMemsetD32Async"};

  Call<Stream*, unsigned> create_stream{library, "cuStreamCreate"};
  Call<Stream> destroy_stream{library, "cuStreamDestroy_v2"};
  Call<Stream> synchronize_stream{library, "cuStreamSynchronize"};
  Call<Stream, Context*> stream_context{library, "cuStreamGetCtx"};
  Call<Stream, CUevent_st*, unsigned> stream_wait{library, "cuStreamWaitEvent"};

  Call<CUevent_st**, unsigned> create_event{library, "cuEventCreate"};
  Call<CUevent_st*> destroy_event{library, "cuEventDestroy_v2"};
  Call<CUevent_st*, Stream> record_event{library, "cuEventRecord"};
  Call<CUevent_st*> query_event{library, "cuEventQuery"};
  Call<CUevent_st*> synchronize_event{library, "cuEventSynchronize"};
  Call<float*, CUevent_st*, CUevent_st*> milliseconds_between{library, "cuEventElapsedTime"};

  Call<CUmod_st**, const void*, unsigned, int*, void**> load_module{library, "cuModuleLoadDataEx"};
  Call<CUmod_st*> unload_module{library, "cuModuleUnload"};
  Call<CUfunc_st**, CUmod_st*, const char*> function{library, "cuModuleGetFunction"};
  Call<Pointer*, std::size_t*, CUmod_st*, const char*> variable{library, "cuModuleGetGlobal_v2"};
  Call<int*, int, CUfunc_st*> function_attribute{library, "cuFuncGetAttribute"};
  Call<CUfunc_st*, int, int> set_function_attribute{library, "cuFuncSetAttribute"};
  Call<CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream, const void**, void**>
      launch{library, "cuLaunchKernel"};
};

/// Opens the driver on first use. Throws `Errc::unavailable`.
const Driver& driver();

/// Makes a context the thread's current one, and gives another one back afterwards.
class InContext {
 public:
  explicit InContext(Context context) noexcept {
    driver().current_context.attempt(&before_);
    if (before_ != context) driver().set_context.attempt(context);
    if (before_ == context) before_ = nullptr;
  }
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;
  ~InContext() {
    if (before_ != nullptr) driver().set_context.attempt(before_);
  }

 private:
  Context before_ = nullptr;
};

}  // namespace simgpu::cuda
