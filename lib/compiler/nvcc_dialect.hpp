/// What nvcc takes and Clang does not. No flag allows it, so the text is mended where Clang has
/// objected.
#pragma once

#include <simgpu/export.hpp>

#include <map>
#include <string>
#include <string_view>

namespace llvm {
class Module;
}  // namespace llvm

namespace simgpu::compiler {

/// The texts that Clang is to read in the place of files, by the names that its log gives those.
using MendedFiles = std::map<std::string, std::string>;

/// Mends what it can of the log's errors, and returns whether there was any. Every line keeps its number.
SIMGPU_API bool mend_nvcc_dialect(std::string_view log, MendedFiles& files);

/// The same for the host's side, once the device's has compiled. nvcc checks less of the device's code there, so that
/// may call what has its qualifiers only under `__CUDA_ARCH__`, and a kernel's template may use what is declared only
/// there.
SIMGPU_API bool mend_host_side(std::string_view log, MendedFiles& files);

/// Moves the variables that were mended to be `__device__` into shared memory, where they have no first value.
void restore_shared_variables(llvm::Module& ir);

}  // namespace simgpu::compiler
