#pragma once

#include <functional>

#include <array>
#include "module/module.hpp"

namespace simgpu::compiler {

/// With these, `__device__` and `__constant__` leave a mark in the IR.
inline constexpr std::array marking_flags{"-D__SIMGPU_MARK_DEVICE__", "-fkeep-static-consts"};

/// Throws `Errc::compile_failed` for what Clang takes and nvcc does not. Where the source's text leaves that in doubt,
/// it calls `marked` for the unit compiled with those flags. `architecture` is such as 75.
SIMGPU_API void apply_nvcc_rules(const TranslationUnit& unit, unsigned architecture,
                                 const std::function<TranslationUnit()>& marked);

}  // namespace simgpu::compiler
