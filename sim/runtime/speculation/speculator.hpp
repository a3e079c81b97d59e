#pragma once

#include <array>
#include <csetjmp>
#include <unordered_map>
#include <vector>

#include "abi/services.hpp"
#include "runtime/group.hpp"
#include "runtime/measure/meter.hpp"
#include "runtime/speculation/speculation.hpp"
#include "runtime/speculation/speculative_launch.hpp"

namespace simgpu::sim {

/// One host thread's part in a speculative launch. It runs each of its groups to the end.
class Speculator final : public SyncListener {
 public:
  explicit Speculator(SpeculativeLaunch& launch);

  /// Runs the group of that index in the grid, for at most so many steps.
  SpeculationResult run(std::uint64_t group, std::int64_t steps);
  [[nodiscard]] std::int64_t steps_left() const { return context_.steps; }

  // Compiled code calls these. Their callers' frames must have nothing to destroy.
  [[noreturn]] void give_up(SpeculationResult result = SpeculationResult::doubtful);
  const Window* window_of(std::uint64_t address, Usage usage) noexcept;
  void claim_global(Watch& watch, std::uint32_t item, std::uint64_t offset, std::uint64_t size, unsigned bits);
  void claim_local(const Watch& watch, std::uint32_t item, std::uint64_t offset, std::uint64_t size, unsigned bits);

  void on_barrier(std::span<const std::uint32_t> states, std::uint32_t flags, bool uniform) override;
  void on_warp_operation(std::size_t first, std::span<const std::uint32_t> states, std::uint32_t lanes,
                         std::uint32_t mask) override;
  void on_arrival(std::uint32_t named_barrier, ItemIndex item) override;
  void on_named_barrier(std::uint32_t number, std::span<const ItemIndex> waiting) override;

  Meter meter;

 private:
  /// A window on a whole allocation, and the most that it serves.
  struct FoundWindow {
    std::size_t slot = 0;
    Window window{};
    Usage usage{};
  };

  Window variable_window(std::size_t index, Tag*& next_tags);
  const FoundWindow* find_window(std::size_t slot, Usage usage) noexcept;
  /// Null if the host has no memory for it.
  Tag* open_chunk(Watch& watch, std::size_t chunk) noexcept;
  void claim_cell(Watch& watch, Tag own, std::uint64_t offset, unsigned bits);
  void claim_cells(Watch& watch, Tag own, std::uint64_t offset, std::uint64_t size, unsigned bits);

  SpeculativeLaunch& launch_;
  const Job& job_;
  const TagLayout layout_;
  Tag group_tag_ = 0;
  std::vector<ItemIndex> items_;
  Group group_;
  Pages local_;
  std::vector<Tag> local_tags_;
  std::vector<Window> windows_;
  std::unordered_map<std::size_t, FoundWindow> found_;  // by slot
  std::array<const FoundWindow*, 64> lately_found_{};
  std::span<std::byte> spare_;  // for blocks of tags
  SpeculationResult result_ = SpeculationResult::clean;
  Context context_;
  std::jmp_buf exit_{};
};

template <class Signature>
struct WithSpeculator;
template <class Result, class... Parameters>
struct WithSpeculator<Result(Parameters...)> {
  using Type = Result(Speculator*, std::uint32_t item, SiteId, Parameters...);
};

namespace speculation {
#define SERVICE(name, result, parameters, attributes)
#define SPECULATION_SERVICE(name, result, parameters, attributes) \
  WithSpeculator<ServiceSignature<Service::name>::Type>::Type name;
#include "abi/services.def"
#undef SERVICE
}  // namespace speculation

}  // namespace simgpu::sim
