// Making a buffer and changing its shape.
#include <algorithm>
#include <numeric>

#include <ostream>
#include "core/buffer_state.hpp"
#include "core/host.hpp"
#include "core/transfer.hpp"
#include "core/type_matching.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::detail {
namespace {

using Fate = BufferState::Fate;

template <class Choose>
Axes each_axis(const Axes& a, const Axes& b, const Choose& choose) {
  return {choose(a[0], b[0]), choose(a[1], b[1]), choose(a[2], b[2])};
}

/// Rows begin on a GPU's cache line, where a whole number of cells allows that cheaply.
std::size_t row_pitch_for(std::size_t width, std::size_t cell_bytes, std::size_t rank) {
  constexpr std::size_t line = 128;
  const bool pads = rank > 1 && cell_bytes <= line && width < SIZE_MAX - line;
  return pads ? round_up(width, line / std::gcd(cell_bytes, line)) : width;
}

/// A buffer like `model`, with nothing in it. With no `id`, it gets the next.
std::shared_ptr<BufferState> allocate(const BufferState& model, const Axes& capacity, std::uint64_t id,
                                      const void* host = nullptr) {
  DeviceState& device = *model.device;
  const std::size_t row_pitch = row_pitch_for(capacity[0], model.type.size, model.rank);
  const std::size_t limit = device.backend->properties().max_allocation_bytes;
  std::size_t bytes = model.type.size;
  const auto overflows = [&](std::size_t factor) { return __builtin_mul_overflow(bytes, factor, &bytes); };
  if (std::ranges::any_of(Axes{row_pitch, capacity[1], capacity[2]}, overflows) || bytes > limit) {
    fail(Errc::out_of_memory, "cannot allocate {} elements of {} bytes{}: the {}'s largest buffer is {} bytes",
         spell_axes(capacity, model.rank), model.type.size, model.label.empty() ? "" : " for \"" + model.label + '"',
         model.device == host_device() ? "host" : "device", limit);
  }
  const std::scoped_lock lock(device.allocating);
  if (id == 0) id = device.last_buffer_id + 1;
  auto memory = device.backend->allocate({.id = id,
                                          .bytes = bytes,
                                          .label = model.label,
                                          .flags = model.flags,
                                          .host = static_cast<std::byte*>(const_cast<void*>(host)),
                                          .is_attachment = is_attachment(model.device)});
  device.last_buffer_id = std::max(device.last_buffer_id, id);
  // NOLINTNEXTLINE(modernize-make-shared): it is an aggregate
  return std::shared_ptr<BufferState>(new BufferState{model.device, std::move(memory), model.type, model.rank, capacity,
                                                      capacity, row_pitch, id, model.label, model.flags, true,
                                                      has(model.flags, MemoryFlags::use_host_ptr)});
}

void check_options(const Location& location, const Contents& contents, MemoryFlags flags, std::size_t rank) {
  check_flags(flags);
  if (has(flags, MemoryFlags::use_host_ptr) && (!contents.array_is_lasting || rank != 1)) {
    fail(Errc::invalid_argument,
         "use_host_ptr needs a buffer of one dimension, made from a mutable, contiguous range that is no temporary and "
         "whose elements need no converting");
  }
  if (has(flags, MemoryFlags::copy_host_ptr) && !contents.array && contents.value == nullptr) {
    fail(Errc::invalid_argument, "copy_host_ptr needs something to copy; make the buffer from a range or a value");
  }
  if (location.is_host() && (flags & host_access_flags) != MemoryFlags{}) {
    fail(Errc::invalid_argument, "a buffer on the host cannot be {}", to_string(flags & host_access_flags));
  }
}

BufferOptions options_for_copy(const BufferState* source, const Location& location) {
  if (source == nullptr) return {};
  const MemoryFlags flags =
      source->flags & ~MemoryFlags::use_host_ptr & ~(location.is_host() ? host_access_flags : MemoryFlags{});
  return {source->label, flags};
}

/// The three boxes that make up the cells of `outer` that are not in `inner`, which it contains.
std::array<Slab, 3> difference(const BufferState& buffer, const Axes& outer, const Axes& inner) {
  const auto part = [&](std::size_t axis) {
    Window window = buffer.window();
    for (std::size_t other = 0; other < 3; ++other) window.extent[other] = other > axis ? inner[other] : outer[other];
    window.origin[axis] = inner[axis];
    window.extent[axis] -= inner[axis];
    return Slab(buffer, window);
  };
  return {part(0), part(1), part(2)};
}

void write_contents(const RawView& cells, const Contents& contents) {
  if (contents.value != nullptr) cells.fill(nullptr, contents.value);
  if (contents.array) cells.store(nullptr, *contents.array, contents.count);
  if (contents.view != nullptr) cells.copy_from(nullptr, *contents.view);
}

void retire(const std::shared_ptr<BufferState>& state) {
  if (state) state->fate = Fate::destroyed;
}

}  // namespace

BufferState::~BufferState() {
  if (viewer_serial != 0) forget_viewers(viewer_serial);
  if (memory && !adopted_at) memory->release();
}

std::string BufferState::description() const {
  if (id == 0) return fmt::format("variable `{}`", label);
  const std::string number = fmt::format("{}buffer {}", device == host_device() ? "host " : "", id);
  return label.empty() ? number : fmt::format("\"{}\" ({})", label, number);
}

RawBuffer borrow_buffer(const std::shared_ptr<DeviceState>& device, std::shared_ptr<backend::Memory> memory,
                        ElementType type, std::size_t count, std::uint64_t id, BufferOptions options, bool writable) {
  // NOLINTNEXTLINE(modernize-make-shared): it is an aggregate
  const std::shared_ptr<BufferState> state(new BufferState{.device = device,
                                                           .memory = std::move(memory),
                                                           .type = type,
                                                           .extent = {count, 1, 1},
                                                           .capacity = {count, 1, 1},
                                                           .row_pitch = count,
                                                           .id = id,
                                                           .label = std::move(options.label),
                                                           .flags = options.flags,
                                                           .writable = writable,
                                                           .is_borrowed = true});
  return Access::make<RawBuffer>(state);
}

RawBuffer::RawBuffer(std::shared_ptr<BufferState> state)
    : state_(std::move(state)), type_(state_->type), rank_(state_->rank) {}

RawBuffer::RawBuffer(ElementType type, std::size_t rank, const Location& location, const Axes& extent,
                     const Contents& contents, BufferOptions options)
    : RawBuffer(type, rank) {
  if (contents.view == nullptr) check_options(location, contents, options.flags, rank);
  const BufferState model{.device = location.is_host() ? host_device() : Access::state(location.device()),
                          .memory = {},
                          .type = type,
                          .rank = rank,
                          .label = std::move(options.label),
                          .flags = options.flags};
  state_ = allocate(model, extent, 0,
                    has(model.flags, MemoryFlags::use_host_ptr) ? contents.array.value_or(nullptr) : nullptr);
  state_->memory->set_size(Slab(*state_, window()).span());
  // The limits on the host begin once the buffer is made.
  state_->flags = model.flags & ~host_access_flags;
  const bool is_the_array = location.is_host() && state_->is_borrowed;
  if (!is_the_array) write_contents(view(), contents);
  state_->flags = model.flags;
}

RawBuffer::RawBuffer(ElementType type, const RawView& cells, const Location& location)
    : RawBuffer(type, cells.rank_, location, cells.window().extent, {.view = &cells},
                options_for_copy(buffer_of(cells).get(), location)) {}

RawBuffer::RawBuffer(const RawBuffer& other) : RawBuffer(other.type_, other.rank_) {
  if (other.state_) *this = RawBuffer(type_, other.view(), other.view().location());
}

RawBuffer& RawBuffer::operator=(const RawBuffer& other) {
  if (this != &other) *this = RawBuffer(other);
  return *this;
}

RawBuffer& RawBuffer::operator=(RawBuffer&& other) noexcept {
  if (this != &other) retire(std::exchange(state_, std::move(other.state_)));
  return *this;
}

RawBuffer::~RawBuffer() { retire(state_); }

RawView RawBuffer::view_of(const std::shared_ptr<BufferState>& state) noexcept {
  RawView view(state->rank);
  view.buffer_ = state;
  view.id_ = state->id;
  view.window_ = state->window();
  return view;
}

RawView RawBuffer::view() const noexcept { return state_ ? view_of(state_) : RawView(rank_); }

Window RawBuffer::window() const noexcept { return state_ ? state_->window() : RawView(rank_).window(); }
Axes RawBuffer::capacity() const noexcept { return state_ ? state_->capacity : window().extent; }
std::uint64_t RawBuffer::id() const noexcept { return state_ ? state_->id : 0; }
std::string RawBuffer::label() const { return state_ ? state_->label : std::string(); }
MemoryFlags RawBuffer::flags() const noexcept { return state_ ? state_->flags : MemoryFlags::read_write; }

void RawBuffer::assign(const RawView& cells) {
  const Location location = cells.location();
  const Axes& extent = cells.window().extent;
  if (has(flags(), MemoryFlags::use_host_ptr) && location == view().location()) return assign(extent, {.view = &cells});
  const auto model = state_ ? state_ : buffer_of(cells);
  *this = RawBuffer(type_, rank_, location, extent, {.view = &cells}, options_for_copy(model.get(), location));
}

void RawBuffer::assign(const Axes& extent, const Contents& contents) {
  if (contents.array && contents.count != cells_in(extent)) {
    fail(Errc::size_mismatch, "cannot assign {} elements to {} cells", contents.count, spell_axes(extent, rank_));
  }
  const auto source = contents.view != nullptr ? buffer_of(*contents.view) : nullptr;
  if (source && source == state_) {
    const RawBuffer copy(type_, *contents.view, view().location());
    const RawView cells = copy.view();
    return assign(extent, {.view = &cells});
  }
  if (extent == window().extent) return write_contents(view(), contents);
  const auto next = room_for(each_axis(capacity(), extent, std::ranges::max));
  next->device->default_queue->wait();  // so that a finding is thrown with no cell changed
  next->device->raise_late_errors();
  // Only a view within the extent can be written, and a write that is refused must leave the old extent.
  const Axes before = std::exchange(next->extent, extent);
  try {
    write_contents(view_of(next), contents);
  } catch (...) {
    next->extent = before;
    throw;
  }
  settle_in(next, before, extent);
}

void RawBuffer::print(std::ostream& out) const {
  const bool is_on_host = !state_ || state_->device == host_device();
  out << fmt::format("{}: {} cells of {} on {}, {}", state_ ? state_->description() : "an empty buffer",
                     spell_axes(window().extent, rank_), host_type_name(type_),
                     is_on_host ? "the host" : to_string(state_->device->backend->backend()), to_string(flags()));
}

void RawBuffer::resize(const Axes& extent, const void* value) {
  reshape(extent, each_axis(capacity(), extent, std::ranges::max), value);
}

void RawBuffer::reserve(const Axes& capacity) {
  reshape(window().extent, each_axis(this->capacity(), capacity, std::ranges::max), nullptr);
}

void RawBuffer::shrink_to_fit() {
  if (state_ && !state_->is_borrowed) reshape(state_->extent, state_->extent, nullptr);
}

// All that can fail comes first, and touches no cell that the buffer has.
void RawBuffer::reshape(const Axes& extent, const Axes& capacity, const void* value) {
  const Axes before = window().extent;
  if (extent == before && capacity == this->capacity()) return;
  const auto next = room_for(capacity);
  const Axes kept = each_axis(before, extent, std::ranges::min);
  const auto kept_in = [&](const BufferState& buffer) {
    return Slab(buffer, {{}, kept, buffer.row_pitch, buffer.window().slice_pitch});
  };
  backend::Queue& queue = *next->device->default_queue;
  queue_together(queue, [&] {
    if (next != state_ && cells_in(kept) != 0) copy_within(queue, *next, kept_in(*next), *state_, kept_in(*state_));
    for (const Slab& added : difference(*next, extent, kept)) {
      if (value != nullptr) fill_slab(queue, *next, added, value);
    }
  });
  queue.wait();
  settle_in(next, before, extent);
}

std::shared_ptr<BufferState> RawBuffer::room_for(const Axes& capacity) const {
  const bool moves = capacity != this->capacity();
  const BufferState nothing{.device = host_device(), .memory = {}, .type = type_, .rank = rank_, .label = {}};
  const BufferState& old = state_ ? *state_ : nothing;
  if (old.mappings != 0) fail(Errc::invalid_argument, "cannot reshape {} while it is mapped", old.description());
  if (old.is_borrowed && (moves || old.id == 0)) {
    fail(Errc::invalid_argument, "cannot reshape {}: its memory, of {} elements, is not its own; copy it first",
         old.description(), old.capacity[0]);
  }
  return moves ? allocate(old, capacity, old.id) : state_;
}

void RawBuffer::settle_in(const std::shared_ptr<BufferState>& next, const Axes& before, const Axes& extent) {
  if (next == state_) {
    for (const Slab& dropped : difference(*next, before, each_axis(before, extent, std::ranges::min))) {
      if (!dropped.empty()) next->memory->discard(dropped.offset, dropped.pitches, dropped.box);
    }
  }
  next->extent = extent;
  if (!next->adopted_at) next->memory->set_size(Slab(*next, next->window()).span());
  if (state_ && next != state_) {
    state_->fate = Fate::reallocated;
    std::exchange(state_->memory, nullptr)->release();
  }
  state_ = next;
}

}  // namespace simgpu::detail
