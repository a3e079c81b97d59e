// A call of one of these makes the run prove nothing.
#include "dropin/cuda/driver/call.hpp"

#define X(name)                                                                \
  SIMGPU_API CUresult absent_##name() __asm__(#name);                          \
  CUresult absent_##name() {                                                   \
    simgpu::dropin::Simulation::problem("the simulator does not have " #name); \
    return CUDA_ERROR_NOT_SUPPORTED;                                           \
  }
#include "dropin/cuda/driver/absent.def"
#undef X
