// What a view refers to.
#include <algorithm>
#include <bit>

#include "core/buffer_state.hpp"
#include "core/host.hpp"

namespace simgpu::detail {

std::string spell_axes(const Axes& axes, std::size_t rank, std::string_view between) {
  return fmt::to_string(fmt::join(axes.rend() - static_cast<std::ptrdiff_t>(rank), axes.rend(), between));
}

Slab::Slab(const BufferState& buffer, const Window& window)
    : box{window.extent[0] * buffer.type.size, window.extent[1], window.extent[2]},
      pitches{window.row_pitch * buffer.type.size, window.slice_pitch * buffer.type.size},
      offset(buffer.adopted_at.value_or(0) + window.origin[0] * buffer.type.size +
             pitches.at(window.origin[1], window.origin[2])) {}

void refuse_index(std::span<const long> place, const Axes& extent) {
  fail(Errc::invalid_argument, "index ({}) is outside a mapping of {} cells", fmt::join(place, ", "),
       fmt::join(std::span(extent).last(place.size()), "x"));
}

std::shared_ptr<BufferState> buffer_of(const RawView& view) {
  const auto& id = Access::id(view);
  if (!id) return nullptr;
  auto buffer = Access::buffer(view).lock();
  if (!buffer || buffer->fate != BufferState::Fate::alive) {
    fail(Errc::invalid_argument,
         "a view of {} was used after that was destroyed, assigned to, or moved by resize, reserve or shrink_to_fit; "
         "take a new view",
         *id == 0 ? "a variable" : fmt::format("buffer {}", *id));
  }
  if (buffer->is_freed()) fail(Errc::invalid_argument, "{} was used after its memory was freed", buffer->description());
  const Window& window = view.window();
  for (std::size_t axis = 0; axis < 3 && cells_in(window.extent) != 0; ++axis) {
    if (window.origin[axis] + window.extent[axis] <= buffer->extent[axis]) continue;
    fail(Errc::invalid_argument, "a view of {} cells at ({}) was used after {} shrank to {}; take a new view",
         spell_axes(window.extent, buffer->rank), spell_axes(window.origin, buffer->rank, ", "), buffer->description(),
         spell_axes(buffer->extent, buffer->rank));
  }
  return buffer;
}

RawView RawView::part(const Axes& offset, const std::optional<Axes>& extent) const {
  const auto buffer = buffer_of(*this);
  RawView part = *this;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t whole = window_.extent[axis];
    if (offset[axis] > whole || (extent && (*extent)[axis] > whole - offset[axis])) {
      fail(Errc::invalid_argument, "a view {}at ({}) does not fit in {} cells of {}",
           extent ? "of " + spell_axes(*extent, rank_) + " cells " : "", spell_axes(offset, rank_, ", "),
           spell_axes(window_.extent, rank_), buffer ? buffer->description() : "an empty buffer");
    }
    part.window_.origin[axis] += offset[axis];
    part.window_.extent[axis] = extent ? (*extent)[axis] : whole - offset[axis];
  }
  return part;
}

Location RawView::location() const {
  const auto buffer = buffer_of(*this);
  return !buffer || buffer->device == host_device() ? Location::host() : Access::make<Device>(buffer->device);
}

std::uintptr_t RawView::address() const {
  const auto buffer = buffer_of(*this);
  if (!buffer || buffer->allocated_bytes() == 0) return 0;
  const Slab slab(*buffer, window_);
  buffer->memory->expose(slab.offset, slab.span());
  return buffer->memory->address() + slab.offset;
}

std::size_t RawView::alignment() const {
  constexpr std::size_t widest_vector = 128;
  const auto buffer = buffer_of(*this);
  if (!buffer || buffer->allocated_bytes() == 0) return widest_vector;
  // An allocation begins aligned for any vector. So does a `cl_mem`, which has no address.
  const bool begins_anywhere = (buffer->is_borrowed || buffer->adopted_at) &&
                               (location().is_host() || location().device().backend() != Backend::opencl);
  const std::uintptr_t start = begins_anywhere ? buffer->memory->address() : 0;
  return std::size_t{1} << std::countr_zero((start + Slab(*buffer, window_).offset) | widest_vector);
}

void* RawView::host_data() const {
  if (!location().is_host()) {
    fail(Errc::invalid_argument, "{} is on a device, so it has no span; map it, or copy it to the host",
         buffer_of(*this)->description());
  }
  return std::bit_cast<void*>(address());
}

bool RawView::overlaps(const RawView& other) const {
  const auto buffer = buffer_of(*this);
  const auto others = buffer_of(other);
  if (!buffer || !others || buffer->memory != others->memory) return false;
  const auto range = [](const BufferState& of, const Window& window, std::size_t axis) {
    const std::size_t scale = axis == 0 ? of.type.size : 1;
    const std::size_t first = window.origin[axis] * scale + (axis == 0 ? of.adopted_at.value_or(0) : 0);
    return std::pair(first, first + window.extent[axis] * scale);
  };
  const auto meet = [&](std::size_t axis) {
    const auto own = range(*buffer, window_, axis);
    const auto its = range(*others, other.window_, axis);
    return std::max(own.first, its.first) < std::min(own.second, its.second);
  };
  return meet(0) && meet(1) && meet(2);
}

}  // namespace simgpu::detail
