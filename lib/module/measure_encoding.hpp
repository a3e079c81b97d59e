#pragma once

#include "module/encoding.hpp"
#include "module/measure_map.hpp"

namespace simgpu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureMap::Source, name, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureMap::Place, source, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureMap::Line, place, blocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureMap::Branch, place, column, ordinal, arms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureMap::Function, place, symbol, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureMap::Access, place, bytes, is_store)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureMap, kernel, failure, counts, sources, lines, branches, functions, accesses)

}  // namespace simgpu
