// Streams and events.
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/driver/call.hpp"

namespace simgpu::cudart {
namespace {

/// Only the default streams need a current context.
CUcontext context_of(CUstream stream) {
  if (number_of(stream) <= number_of(CU_STREAM_PER_THREAD)) return checked_context(nullptr);
  stream_of(stream);
  if (current_context() != nullptr) return current_context();
  CUcontext primary = retain_primary_context();
  release_primary_context();
  return primary;
}

}  // namespace

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return with_context([&] { pass_on(cudaStreamCreateWithFlags(stream, flags)); });
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return with_context([&] { pass_on(cudaStreamCreateWithPriority(stream, flags, priority)); });
}

CUresult cuStreamDestroy(CUstream stream) {
  return with_driver([&] { pass_on(cudaStreamDestroy(stream)); });
}

CUresult cuStreamGetFlags(CUstream stream, unsigned* flags) {
  return with_driver([&] { pass_on(cudaStreamGetFlags(stream, flags)); });
}

CUresult cuStreamGetPriority(CUstream stream, int* priority) {
  return with_driver([&] { pass_on(cudaStreamGetPriority(stream, priority)); });
}

CUresult cuStreamGetId(CUstream stream, unsigned long long* id) {
  return with_driver([&] { pass_on(cudaStreamGetId(stream, id)); });
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice* device) {
  return with_driver([&] { pass_on(cudaStreamGetDevice(stream, device)); });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return with_driver([&] { out(context) = context_of(stream); });
}

CUresult cuStreamQuery(CUstream stream) {
  return with_driver([&] {
    context_of(stream);
    pass_on(cudaStreamQuery(stream));
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return with_driver([&] {
    context_of(stream);
    pass_on(cudaStreamSynchronize(stream));
  });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return with_driver([&] {
    context_of(stream);
    pass_on(cudaStreamWaitEvent(stream, event, flags));
  });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data, unsigned flags) {
  return with_context([&] { pass_on(cudaStreamAddCallback(stream, as<cudaStreamCallback_t>(callback), data, flags)); });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return with_context([&] { pass_on(cudaLaunchHostFunc(stream, function, data)); });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return with_context([&] { pass_on(cudaEventCreateWithFlags(event, flags)); });
}

CUresult cuEventDestroy(CUevent event) {
  return with_driver([&] { pass_on(cudaEventDestroy(event)); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return with_driver([&] {
    context_of(stream);
    pass_on(cudaEventRecord(event, stream));
  });
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return with_driver([&] {
    context_of(stream);
    pass_on(cudaEventRecordWithFlags(event, stream, flags));
  });
}

CUresult cuEventQuery(CUevent event) {
  return with_driver([&] { pass_on(cudaEventQuery(event)); });
}

CUresult cuEventSynchronize(CUevent event) {
  return with_driver([&] { pass_on(cudaEventSynchronize(event)); });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return with_driver([&] { pass_on(cudaEventElapsedTime(milliseconds, start, end)); });
}
