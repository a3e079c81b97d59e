// A block scales its row to unit length. It sums by shuffles, with one shared cell for each warp.
// run-large: --kernel normalize_rows --grid 16384 --block 256 f32:16777216=random f32:16777216 i32=1024
// expect: clean
// check: np.allclose(np.linalg.norm(out1.reshape(-1, 1024), axis=1), 1, rtol=1e-4)
__global__ void normalize_rows(const float* rows, float* scaled, int length) {
  __shared__ float of_warp[8];
  const int start = blockIdx.x * length;
  float squares = 0;
  for (int at = threadIdx.x; at < length; at += blockDim.x) squares += rows[start + at] * rows[start + at];
  for (int distance = 16; distance != 0; distance >>= 1) squares += __shfl_down_sync(~0u, squares, distance);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = squares;
  __syncthreads();
  float total = 0;
  for (const float part : of_warp) total += part;
  for (int at = threadIdx.x; at < length; at += blockDim.x) scaled[start + at] = rows[start + at] * rsqrtf(total);
}
