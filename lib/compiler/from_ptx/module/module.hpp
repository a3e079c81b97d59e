#pragma once

#include "module/module.hpp"

namespace simgpu::ptx {

/// Turns whole PTX into a module. Several, each from its `.version` on, are linked. Throws `Errc::compile_failed`, with
/// the line, for what is no PTX. A kernel with an instruction that the simulator lacks is refused when it is built.
Module translate_module(const Source& source);

}  // namespace simgpu::ptx
