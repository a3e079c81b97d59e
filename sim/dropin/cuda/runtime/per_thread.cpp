// The symbols that code compiled with per-thread default streams calls.
#include <simgpu/export.hpp>

#include <cstdlib>

// Not the C++ overloads, which would make the names ambiguous.
#include <simgpu/qualifiers.h>
#include <simgpu/vector_types.h>

#include <simgpu/runtime_types.h>

#include <simgpu/runtime_api.h>

#include <simgpu/graph_api.h>
#include <simgpu/launch_api.h>
#include <simgpu/texture_api.h>

#include "dropin/cuda/objects/per_thread_call.hpp"

// The loader resolves each symbol to its wrapper, so no signature is written twice.
#define SIMGPU_DEFINE(name, suffix)                                                                          \
  extern "C" decltype(&(name)) simgpu_resolve_##name() { return &simgpu::cudart::PerThread<&(name)>::call; } \
  extern "C" SIMGPU_API decltype(name) name##suffix __attribute__((ifunc("simgpu_resolve_" #name)));
__SIMGPU_PER_THREAD_FUNCTIONS(SIMGPU_DEFINE)
