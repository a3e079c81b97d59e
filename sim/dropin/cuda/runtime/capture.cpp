// Making graphs from what is queued on streams.
#include "dropin/cuda/objects/streams.hpp"

using namespace simgpu::cudart;

static void check_mode(cudaStreamCaptureMode mode) {
  require(mode >= cudaStreamCaptureModeGlobal && mode <= cudaStreamCaptureModeRelaxed, "the mode is unknown");
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api([&] {
    check_mode(mode);
    begin_capture(stream, mode);
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* /*edges*/, size_t count,
                                          cudaStreamCaptureMode mode) {
  return api([&] {
    check_mode(mode);
    nodes_of(graph);
    require(after != nullptr || count == 0, "the list of dependencies is null");
    begin_capture(stream, mode, graph);
    capture_point_of(stream)->after.assign(after, after + count);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api([&] {
    const CapturePoint* point = capture_point_of(stream);
    cudaGraph_t given = nullptr;
    cudaGraph_t& result = graph == nullptr && point != nullptr && !point->capture->owns_graph ? given : out(graph);
    result = nullptr;
    result = end_capture(stream);
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                     size_t* count) {
  return api([&] {
    const CapturePoint* point = capture_point_of(stream);
    out(status) = cudaStreamCaptureStatusNone;
    if (point == nullptr) return;
    *status = point->capture->is_invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    if (id != nullptr) *id = point->capture->id;
    if (graph != nullptr) *graph = point->capture->graph;
    if (after != nullptr) *after = point->after.data();
    if (count != nullptr) *count = point->after.size();
    auto& plain_edges = lasting<std::vector<cudaGraphEdgeData>>();
    plain_edges.resize(point->after.size());
    if (edges != nullptr) *edges = plain_edges.data();
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* /*edges*/, size_t count, unsigned flags) {
  return api([&] {
    CapturePoint* point = capture_point_of(stream);
    require(point != nullptr, "the stream is not being captured", cudaErrorIllegalState);
    require(after != nullptr || count == 0, "the list of dependencies is null");
    const CapturePoint given{point->capture, {after, after + count}};
    if (flags == cudaStreamSetCaptureDependencies) point->after.clear();
    join_capture(stream, given);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api([&] {
    check_mode(out(mode));
    std::swap(*mode, threads_capture_mode());
  });
}
