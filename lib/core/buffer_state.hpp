#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "core/state.hpp"

namespace simgpu::detail {

/// One allocation of a buffer. Reallocating makes another, which is how a view knows.
struct BufferState {
  enum class Fate : std::uint8_t { alive, destroyed, reallocated };

  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Memory> memory;
  ElementType type;
  std::size_t rank = 1;
  Axes extent{}, capacity{};
  std::size_t row_pitch = 0;  ///< In cells.
  std::uint64_t id = 0;
  std::string label;
  MemoryFlags flags = MemoryFlags::read_write;
  bool writable = true;
  bool is_borrowed = false;  ///< Whether the memory is the user's or a program's, and so cannot move.
  Fate fate = Fate::alive;
  std::atomic<unsigned> mappings = 0;

  /// Where it begins in memory that the CUDA runtime allocated, and frees.
  std::optional<std::size_t> adopted_at{};
  std::atomic<std::uint64_t> viewer_serial = 0;

  ~BufferState();

  [[nodiscard]] std::uintptr_t address() const { return memory->address() + adopted_at.value_or(0); }
  [[nodiscard]] bool is_freed() const { return adopted_at && memory->is_released(); }
  [[nodiscard]] Window window() const { return {{}, extent, row_pitch, row_pitch * capacity[1]}; }
  [[nodiscard]] std::size_t allocated_bytes() const { return row_pitch * capacity[1] * capacity[2] * type.size; }
  /// Such as `"image" (buffer 3)`.
  [[nodiscard]] std::string description() const;
};

/// Some cells of a buffer that is alive, in bytes.
struct Slab {
  Slab(const BufferState& buffer, const Window& window);

  [[nodiscard]] bool empty() const { return box.bytes() == 0; }
  /// From the first cell to the end of the last.
  [[nodiscard]] std::size_t span() const { return empty() ? 0 : pitches.span(box); }

  backend::Box box;
  backend::Pitches pitches;
  std::size_t offset;
};

/// A buffer of one dimension over memory that is not its own.
RawBuffer borrow_buffer(const std::shared_ptr<DeviceState>& device, std::shared_ptr<backend::Memory> memory,
                        ElementType type, std::size_t count, std::uint64_t id, BufferOptions options, bool writable);

/// The view's buffer, or null if it never had one. Throws if the view's cells are gone.
std::shared_ptr<BufferState> buffer_of(const RawView& view);

/// For a buffer that has had viewers, and is going.
void forget_viewers(std::uint64_t serial);

/// Such as "3x4", with the width last.
std::string spell_axes(const Axes& axes, std::size_t rank, std::string_view between = "x");

/// Throws for a set that contradicts itself.
SIMGPU_API void check_flags(MemoryFlags flags);
inline constexpr MemoryFlags host_access_flags =
    MemoryFlags::host_read_only | MemoryFlags::host_write_only | MemoryFlags::host_no_access;

}  // namespace simgpu::detail
