// Moving cells: between a view and the host's array, another view, or a mapping.
#include "core/transfer.hpp"

#include <bit>

#include "core/host.hpp"

namespace simgpu::detail {

struct MappingState {
  std::shared_ptr<BufferState> buffer;
  std::unique_ptr<backend::Mapping> backend;

  void unmap() {
    if (!backend) return;
    --buffer->mappings;
    std::exchange(backend, nullptr)->unmap();
  }

  ~MappingState() {
    try {
      unmap();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the device is lost, which its next call says
    }
  }
};

namespace {

using backend::Box;
using backend::HostPlace;
using backend::Pitches;

bool is_on_host(const BufferState& buffer) { return buffer.device == host_device(); }

/// Makes the box one row if neither side has padding.
Box merged(const Box& box, Pitches a, Pitches b) {
  return a.span(box) == box.bytes() && b.span(box) == box.bytes() ? Box{box.bytes()} : box;
}

backend::Place place_of(const BufferState& buffer, const Slab& slab) {
  return {buffer.memory, slab.offset, slab.pitches};
}

HostPlace host_place_of(const BufferState& buffer, const Slab& slab) {
  return {std::bit_cast<std::byte*>(buffer.memory->address() + slab.offset), slab.pitches, buffer.memory};
}

/// The queue on which one call works on a buffer.
class Route {
 public:
  Route(const Queue* given, const BufferState& buffer)
      : device_(*buffer.device), queue_(buffer.device->default_queue.get()) {
    if (given == nullptr) return;
    const QueueState& state = *Access::state(*given);
    if (state.device == buffer.device) {
      queue_ = state.backend.get();
      blocks_ = false;
    } else if (is_on_host(buffer)) {
      given->wait();  // the host does the work itself, in its turn
    } else {
      fail(Errc::invalid_argument, "{} is on another device than this queue's", buffer.description());
    }
  }

  [[nodiscard]] backend::Queue& queue() const { return *queue_; }

  void finish() const {
    if (!blocks_) return;
    queue_->wait();
    device_.raise_late_errors();
  }

  void upload(const BufferState& target, const Slab& to, HostPlace source) const {
    source.is_awaited = blocks_;
    if (!to.empty()) queue_->write(place_of(target, to), source, merged(to.box, to.pitches, source.pitches));
    finish();
  }

  void download(HostPlace target, const BufferState& source, const Slab& from) const {
    target.is_awaited = blocks_;
    if (!from.empty()) queue_->read(target, place_of(source, from), merged(from.box, from.pitches, target.pitches));
    finish();
  }

 private:
  const DeviceState& device_;
  backend::Queue* queue_;
  bool blocks_ = true;
};

void check_length(const BufferState* buffer, const Window& window, std::string_view verb, std::size_t count) {
  if (count == cells_in(window.extent)) return;
  const std::string name = buffer != nullptr ? buffer->description() : "an empty buffer";
  fail(Errc::size_mismatch, "cannot {} {}{}: it has {} elements, and the host's range has {}", verb,
       buffer != nullptr && window.extent != buffer->extent ? "a view of " : "", name, cells_in(window.extent), count);
}

void check_writable(const BufferState& buffer) {
  if (buffer.writable) return;
  fail(Errc::invalid_argument, "cannot write {}: it is const, so kernels may not see a new value; remove the const",
       buffer.description());
}

/// Throws unless the buffer's flags let the host write it, or else read it.
void check_host_access(const BufferState& buffer, bool writes) {
  if (writes) check_writable(buffer);
  const MemoryFlags limit = buffer.flags & host_access_flags;
  if (limit == MemoryFlags{} || limit == (writes ? MemoryFlags::host_write_only : MemoryFlags::host_read_only)) return;
  fail(Errc::invalid_argument, "the host cannot {} {}, which is {}", writes ? "write" : "read", buffer.description(),
       to_string(limit));
}

void copy_between_devices(const Queue* queue, const BufferState& target, const Slab& to, const BufferState& source,
                          const Slab& from) {
  const bool queue_is_sources = queue != nullptr && Access::state(*queue)->device == source.device;
  const Route in(queue_is_sources ? nullptr : queue, target);
  const Route out(queue_is_sources ? queue : nullptr, source);
  const std::shared_ptr<std::byte> bytes = allocate_on_host(from.box.bytes());
  const HostPlace stage{bytes.get(), Pitches::of(from.box), bytes};
  out.download(stage, source, from);
  if (queue_is_sources) queue->wait();
  in.upload(target, to, stage);
}

}  // namespace

void copy_within(backend::Queue& queue, const BufferState& target, Slab to, const BufferState& source, Slab from) {
  if (to.empty()) return;
  const Box box = merged(to.box, to.pitches, from.pitches);
  const bool may_overlap =
      target.memory->address() + to.offset < source.memory->address() + from.offset + from.span() &&
      source.memory->address() + from.offset < target.memory->address() + to.offset + to.span();
  // OpenCL's addresses tell nothing of two buffers, and two of the host's can stand on one array.
  if (!may_overlap || (target.memory != source.memory && !target.is_borrowed && !source.is_borrowed)) {
    return queue.copy(place_of(target, to), place_of(source, from), box);
  }
  const backend::Place stage{
      target.device->backend->allocate({.bytes = box.bytes(), .label = "an overlapping copy", .is_attachment = true}),
      0, Pitches::of(box)};
  stage.memory->release();
  queue_together(queue, [&] {
    queue.copy(stage, place_of(source, from), box);
    queue.copy(place_of(target, to), stage, box);
  });
}

void fill_slab(backend::Queue& queue, const BufferState& target, Slab slab, const void* element) {
  if (slab.empty()) return;
  queue.fill(place_of(target, slab), {static_cast<const std::byte*>(element), target.type.size},
             merged(slab.box, slab.pitches, slab.pitches));
}

void RawView::load(const Queue* queue, void* target, std::size_t count) const {
  const auto buffer = buffer_of(*this);
  check_length(buffer.get(), window_, "load from", count);
  if (!buffer) return;
  check_host_access(*buffer, false);
  const Slab slab(*buffer, window_);
  Route(queue, *buffer).download({static_cast<std::byte*>(target), Pitches::of(slab.box)}, *buffer, slab);
}

void RawView::store(const Queue* queue, const void* source, std::size_t count,
                    std::shared_ptr<const void> keeper) const {
  const auto buffer = buffer_of(*this);
  check_length(buffer.get(), window_, "store to", count);
  if (!buffer) return;
  check_host_access(*buffer, true);
  const Slab slab(*buffer, window_);
  Route(queue, *buffer)
      .upload(*buffer, slab,
              {static_cast<std::byte*>(const_cast<void*>(source)), Pitches::of(slab.box), std::move(keeper)});
}

void RawView::fill(const Queue* queue, const void* element) const {
  const auto buffer = buffer_of(*this);
  if (!buffer) return;
  check_writable(*buffer);
  const Route route(queue, *buffer);
  fill_slab(route.queue(), *buffer, Slab(*buffer, window_), element);
  route.finish();
}

void RawView::copy_from(const Queue* queue, const RawView& source) const {
  const auto target = buffer_of(*this);
  const auto origin = buffer_of(source);
  if (window_.extent != source.window_.extent) {
    const auto name = [](const auto& buffer) { return buffer ? buffer->description() : "an empty buffer"; };
    fail(Errc::size_mismatch, "cannot copy {} cells of {} to {} cells of {}", spell_axes(source.window_.extent, rank_),
         name(origin), spell_axes(window_.extent, rank_), name(target));
  }
  if (!target || !origin) return;
  const Slab to(*target, window_);
  const Slab from(*origin, source.window_);
  if (target->device == origin->device) {
    check_writable(*target);
    const Route route(queue, *target);
    copy_within(route.queue(), *target, to, *origin, from);
    return route.finish();
  }
  check_host_access(*origin, false);
  check_host_access(*target, true);
  if (is_on_host(*origin)) return Route(queue, *target).upload(*target, to, host_place_of(*origin, from));
  if (is_on_host(*target)) return Route(queue, *origin).download(host_place_of(*target, to), *origin, from);
  copy_between_devices(queue, *target, to, *origin, from);
}

RawMapping RawView::map(bool reads, bool writes) const {
  const auto buffer = buffer_of(*this);
  if (!buffer) return {};
  if (reads) check_host_access(*buffer, false);
  if (writes) check_host_access(*buffer, true);
  const Slab slab(*buffer, window_);
  backend::Queue& queue = *buffer->device->default_queue;
  queue.wait();  // so that a finding is thrown with nothing mapped
  buffer->device->raise_late_errors();
  if (slab.empty()) return {};
  auto state = std::make_shared<MappingState>();
  state->buffer = buffer;
  state->backend = queue.map(place_of(*buffer, slab), merged(slab.box, slab.pitches, slab.pitches), writes);
  ++buffer->mappings;
  return RawMapping(std::move(state));
}

void* RawMapping::data() const noexcept { return state_ ? state_->backend->data : nullptr; }

void RawMapping::unmap() {
  if (state_) std::exchange(state_, nullptr)->unmap();
}

Event record(const Queue& queue) { return queue.record(); }

}  // namespace simgpu::detail
