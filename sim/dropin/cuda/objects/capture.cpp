#include "dropin/cuda/objects/capture.hpp"

#include <algorithm>
#include <set>

#include "dropin/cuda/objects/streams.hpp"

namespace simgpu::cudart {
namespace {

struct Captures {
  std::vector<std::shared_ptr<Capture>> under_way;
  std::uint64_t begun = 0;
};

[[noreturn]] void ruin(Capture& capture, cudaError_t code, const char* cause) {
  capture.is_invalidated = true;
  throw Failure(code, cause);
}

void require_valid(const Capture& capture) {
  require(!capture.is_invalidated, "an earlier call has ruined the capture", cudaErrorStreamCaptureInvalidated);
}

bool has_joined_all(const Capture& capture) {
  std::set<cudaGraphNode_t> joined;
  for (Nodes unseen = capture.streams.front()->point.after; !unseen.empty();) {
    cudaGraphNode_t node = unseen.back();
    unseen.pop_back();
    if (joined.insert(node).second) std::ranges::copy(node_of(node).after, std::back_inserter(unseen));
  }
  return std::ranges::all_of(capture.streams, [&](const Stream* stream) {
    return std::ranges::all_of(stream->point.after, [&](cudaGraphNode_t node) { return joined.contains(node); });
  });
}

void close(const std::shared_ptr<Capture>& capture) {
  for (Stream* stream : std::exchange(capture->streams, {})) stream->point = {};
  std::erase(lasting<Captures>().under_way, capture);
}

}  // namespace

CapturePoint* capture_point_of(cudaStream_t stream) {
  if (is_default(stream)) return nullptr;
  CapturePoint& point = stream_of(stream).point;
  return point.capture ? &point : nullptr;
}

void begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode, cudaGraph_t graph) {
  require(!is_default(stream), "the default stream cannot be captured", cudaErrorStreamCaptureUnsupported);
  require(capture_point_of(stream) == nullptr, "the stream is being captured already", cudaErrorIllegalState);
  auto& all = lasting<Captures>();
  Stream& own = stream_of(stream);
  own.point.capture = all.under_way.emplace_back(
      std::make_shared<Capture>(Capture{graph != nullptr ? graph : make_graph(), mode, ++all.begun, {&own}}));
  own.point.capture->owns_graph = graph == nullptr;
}

cudaGraph_t end_capture(cudaStream_t stream) {
  const CapturePoint* point = capture_point_of(stream);
  require(point != nullptr, "the stream is not being captured", cudaErrorIllegalState);
  const std::shared_ptr<Capture> capture = point->capture;
  if (capture->streams.front() != &stream_of(stream))
    ruin(*capture, cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
  require(capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == std::this_thread::get_id(),
          "the capture began in another thread", cudaErrorStreamCaptureWrongThread);
  const std::shared_ptr<void> closing(nullptr, [&](void* /*unused*/) { close(capture); });
  const bool is_whole = has_joined_all(*capture);
  if (capture->owns_graph && (!is_whole || capture->is_invalidated)) destroy_graph(capture->graph);
  require_valid(*capture);
  require(is_whole, "a stream has work that the first does not wait for", cudaErrorStreamCaptureUnjoined);
  return capture->graph;
}

void join_capture(cudaStream_t stream, const CapturePoint& point) {
  Capture& capture = *point.capture;
  require(!capture.streams.empty(), "the event was recorded in a capture that has ended");
  if (is_default(stream)) ruin(capture, cudaErrorStreamCaptureImplicit, "the default stream cannot join a capture");
  Stream& own = stream_of(stream);
  if (!own.point.capture) {
    own.point.capture = point.capture;
    capture.streams.push_back(&own);
  }
  if (own.point.capture != point.capture)
    ruin(capture, cudaErrorStreamCaptureMerge, "the wait would merge two captures");
  for (cudaGraphNode_t node : point.after) {
    if (std::ranges::count(own.point.after, node) == 0) own.point.after.push_back(node);
  }
}

void leave_capture(Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.point.capture;
  if (!capture) return;
  if (capture->streams.front() == &stream) return close(capture);
  std::erase(capture->streams, &stream);
}

bool capture(cudaStream_t stream, const Operation& operation) {
  CapturePoint* point = capture_point_of(stream);
  if (point == nullptr) return false;
  require_valid(*point->capture);
  point->after = {add_node(point->capture->graph, point->after, operation)};
  return true;
}

void submit(cudaStream_t stream, const Operation& operation) {
  if (!capture(stream, operation)) operation.issue(stream);
}

void refuse_if_captured(const Stream* stream) {
  if (stream != nullptr) {
    if (!stream->point.capture) return;
    ruin(*stream->point.capture, cudaErrorStreamCaptureUnsupported, "the stream is being captured");
  }
  for (const auto& capture : lasting<Captures>().under_way) {
    if (std::ranges::count(capture->streams, cudaStreamDefault, &Stream::flags) != 0)
      ruin(*capture, cudaErrorStreamCaptureImplicit, "the default stream would wait for one that is being captured");
  }
}

void refuse_during_capture(bool always_waits) {
  const cudaStreamCaptureMode mode = threads_capture_mode();
  for (const auto& capture : lasting<Captures>().under_way) {
    const bool is_strict = capture->thread == std::this_thread::get_id()
                               ? std::max(mode, capture->mode) != cudaStreamCaptureModeRelaxed
                               : std::max(mode, capture->mode) == cudaStreamCaptureModeGlobal;
    if (always_waits || is_strict) ruin(*capture, cudaErrorStreamCaptureUnsupported, "a stream is being captured");
  }
}

cudaStreamCaptureMode& threads_capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

}  // namespace simgpu::cudart
