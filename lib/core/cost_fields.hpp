/// The members of a `sim::Cost`, by the names that reports give them.
#pragma once

#include <simgpu/cost.hpp>

#include <array>
#include <span>
#include <string_view>

namespace simgpu::sim {

struct CostField {
  std::string_view name;
  std::uint64_t Cost::* member;
};

inline constexpr std::array cost_fields{
    CostField{"launches", &Cost::launches},
    CostField{"allocations", &Cost::allocations},
    CostField{"uploaded_bytes", &Cost::uploaded_bytes},
    CostField{"downloaded_bytes", &Cost::downloaded_bytes},
    CostField{"host_waits", &Cost::host_waits},
    CostField{"global_load_requests", &Cost::global_load_requests},
    CostField{"global_load_sectors", &Cost::global_load_sectors},
    CostField{"global_store_requests", &Cost::global_store_requests},
    CostField{"global_store_sectors", &Cost::global_store_sectors},
    CostField{"local_load_requests", &Cost::local_load_requests},
    CostField{"local_load_passes", &Cost::local_load_passes},
    CostField{"local_store_requests", &Cost::local_store_requests},
    CostField{"local_store_passes", &Cost::local_store_passes},
    CostField{"active_lanes", &Cost::active_lanes},
};

/// Those that count what kernels do.
inline constexpr std::span<const CostField> traffic_fields = std::span(cost_fields).subspan(5);

}  // namespace simgpu::sim
