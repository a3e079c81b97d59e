// The driver's other symbols for the same functions, and finding any of them by name.
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "dropin/cuda/driver/call.hpp"
#include "dropin/cuda/objects/per_thread_call.hpp"

using namespace simgpu::cudart;

// The loader resolves each per-thread symbol to its wrapper, so no signature is written twice.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define __SIMGPU_FUNCTION(name, version, parameters)
#define __SIMGPU_STREAM_FUNCTION(name, version, stream, parameters)                      \
  extern "C" decltype(&name) simgpu_resolve_##name() { return &PerThread<&name>::call; } \
  extern "C" SIMGPU_API decltype(name) name##version##stream __attribute__((ifunc("simgpu_resolve_" #name)));
#include <simgpu/driver_api.h>
#undef __SIMGPU_FUNCTION
#undef __SIMGPU_STREAM_FUNCTION

/// Defines the symbol of a form that another release of CUDA has.
#define SIMGPU_FORM(symbol, parameters)                           \
  SIMGPU_API CUresult other_##symbol parameters __asm__(#symbol); \
  CUresult other_##symbol parameters
// NOLINTEND(bugprone-macro-parentheses)

namespace simgpu::cudart {
namespace {

CUmemLocation location_of(CUdevice device) {
  return {device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE, device};
}

}  // namespace

SIMGPU_FORM(cuGetProcAddress, (const char* name, void** function, int version, cuuint64_t flags)) {
  return cuGetProcAddress(name, function, version, flags, nullptr);
}
SIMGPU_FORM(cuDeviceGetUuid, (CUuuid * id, CUdevice device)) { return cuDeviceGetUuid(id, device); }
SIMGPU_FORM(cuEventElapsedTime, (float* milliseconds, CUevent start, CUevent end)) {
  return cuEventElapsedTime(milliseconds, start, end);
}
SIMGPU_FORM(cuCtxCreate_v2, (CUcontext * context, unsigned flags, CUdevice device)) {
  return cuCtxCreate(context, nullptr, flags, device);
}
SIMGPU_FORM(cuCtxCreate_v3, (CUcontext * context, void*, int, unsigned flags, CUdevice device)) {
  return cuCtxCreate(context, nullptr, flags, device);
}
SIMGPU_FORM(cuCtxDestroy, (CUcontext context)) { return cuCtxDestroy(context); }
SIMGPU_FORM(cuCtxPushCurrent, (CUcontext context)) { return cuCtxPushCurrent(context); }
SIMGPU_FORM(cuCtxPopCurrent, (CUcontext * context)) { return cuCtxPopCurrent(context); }
SIMGPU_FORM(cuStreamDestroy, (CUstream stream)) { return cuStreamDestroy(stream); }
SIMGPU_FORM(cuEventDestroy, (CUevent event)) { return cuEventDestroy(event); }
SIMGPU_FORM(cuMemHostRegister, (void* pointer, size_t size, unsigned flags)) {
  return cuMemHostRegister(pointer, size, flags);
}
SIMGPU_FORM(cuDevicePrimaryCtxRelease, (CUdevice device)) { return cuDevicePrimaryCtxRelease(device); }
SIMGPU_FORM(cuDevicePrimaryCtxReset, (CUdevice device)) { return cuDevicePrimaryCtxReset(device); }
SIMGPU_FORM(cuDevicePrimaryCtxSetFlags, (CUdevice device, unsigned flags)) {
  return cuDevicePrimaryCtxSetFlags(device, flags);
}
SIMGPU_FORM(cuLinkCreate, (unsigned count, CUjit_option* options, void** values, CUlinkState* state)) {
  return cuLinkCreate(count, options, values, state);
}
SIMGPU_FORM(cuLinkAddData, (CUlinkState state, CUjitInputType type, void* data, size_t size, const char* name,
                            unsigned count, CUjit_option* options, void** values)) {
  return cuLinkAddData(state, type, data, size, name, count, options, values);
}
SIMGPU_FORM(cuLinkAddFile, (CUlinkState state, CUjitInputType type, const char* file, unsigned count,
                            CUjit_option* options, void** values)) {
  return cuLinkAddFile(state, type, file, count, options, values);
}
SIMGPU_FORM(cuCtxDetach, (CUcontext context)) { return cuCtxDestroy(context); }
SIMGPU_FORM(cuCtxGetDevice_v2, (CUdevice * device, CUcontext context)) {
  return with_driver([&] { checked_context(context), out(device) = 0; });
}
SIMGPU_FORM(cuCtxSynchronize_v2, (CUcontext context)) {
  return with_driver([&] { checked_context(context), pass_on(cudaDeviceSynchronize()); });
}
SIMGPU_FORM(cuStreamGetCtx_v2, (CUstream stream, CUcontext* context, void** part)) {
  if (part != nullptr) *part = nullptr;
  return cuStreamGetCtx(stream, context);
}
SIMGPU_FORM(cuMemAdvise, (CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device)) {
  return cuMemAdvise(address, size, advice, location_of(device));
}
SIMGPU_FORM(cuMemPrefetchAsync, (CUdeviceptr address, size_t size, CUdevice to, CUstream stream)) {
  return cuMemPrefetchAsync(address, size, location_of(to), 0, stream);
}
SIMGPU_FORM(cuStreamGetCaptureInfo_v2, (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                                        const CUgraphNode** after, size_t* count)) {
  return cuStreamGetCaptureInfo(stream, status, id, graph, after, nullptr, count);
}
SIMGPU_FORM(cuGraphAddDependencies, (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count)) {
  return cuGraphAddDependencies(graph, from, to, nullptr, count);
}
SIMGPU_FORM(cuGraphGetEdges, (CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count)) {
  return cuGraphGetEdges(graph, from, to, nullptr, count);
}

// NVIDIA's own libraries ask for tables that it has not documented. Its compilers go on without them.
SIMGPU_FORM(cuGetExportTable, (const void** table, const CUuuid*)) {
  Dl_info caller{};
  ::dladdr(__builtin_return_address(0), &caller);
  const std::string file = caller.dli_fname != nullptr ? caller.dli_fname : "the program";
  const std::string name = std::filesystem::path(file).filename();
  if (table != nullptr) *table = nullptr;
  if (name.starts_with("libnvrtc") || name.starts_with("libnvJitLink") || name.starts_with("libnvvm"))
    return CUDA_ERROR_NOT_SUPPORTED;
  dropin::Simulation::problem(fmt::format(
      "{} has NVIDIA's static runtime or another closed library of its own, as PyTorch, CuPy and Warp do, so its "
      "kernels cannot be checked; build it with `nvcc -cudart shared`, or with `simgpu cc`",
      file));
  return CUDA_ERROR_NOT_SUPPORTED;
}

namespace {

struct EntryPoint {
  std::string_view name;
  const char *symbol, *per_thread_symbol = nullptr;
  int since = 0, until = INT_MAX;  ///< The versions of CUDA that mean this form by the name.
};

constexpr std::array other_forms{EntryPoint{"cuGetProcAddress", "cuGetProcAddress", nullptr, 0, 12000},
                                 EntryPoint{"cuCtxCreate", "cuCtxCreate_v2", nullptr, 0, 11040},
                                 EntryPoint{"cuCtxCreate", "cuCtxCreate_v3", nullptr, 11040, 12050},
                                 EntryPoint{"cuCtxGetDevice", "cuCtxGetDevice_v2", nullptr, 13000},
                                 EntryPoint{"cuCtxSynchronize", "cuCtxSynchronize_v2", nullptr, 13000},
                                 EntryPoint{"cuStreamGetCtx", "cuStreamGetCtx_v2", nullptr, 12050, 13000},
                                 EntryPoint{"cuMemAdvise", "cuMemAdvise", nullptr, 0, 12020},
                                 EntryPoint{"cuMemPrefetchAsync", "cuMemPrefetchAsync", nullptr, 0, 12020},
                                 EntryPoint{"cuStreamGetCaptureInfo", "cuStreamGetCaptureInfo_v2", nullptr, 0, 12030},
                                 EntryPoint{"cuGraphAddDependencies", "cuGraphAddDependencies", nullptr, 0, 12030},
                                 EntryPoint{"cuGraphGetEdges", "cuGraphGetEdges", nullptr, 0, 12030},
                                 EntryPoint{"cuGraphRemoveDependencies", nullptr, nullptr, 0, 12030},
                                 EntryPoint{"cuStreamUpdateCaptureDependencies", nullptr, nullptr, 0, 12030},
                                 EntryPoint{"cuGraphExecUpdate", nullptr, nullptr, 0, 12000},
                                 EntryPoint{"cuGetExportTable", "cuGetExportTable"}};

constexpr auto usual_forms = std::to_array<EntryPoint>({
#define __SIMGPU_FUNCTION(name, version, parameters) {#name, #name #version},
#define __SIMGPU_STREAM_FUNCTION(name, version, stream, parameters) {#name, #name #version, #name #version #stream},
#include <simgpu/driver_api.h>
#undef __SIMGPU_FUNCTION
#undef __SIMGPU_STREAM_FUNCTION
});

constexpr auto absent_symbols = std::to_array<std::string_view>({
#define X(name) #name,
#include "dropin/cuda/driver/absent.def"
#undef X
});

void* own_symbol(const char* symbol) {
  static void* const library = [] {
    Dl_info own{};
    ::dladdr(&usual_forms, &own);
    return ::dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  return symbol != nullptr ? ::dlsym(library, symbol) : nullptr;
}

void* find_entry_point(const char* name, int version, bool is_per_thread) {
  for (const std::span<const EntryPoint> forms : {std::span<const EntryPoint>(other_forms), {usual_forms}}) {
    for (const EntryPoint& form : forms) {
      if (form.name == name && form.since <= version && version < form.until)
        return own_symbol(is_per_thread && form.per_thread_symbol != nullptr ? form.per_thread_symbol : form.symbol);
    }
  }
  const auto* absent = std::ranges::find(absent_symbols, name,
                                         [](std::string_view symbol) { return symbol.substr(0, symbol.find('_')); });
  return absent != absent_symbols.end() ? own_symbol(std::string(*absent).c_str()) : nullptr;
}

}  // namespace
}  // namespace simgpu::cudart

#undef SIMGPU_FORM

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* result) {
  if (name == nullptr || function == nullptr || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
    return CUDA_ERROR_INVALID_VALUE;
  *function = find_entry_point(name, version, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  if (result != nullptr)
    *result = *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  return *function != nullptr || result != nullptr ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* result) {
  return api([&] {
    pass_on(as<cudaError_t>(cuGetProcAddress(name, function, static_cast<int>(version), flags,
                                             as<CUdriverProcAddressQueryResult*>(result))));
  });
}
