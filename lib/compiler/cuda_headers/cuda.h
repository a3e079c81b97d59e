// The toolkit's version. The driver API is absent.
#pragma once

#define CUDA_VERSION 13000
