// cuRAND for kernels.
#pragma once

#include <curand.h>
#include <simgpu/random_engines.h>
