// What the toolkit has in this header, cuda_runtime.h has here.
#include <cuda_runtime.h>
