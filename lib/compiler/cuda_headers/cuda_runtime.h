// What the toolkit has in this header, cuda_runtime_api.h has here.
#pragma once

#define __CUDA_RUNTIME_H__

#include <cuda_runtime_api.h>
