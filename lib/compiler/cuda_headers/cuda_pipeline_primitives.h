// What the toolkit has in this header, cuda_pipeline.h has here.
#include <cuda_pipeline.h>
