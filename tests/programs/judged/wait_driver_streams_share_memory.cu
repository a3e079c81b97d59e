// With the driver API, one stream fills the memory that another copies, with no event between them.
// expect: missing-wait
// build: -lcuda
// seeds: 2
#include <cuda.h>

int main() {
  CUcontext context;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  CUstream filling, copying;
  cuStreamCreate(&filling, CU_STREAM_NON_BLOCKING);
  cuStreamCreate(&copying, CU_STREAM_NON_BLOCKING);
  CUdeviceptr first, second;
  cuMemAlloc(&first, 256);
  cuMemAlloc(&second, 256);
  cuMemsetD8Async(first, 1, 256, filling);          // <-
  cuMemcpyDtoDAsync(second, first, 256, copying);  // <-
  cuCtxSynchronize();
}
