#pragma once

#include <string>

#include "module/workspace.hpp"

namespace simgpu::command {

/// Changes this process's environment, so that its children find the simulator in the place of every OpenCL platform
/// and of CUDA's libraries, and so that their compilers stop at PTX. `program` is the one that is to be run.
void put_stand_ins(const Workspace& workspace, const std::string& program);

}  // namespace simgpu::command
