// A viewer is plain bytes, so it finds its buffer again by a number.
#include <bit>
#include <unordered_map>

#include "core/buffer_state.hpp"

namespace simgpu::detail {
namespace {

/// It is never destroyed, since a static buffer may go after it would.
struct ViewedBuffers {
  static ViewedBuffers& get() {
    static auto& own = *new ViewedBuffers;
    return own;
  }

  std::mutex mutex;
  std::unordered_map<std::uint64_t, std::weak_ptr<BufferState>> by_serial;
  std::uint64_t last_serial = 0;
};

constexpr std::uint64_t stale_serial = UINT64_MAX;

std::uint64_t serial_of(const std::shared_ptr<BufferState>& buffer) {
  if (buffer->viewer_serial != 0) return buffer->viewer_serial;
  ViewedBuffers& viewed = ViewedBuffers::get();
  const std::scoped_lock lock(viewed.mutex);
  if (buffer->viewer_serial == 0) viewed.by_serial[buffer->viewer_serial = ++viewed.last_serial] = buffer;
  return buffer->viewer_serial;
}

}  // namespace

void forget_viewers(std::uint64_t serial) {
  const std::scoped_lock lock(ViewedBuffers::get().mutex);
  ViewedBuffers::get().by_serial.erase(serial);
}

RawViewer RawView::viewer() const noexcept {
  const auto& [origin, extent, row_pitch, slice_pitch] = window_;
  RawViewer viewer{.shape = {extent[0], extent[1], extent[2], row_pitch, slice_pitch},
                   .serial = id_ ? stale_serial : 0,
                   .buffer_id = buffer_id(),
                   .first_cell = origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch};
  const auto buffer = buffer_.lock();
  if (!buffer || buffer->fate != BufferState::Fate::alive) return viewer;
  viewer.serial = serial_of(buffer);
  if (buffer->allocated_bytes() == 0) return viewer;
  const Slab slab(*buffer, window_);
  buffer->memory->expose(slab.offset, slab.span());
  viewer.data = std::bit_cast<void*>(buffer->memory->address() + slab.offset);
  return viewer;
}

RawView::RawView(const RawViewer& viewer, std::size_t rank) : RawView(rank) {
  if (viewer.serial == 0) return;
  const auto& [width, height, depth, row_pitch, slice_pitch] = viewer.shape;
  id_ = viewer.buffer_id;
  window_ = {{}, {width, height, depth}, row_pitch, slice_pitch};
  if (const std::size_t first = viewer.first_cell; slice_pitch != 0)
    window_.origin = {first % row_pitch, first % slice_pitch / row_pitch, first / slice_pitch};
  ViewedBuffers& viewed = ViewedBuffers::get();
  const std::scoped_lock lock(viewed.mutex);
  if (const auto known = viewed.by_serial.find(viewer.serial); known != viewed.by_serial.end()) buffer_ = known->second;
}

}  // namespace simgpu::detail
