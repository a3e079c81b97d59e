// Copies and memsets.
#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/arrays.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/device.hpp"
#include "dropin/cuda/runtime/operations.hpp"

namespace simgpu::cudart {
namespace {

using backend::Box;
using backend::Pitches;

/// One end of a copy, as the program gave it.
struct End {
  const void* pointer = nullptr;
  Pitches pitches{};
};

enum class Claim : std::uint8_t { host, device, either };

/// A stream, or nothing for a call that is not asynchronous.
using OptionalStream = std::optional<cudaStream_t>;

bool is_empty(const Box& box) { return box.row_bytes == 0 || box.rows == 0 || box.slices == 0; }

std::size_t span_of(const Pitches& pitches, const Box& box) {
  std::size_t rows = 0;
  std::size_t span = 0;
  require(!__builtin_mul_overflow(box.rows - 1, pitches.row, &rows) &&
              !__builtin_mul_overflow(box.slices - 1, pitches.slice, &span) &&
              !__builtin_add_overflow(span, rows, &span) && !__builtin_add_overflow(span, box.row_bytes, &span),
          "the sizes overflow");
  return span;
}

Finding finding_at(const End& end, const Box& box, const Allocation& allocation, std::string_view verb,
                   Finding::Kind kind, std::string_view rest) {
  const std::uintptr_t address = number_of(end.pointer);
  return allocation.finding(
      kind, address, verb,
      fmt::format("{} {} bytes at byte {} of {}{}", verb, span_of(end.pitches, box),
                  static_cast<std::int64_t>(address - allocation.address), allocation.description(), rest));
}

/// The allocation that holds the end, or null for the host's ordinary memory. `verb` is "reads" or "writes".
const Allocation* locate(const End& end, const Box& box, Claim claim, std::string_view verb) {
  require(end.pointer != nullptr, "a pointer is null");
  const std::uintptr_t address = number_of(end.pointer);
  const std::size_t span = span_of(end.pitches, box);
  load_managed_variable_at(address);
  const Allocation* allocation = allocation_near(address);
  if (allocation == nullptr) {
    if (claim != Claim::device) return nullptr;
    refuse_mistake({.kind = Finding::Kind::address_space,
                    .message = fmt::format("{} the host's own memory as if it were the device's", verb),
                    .subject = std::string(verb)});
  }
  if (!allocation->memory)
    refuse_mistake(finding_at(end, box, *allocation, verb, Finding::Kind::use_after_free, ", which has been freed"));
  if (address - allocation->address > allocation->size || span > allocation->size - (address - allocation->address))
    refuse_mistake(finding_at(end, box, *allocation, verb, Finding::Kind::out_of_bounds, ""));
  return allocation;
}

/// NVIDIA leaves such a copy undefined, and its driver carries it out.
void report_if_not_on_host(const End& end, const Box& box, const Allocation* allocation, std::string_view verb) {
  if (allocation != nullptr && !allocation->is_on_host)
    report_mistake(finding_at(end, box, *allocation, verb, Finding::Kind::address_space, " as if it were the host's"));
}

backend::Place place_in(const Allocation& allocation, const End& end) {
  return {allocation.memory, number_of(end.pointer) - allocation.address, end.pitches};
}

backend::HostPlace on_host(const End& end, bool is_awaited) {
  return {static_cast<std::byte*>(const_cast<void*>(end.pointer)),
          end.pitches,
          {},
          is_awaited,
          backend::HostPlace::Use::staged};
}

/// The host waits as NVIDIA's documentation says that it may count on.
void copy(const End& target, const End& source, const Box& box, cudaMemcpyKind kind, OptionalStream stream) {
  if (stream &&
      capture(*stream, {cudaGraphNodeTypeMemcpy, [=](cudaStream_t own) { copy(target, source, box, kind, own); }}))
    return;
  backend::Queue& queue = queue_for(stream.value_or(nullptr));
  if (is_empty(box)) return;
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault, "the direction is unknown",
          cudaErrorInvalidMemcpyDirection);
  const auto claim = [&](cudaMemcpyKind one_way) {
    if (kind == cudaMemcpyDefault) return Claim::either;
    return kind == one_way || kind == cudaMemcpyDeviceToDevice ? Claim::device : Claim::host;
  };
  const Allocation* to = locate(target, box, claim(cudaMemcpyHostToDevice), "writes");
  const Allocation* from = locate(source, box, claim(cudaMemcpyDeviceToHost), "reads");
  if (claim(cudaMemcpyHostToDevice) == Claim::host) report_if_not_on_host(target, box, to, "writes");
  if (claim(cudaMemcpyDeviceToHost) == Claim::host) report_if_not_on_host(source, box, from, "reads");
  const auto finish = [&] { await([&] { queue.wait(); }); };
  if (to != nullptr && from != nullptr) {
    if (backend::overlap(place_in(*to, target), place_in(*from, source), box))
      report_mistake(
          finding_at(target, box, *to, "writes", Finding::Kind::aliasing, ", which overlap those that it reads"));
    queue.copy(place_in(*to, target), place_in(*from, source), box);
    if (!stream && (to->is_on_host || from->is_on_host)) finish();
  } else if (to != nullptr) {
    // A driver takes pageable memory before it returns. Without checks the simulator keeps no copy, so it must wait.
    if (is_in_graph()) finish();  // a node takes them only when its turn comes
    const bool waits = !stream || !simulation().support().is_checked();
    queue.write(place_in(*to, target), on_host(source, waits), box);
    if (waits) finish();
    constexpr std::size_t most_written_at_once = 64 << 10;
    if (!stream && !to->is_on_host && box.bytes() > most_written_at_once)
      simulation().support().claim(queue, place_in(*to, target), box, "the end of an upload from pageable memory");
  } else if (from != nullptr) {
    queue.read(on_host(target, true), place_in(*from, source), box);
    finish();
  } else {
    finish();
    backend::copy_box(on_host(target, true).data, target.pitches, on_host(source, true).data, source.pitches, box);
  }
}

/// `is_stepped` tells whether the copy has a second row or slice for the pitch to lead to.
cudaError_t code_of_bad_pitch(bool is_stepped) {
  return is_stepped ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
}

void copy_rows(void* target, std::size_t target_pitch, const void* source, std::size_t source_pitch, const Box& box,
               cudaMemcpyKind kind, OptionalStream stream) {
  require(box.rows == 0 || box.row_bytes <= std::min(target_pitch, source_pitch), "the width exceeds a pitch",
          code_of_bad_pitch(box.rows > 1));
  copy({target, {target_pitch, target_pitch * box.rows}}, {source, {source_pitch, source_pitch * box.rows}}, box, kind,
       stream);
}

/// For a single slice, a program may leave the volume's height out.
bool has_slices(const cudaPitchedPtr& volume, const cudaExtent& extent) {
  return extent.depth > 1 || volume.ysize != 0;
}

End end_in(const cudaPitchedPtr& volume, const cudaPos& at, const cudaExtent& extent) {
  require(extent.width <= volume.pitch, "the width exceeds a pitch",
          code_of_bad_pitch(extent.height > 1 || extent.depth > 1));
  require(at.x <= volume.pitch - extent.width, "a row's part ends beyond its pitch");
  if (has_slices(volume, extent)) {
    require(extent.height <= volume.ysize, "the height exceeds a slice's", code_of_bad_pitch(extent.depth > 1));
    require(at.y <= volume.ysize - extent.height, "the rows end beyond their slice");
  }
  const Pitches pitches{volume.pitch, volume.pitch * std::max(volume.ysize, extent.height)};
  return {std::bit_cast<const void*>(number_of(volume.ptr) + at.x + pitches.at(at.y, at.z)), pitches};
}

/// In an array, `at.x` counts elements of `unit` bytes, and the extent is in bytes.
End end_in(cudaArray_const_t handle, cudaPos at, std::size_t unit, const cudaExtent& extent, std::string_view verb) {
  const Array& array = array_of(handle);
  const cudaPitchedPtr volume = array.volume();
  at.x *= unit;
  const auto fits = [](std::size_t first, std::size_t count, std::size_t size) {
    return first <= size && count <= size - first;
  };
  if (!fits(at.x, extent.width, volume.pitch) || !fits(at.y, extent.height, volume.ysize) ||
      !fits(at.z, extent.depth, array.slices())) {
    refuse_mistake(
        {.kind = Finding::Kind::out_of_bounds,
         .message = fmt::format("{} {} bytes by {} by {} from ({}, {}, {}) of an array of {} bytes by {} by {}", verb,
                                extent.width, extent.height, extent.depth, at.x, at.y, at.z, volume.pitch, volume.ysize,
                                array.slices()),
         .subject = std::string(verb)});
  }
  return end_in(volume, at, extent);
}

void copy_volume(const cudaMemcpy3DParms* how, OptionalStream stream) {
  require(how != nullptr, "the parameters are null");
  if (is_empty({how->extent.width, how->extent.height, how->extent.depth})) return;
  require((how->srcPtr.ptr == nullptr) != (how->srcArray == nullptr) &&
              (how->dstPtr.ptr == nullptr) != (how->dstArray == nullptr),
          "each end needs a pointer or an array");
  cudaArray_t either = how->srcArray != nullptr ? how->srcArray : how->dstArray;
  const std::size_t unit = either != nullptr ? element_bytes(array_of(either).format) : 1;
  const cudaExtent extent{how->extent.width * unit, how->extent.height, how->extent.depth};
  const Box box{extent.width, extent.height, extent.depth};
  copy(how->dstArray != nullptr ? end_in(how->dstArray, how->dstPos, unit, extent, "writes")
                                : end_in(how->dstPtr, how->dstPos, extent),
       how->srcArray != nullptr ? end_in(how->srcArray, how->srcPos, unit, extent, "reads")
                                : end_in(how->srcPtr, how->srcPos, extent),
       box, how->kind, stream);
}

void copy_with_array(bool is_target, cudaArray_const_t array, const cudaPos& at, const void* other, std::size_t pitch,
                     const Box& box, cudaMemcpyKind kind, OptionalStream stream) {
  require(box.row_bytes <= pitch, "the width exceeds a pitch", code_of_bad_pitch(box.rows > 1));
  const End inner = end_in(array, at, 1, {box.row_bytes, box.rows, 1}, is_target ? "writes" : "reads");
  const End outer{other, {pitch, pitch * box.rows}};
  copy(is_target ? inner : outer, is_target ? outer : inner, box, kind, stream);
}

/// An array's rows have no gaps, so a run of bytes may go on from one to the next.
End run_in(cudaArray_const_t array, std::size_t x, std::size_t y) {
  return end_in(array, {x, y, 0}, 1, {0, 1, 1}, "copies");
}

/// `one_way` is the direction between the host and the symbol.
End end_in_symbol(const void* symbol, std::size_t offset, std::size_t size, cudaMemcpyKind kind,
                  cudaMemcpyKind one_way) {
  const Allocation& allocation = variable_of(symbol);
  require(kind == one_way || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          "the direction does not suit a symbol", cudaErrorInvalidMemcpyDirection);
  if (offset > allocation.size || size > allocation.size - offset) {
    refuse_mistake(
        allocation.finding(Finding::Kind::out_of_bounds, allocation.address + offset, "copies",
                           fmt::format("copies {} bytes at byte {} of {}", size, offset, allocation.description())));
  }
  return {std::bit_cast<const void*>(allocation.address + offset)};
}

/// The pattern is the low `bytes` of the value.
void set(const End& target, unsigned value, const Box& box, OptionalStream stream, std::size_t bytes = 1) {
  if (stream &&
      capture(*stream, {cudaGraphNodeTypeMemset, [=](cudaStream_t own) { set(target, value, box, own, bytes); }}))
    return;
  backend::Queue& queue = queue_for(stream.value_or(nullptr));
  if (is_empty(box)) return;
  require(box.is_row() || box.row_bytes <= target.pitches.row, "the width exceeds the pitch");
  const Allocation& allocation = *locate(target, box, Claim::device, "writes");
  queue.fill(place_in(allocation, target), std::as_bytes(std::span(&value, 1)).first(bytes), box);
  if (!stream && allocation.is_on_host) await([&] { queue.wait(); });
}

void set_volume(const cudaPitchedPtr& volume, int value, const cudaExtent& extent, OptionalStream stream) {
  require(!has_slices(volume, extent) || extent.height <= volume.ysize, "the rows end beyond their slice");
  set({volume.ptr, {volume.pitch, volume.pitch * std::max(volume.ysize, extent.height)}}, value,
      {extent.width, extent.height, extent.depth}, stream);
}

}  // namespace

backend::Place place_of(const void* start, const Pitches& pitches, const Box& box, std::string_view verb) {
  return place_in(*locate({start, pitches}, box, Claim::device, verb), {start, pitches});
}

Operation copying(const cudaMemcpy3DParms& how) {
  return {cudaGraphNodeTypeMemcpy, [how](cudaStream_t stream) { copy_volume(&how, stream); }};
}

Operation copying(void* target, const void* source, std::size_t size, cudaMemcpyKind kind) {
  return {cudaGraphNodeTypeMemcpy, [=](cudaStream_t stream) { copy({target}, {source}, {size}, kind, stream); }};
}

void set_elements(const cudaMemsetParams& how, OptionalStream stream) {
  require(how.width <= SIZE_MAX / how.elementSize, "the sizes overflow");
  set({how.dst, {how.pitch, how.pitch * how.height}}, how.value, {how.width * how.elementSize, how.height}, stream,
      how.elementSize);
}

Operation setting(const cudaMemsetParams& how) {
  require(std::has_single_bit(how.elementSize) && how.elementSize <= sizeof how.value,
          "an element has 1, 2 or 4 bytes");
  return {cudaGraphNodeTypeMemset, [how](cudaStream_t stream) { set_elements(how, stream); }};
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaMemcpy(void* target, const void* source, size_t size, cudaMemcpyKind kind) {
  return api([&] { copy({target}, {source}, {size}, kind, {}); });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { copy({target}, {source}, {size}, kind, stream); });
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return api([&] { copy_rows(target, target_pitch, source, source_pitch, {width, height}, kind, {}); });
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source, size_t source_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { copy_rows(target, target_pitch, source, source_pitch, {width, height}, kind, stream); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* how) {
  return api([&] { copy_volume(how, {}); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* how, cudaStream_t stream) {
  return api([&] { copy_volume(how, stream); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t target, size_t x, size_t y, const void* source, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return api([&] { copy_with_array(true, target, {x, y, 0}, source, pitch, {width, height}, kind, {}); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t target, size_t x, size_t y, const void* source, size_t pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { copy_with_array(true, target, {x, y, 0}, source, pitch, {width, height}, kind, stream); });
}

cudaError_t cudaMemcpy2DFromArray(void* target, size_t pitch, cudaArray_const_t source, size_t x, size_t y,
                                  size_t width, size_t height, cudaMemcpyKind kind) {
  return api([&] { copy_with_array(false, source, {x, y, 0}, target, pitch, {width, height}, kind, {}); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* target, size_t pitch, cudaArray_const_t source, size_t x, size_t y,
                                       size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { copy_with_array(false, source, {x, y, 0}, target, pitch, {width, height}, kind, stream); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t target, size_t x, size_t y, const void* source, size_t size,
                              cudaMemcpyKind kind) {
  return api([&] { copy(run_in(target, x, y), {source}, {size}, kind, {}); });
}

cudaError_t cudaMemcpyFromArray(void* target, cudaArray_const_t source, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
  return api([&] { copy({target}, run_in(source, x, y), {size}, kind, {}); });
}

cudaError_t cudaMemcpyPeer(void* target, int target_device, const void* source, int source_device, size_t size) {
  return api([&] {
    check_device(target_device);
    check_device(source_device);
    copy({target}, {source}, {size}, cudaMemcpyDeviceToDevice, {});
  });
}

cudaError_t cudaMemcpyPeerAsync(void* target, int target_device, const void* source, int source_device, size_t size,
                                cudaStream_t stream) {
  return api([&] {
    check_device(target_device);
    check_device(source_device);
    copy({target}, {source}, {size}, cudaMemcpyDeviceToDevice, stream);
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return api(
      [&] { copy(end_in_symbol(symbol, offset, size, kind, cudaMemcpyHostToDevice), {source}, {size}, kind, {}); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return api(
      [&] { copy(end_in_symbol(symbol, offset, size, kind, cudaMemcpyHostToDevice), {source}, {size}, kind, stream); });
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  return api(
      [&] { copy({target}, end_in_symbol(symbol, offset, size, kind, cudaMemcpyDeviceToHost), {size}, kind, {}); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* target, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return api(
      [&] { copy({target}, end_in_symbol(symbol, offset, size, kind, cudaMemcpyDeviceToHost), {size}, kind, stream); });
}

cudaError_t cudaMemset(void* target, int value, size_t size) {
  return api([&] { set({target}, value, {size}, {}); });
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t size, cudaStream_t stream) {
  return api([&] { set({target}, value, {size}, stream); });
}

cudaError_t cudaMemset2D(void* target, size_t pitch, int value, size_t width, size_t height) {
  return api([&] { set_volume({target, pitch, width, height}, value, {width, height, 1}, {}); });
}

cudaError_t cudaMemset2DAsync(void* target, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return api([&] { set_volume({target, pitch, width, height}, value, {width, height, 1}, stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr target, int value, cudaExtent extent) {
  return api([&] { set_volume(target, value, extent, {}); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr target, int value, cudaExtent extent, cudaStream_t stream) {
  return api([&] { set_volume(target, value, extent, stream); });
}
