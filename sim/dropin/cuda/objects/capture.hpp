/// Capturing: what is queued on a stream becomes a graph's nodes, and events bring other streams in.
#pragma once

#include <thread>

#include "dropin/cuda/objects/graphs.hpp"

namespace simgpu::cudart {

struct Stream;

struct Capture {
  cudaGraph_t graph;
  cudaStreamCaptureMode mode;
  std::uint64_t id;
  std::vector<Stream*> streams{};  ///< The first began it.
  std::thread::id thread = std::this_thread::get_id();
  bool is_invalidated = false, owns_graph = true;
};

/// A place in a capture, which a stream has reached or an event has recorded.
struct CapturePoint {
  std::shared_ptr<Capture> capture;  ///< Null outside one.
  Nodes after;
};

/// Null unless the stream is being captured.
CapturePoint* capture_point_of(cudaStream_t stream);
/// Into a new graph, unless one is given.
void begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode, cudaGraph_t graph = nullptr);
cudaGraph_t end_capture(cudaStream_t stream);
/// Makes the stream's next node follow the point.
void join_capture(cudaStream_t stream, const CapturePoint& point);
/// For a stream that is about to be destroyed.
void leave_capture(Stream& stream);

/// Makes the operation a node if the stream is being captured, and returns whether it was.
bool capture(cudaStream_t stream, const Operation& operation);
/// The same, and else queues it.
void submit(cudaStream_t stream, const Operation& operation);

// Each of these refuses what a capture forbids, which also ruins that capture.
/// Work that cannot be captured, or a wait. The stream is null for the default one.
void refuse_if_captured(const Stream* stream);
/// A call that may wait for the whole device. With `always_waits`, no mode of capture allows it.
void refuse_during_capture(bool always_waits);
cudaStreamCaptureMode& threads_capture_mode();

}  // namespace simgpu::cudart
