// CUDA 12 has the header here.
#include <nvtx3/nvToolsExt.h>
