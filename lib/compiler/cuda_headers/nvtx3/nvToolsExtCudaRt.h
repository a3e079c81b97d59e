// What the toolkit has in this header, these two have here.
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>
