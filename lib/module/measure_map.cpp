#include "module/measure_map.hpp"

#include <algorithm>

#include "module/digest.hpp"
#include "module/measure_encoding.hpp"

namespace simgpu {

Traffic Traffic::at(const std::uint64_t* counts, std::size_t access, bool is_local) {
  Traffic traffic;
  std::copy_n(counts + place_of(access, is_local), fields, traffic.counts.begin());
  return traffic;
}

void Traffic::add_to(sim::Cost& cost, bool is_local, bool is_store) const {
  if (is_local) {
    (is_store ? cost.local_store_requests : cost.local_load_requests) += counts[requests];
    (is_store ? cost.local_store_passes : cost.local_load_passes) += counts[units];
  } else {
    (is_store ? cost.global_store_requests : cost.global_load_requests) += counts[requests];
    (is_store ? cost.global_store_sectors : cost.global_load_sectors) += counts[units];
  }
  cost.active_lanes += counts[lanes];
}

MeasureMap::Place MeasureMap::place_of(const std::string& file, unsigned line,
                                       const std::map<std::string, std::string>& files) {
  const auto index = static_cast<std::uint32_t>(std::ranges::find(sources, file, &Source::name) - sources.begin());
  if (index == sources.size()) sources.push_back({file, files.contains(file) ? digest(files.at(file)) : ""});
  return {index, line};
}

std::string encode(const MeasureMap& map) { return to_cbor(map); }
std::optional<MeasureMap> decode_measure_map(std::string_view bytes) { return from_cbor<MeasureMap>(bytes); }

}  // namespace simgpu
