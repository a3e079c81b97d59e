// Every thread stores its own value in one cell of an array that has the name of Triton's.
// run: --kernel last --grid 1 --block 64 --shared 4 i32:1
// expect: data-race
extern __shared__ int global_smem[];

extern "C" __global__ void last(int* out) {
  global_smem[0] = threadIdx.x;  // <-
  __syncthreads();
  if (threadIdx.x == 0) *out = global_smem[0];
}
