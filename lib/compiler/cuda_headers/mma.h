// It is here so that a program fails in the same words whether or not a toolkit is installed.
#ifdef __SIMGPU_CC__
#error "simgpu has no tensor cores"
#else
#include_next <mma.h>
#endif
