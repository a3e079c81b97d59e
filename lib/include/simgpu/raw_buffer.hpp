/// The parts of buffers, views and mappings that do not depend on the element type or the rank. Counts are in cells.
#pragma once

#include <simgpu/element_type.hpp>
#include <simgpu/event.hpp>
#include <simgpu/extent.hpp>
#include <simgpu/location.hpp>
#include <simgpu/memory_flags.hpp>

#include <simgpu/kernel.h>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace simgpu::detail {

struct BufferState;
struct MappingState;

/// The cells of a buffer that a view has.
struct Window {
  Axes origin{}, extent{};
  std::size_t row_pitch = 0, slice_pitch = 0;
};

/// A view as plain bytes, which a lambda can carry to a device. It begins as a `Dense` does.
struct RawViewer {
  void* data = nullptr;
  simgpu_shape_ shape{};
  std::uint64_t serial = 0;  ///< Of the buffer's allocation, among all that have had viewers. 0 is for no buffer.
  std::uint64_t buffer_id = 0;
  std::size_t first_cell = 0;
};

class SIMGPU_API RawMapping {
 public:
  RawMapping() = default;
  explicit RawMapping(std::shared_ptr<MappingState> state) : state_(std::move(state)) {}
  [[nodiscard]] void* data() const noexcept;
  void unmap();

 private:
  std::shared_ptr<MappingState> state_;
};

/// With a null `queue`, a call blocks.
class SIMGPU_API RawView {
 public:
  /// An empty view of no buffer.
  explicit RawView(std::size_t rank) : window_{.extent = {0, rank < 2 ? 1U : 0U, rank < 3 ? 1U : 0U}}, rank_(rank) {}

  RawView(const RawViewer& viewer, std::size_t rank);

  [[nodiscard]] const RawView& view() const noexcept { return *this; }
  [[nodiscard]] RawViewer viewer() const noexcept;
  [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
  [[nodiscard]] const Window& window() const noexcept { return window_; }
  [[nodiscard]] std::uint64_t buffer_id() const noexcept { return id_.value_or(0); }
  [[nodiscard]] RawView part(const Axes& offset, const std::optional<Axes>& extent) const;
  [[nodiscard]] Location location() const;
  [[nodiscard]] std::uintptr_t address() const;
  /// The greatest power of two, up to the widest vector's size, that the first cell's address is a multiple of.
  [[nodiscard]] std::size_t alignment() const;
  [[nodiscard]] void* host_data() const;
  [[nodiscard]] bool overlaps(const RawView& other) const;

  void load(const Queue* queue, void* target, std::size_t count) const;
  /// `keeper` owns `source`, unless the caller does.
  void store(const Queue* queue, const void* source, std::size_t count, std::shared_ptr<const void> keeper = {}) const;
  void fill(const Queue* queue, const void* element) const;
  void copy_from(const Queue* queue, const RawView& source) const;
  [[nodiscard]] RawMapping map(bool reads, bool writes) const;

 private:
  friend Access;
  friend class RawBuffer;
  std::weak_ptr<BufferState> buffer_;
  std::optional<std::uint64_t> id_;  // of the buffer, if it has ever had one
  Window window_;
  std::size_t rank_;
};

/// What a new buffer's cells are: one value, the host's array, a view's cells, or with none of these, uninitialised.
struct Contents {
  const void* value = nullptr;
  std::optional<const void*> array{};
  std::size_t count = 0;
  bool array_is_lasting = false;  ///< Whether it is the user's own, and mutable.
  const RawView* view = nullptr;
};

class SIMGPU_API RawBuffer {
 public:
  RawBuffer(ElementType type, std::size_t rank) noexcept : type_(type), rank_(rank) {}
  RawBuffer(ElementType type, std::size_t rank, const Location& location, const Axes& extent, const Contents& contents,
            BufferOptions options);
  /// A copy of the cells, with their buffer's label and the flags that make sense for a copy.
  RawBuffer(ElementType type, const RawView& cells, const Location& location);
  RawBuffer(const RawBuffer& other);
  RawBuffer(RawBuffer&&) noexcept = default;
  RawBuffer& operator=(const RawBuffer& other);
  RawBuffer& operator=(RawBuffer&& other) noexcept;
  ~RawBuffer();

  [[nodiscard]] RawView view() const noexcept;
  [[nodiscard]] Window window() const noexcept;
  [[nodiscard]] Axes capacity() const noexcept;
  [[nodiscard]] std::uint64_t id() const noexcept;
  [[nodiscard]] std::string label() const;
  [[nodiscard]] MemoryFlags flags() const noexcept;

  /// Each takes the extent of its new cells, and keeps the label and the flags.
  void assign(const Axes& extent, const Contents& contents);
  void assign(const RawView& cells);
  void print(std::ostream& out) const;

  /// New cells are uninitialised if `value` is null.
  void resize(const Axes& extent, const void* value);
  void reserve(const Axes& capacity);
  void shrink_to_fit();

 private:
  friend Access;
  explicit RawBuffer(std::shared_ptr<BufferState> state);
  static RawView view_of(const std::shared_ptr<BufferState>& state) noexcept;
  void reshape(const Axes& extent, const Axes& capacity, const void* value);
  /// Its own allocation, or for another capacity a new one. Throws if the buffer may not be reshaped.
  [[nodiscard]] std::shared_ptr<BufferState> room_for(const Axes& capacity) const;
  /// Takes that allocation and the new extent, which cannot fail.
  void settle_in(const std::shared_ptr<BufferState>& next, const Axes& before, const Axes& extent);

  std::shared_ptr<BufferState> state_;
  ElementType type_;
  std::size_t rank_;
};

/// `queue.record()`.
SIMGPU_API Event record(const Queue& queue);

}  // namespace simgpu::detail
