/// The PTX that `simgpu cc` and NVRTC make. A GPU runs its text. A comment at its end holds the object file that it was
/// made from, with a digest of the text, and the simulator runs that: optimised code has lost some of its defects.
#pragma once

#include "module/module.hpp"

namespace simgpu::compiler {

/// With `is_whole`, a name that the unit uses and does not define is `Errc::compile_failed`.
SIMGPU_API std::string make_portable_ptx(const TranslationUnit& unit, unsigned architecture, bool is_whole);

/// The units of one or more such texts. Empty if any part has none, or has been changed.
std::vector<TranslationUnit> units_behind(std::string_view ptx);

}  // namespace simgpu::compiler
