// cuFFT's plans by data type, for one device.
#pragma once

#include <cufft.h>

__SIMGPU_BEGIN_C
cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* in_sizes, long long in_step,
                                long long in_distance, cudaDataType in_type, long long* out_sizes, long long out_step,
                                long long out_distance, cudaDataType out_type, long long batch, size_t* work_size,
                                cudaDataType arithmetic);
cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction);
__SIMGPU_END_C
