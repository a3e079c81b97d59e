// A library that has nothing of its own. This keeps the linker from dropping its need of the runtime.
#include "cuda_runtime_api.h"

__attribute__((used)) static constexpr auto* needed = &cudaGetLastError;
