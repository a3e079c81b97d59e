#pragma once

#include <cstdint>
#include <memory>

#include "checks/race/cold_cells.hpp"
#include "checks/race/ordering.hpp"
#include "memory/pages.hpp"

namespace simgpu::sim {

class Footprint;
struct Region;

/// What is kept for memory whose accesses must each be looked at.
///
/// Each cell of `1 << shift` bytes has its last write and two other accesses. Accesses of earlier launches count for
/// nothing, so the cells need no clearing, and `shift` can change between launches.
struct RaceShadow {
  /// Makes room for memory of `bytes`, which costs nothing until it is touched.
  void prepare(std::size_t bytes, unsigned cell_shift) {
    shift = cell_shift;
    count = (bytes >> shift) + 1;
    const bool is_large = space == global_space && count > 2 * ColdCells::most_open * ColdCells::block_cells;
    if (is_large) count = round_up(count, ColdCells::block_cells);
    if (cells.size() < 3 * count * sizeof(ShadowCell)) cells = Pages(3 * count * sizeof(ShadowCell));
    cold = is_large ? std::make_unique<ColdCells>(cells.as<ShadowCell>(), count) : nullptr;
  }

  const Region* region = nullptr;
  Pages cells{};  ///< All writes, then all first accesses, then all second ones, which most kernels never touch.
  std::unique_ptr<ColdCells> cold{};  ///< If it is set, it must be told before a cell is used.
  std::size_t count = 0;
  unsigned shift = 0;
  Space space = global_space;
  bool finds_races = false;
  bool may_read = true, may_write = true;
  Footprint* footprint = nullptr;  ///< Set while another queue or a mapping may touch the memory.
  bool has_poison = false;  ///< Whether values tell which bytes are uninitialised, since the host writes them unseen.
  bool is_on_host = false;
  bool is_plain = true;  ///< Whether races are all that it is watched for.
};

}  // namespace simgpu::sim
