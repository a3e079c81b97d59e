#pragma once

#include <span>

#include "core/backend.hpp"
#include "device/machine.hpp"
#include "device/mirror.hpp"

namespace simgpu::sim {

/// But for the interface's own calls, the caller holds the machine's lock.
class Memory : public backend::Memory, public std::enable_shared_from_this<Memory> {
 public:
  /// `details` gives all but the pages and the address.
  Memory(Machine& machine, const backend::MemoryRequest& request, Allocation details);
  ~Memory() override;
  /// One that goes to the machine's `Graveyard` when nothing else holds it.
  static std::shared_ptr<Memory> make_buffer(Machine& machine, const backend::MemoryRequest& request,
                                             Allocation details);

  /// Core passes a backend only what that backend made.
  static Memory& of(backend::Memory& memory) { return static_cast<Memory&>(memory); }
  static Memory& of(const backend::Place& place) { return of(*place.memory); }

  [[nodiscard]] std::uintptr_t address() const override { return allocation_.address; }
  void set_size(std::size_t bytes) override;
  void discard(std::size_t offset, backend::Pitches pitches, const backend::Box& box) override;
  void expose(std::size_t offset, std::size_t bytes) override;
  void release() override;
  void revive();
  [[nodiscard]] bool is_released() const override { return allocation_.is_released; }

  [[nodiscard]] Allocation& allocation() { return allocation_; }
  [[nodiscard]] std::byte* data() const { return allocation_.pages.data(); }
  /// Null without `use_host_ptr`.
  [[nodiscard]] Mirror* mirror() const { return mirror_.get(); }
  [[nodiscard]] bool is_attachment() const { return is_attachment_; }
  [[nodiscard]] BufferRecord record() const;

  void write(const backend::Place& place, const std::byte* source, backend::Pitches pitches, const backend::Box& box);
  /// After a write from memory that the host got full of poison: a word that still has it has no value.
  void discard_poison(const backend::Place& place, const backend::Box& box);
  /// The target gets poison for what is uninitialised.
  void read(std::byte* target, backend::Pitches pitches, const backend::Place& place, const backend::Box& box) const;
  void copy(const backend::Place& place, const backend::Place& source, const backend::Box& box);
  void fill(const backend::Place& place, std::span<const std::byte> pattern, const backend::Box& box);
  /// A kernel may have written it.
  void commit() { is_committed_ = true; }

 private:
  void set_defined(std::size_t offset, backend::Pitches pitches, const backend::Box& box, bool defined);

  [[nodiscard]] bool is_committed() const { return is_committed_ || machine_.wild_writes != wild_writes_; }

  Machine& machine_;
  Allocation allocation_;
  std::unique_ptr<Mirror> mirror_;
  std::size_t counted_bytes_;  // of the device's
  bool is_attachment_;
  bool is_committed_ = false;
  std::uint64_t wild_writes_ = 0;  // from before it was made
  Graveyard::Moment released_ = 0;
};

}  // namespace simgpu::sim
