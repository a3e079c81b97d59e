// A product of matrices through shared tiles of 32 by 32, with four rows of the result for each thread.
// run-large: --kernel multiply --grid 32,32 --block 32,8 f32:1048576=random f32:1048576=random f32:1048576 i32=1024
// expect: clean
// check: np.allclose(out2.reshape(1024, -1), in0.reshape(1024, -1) @ in1.reshape(1024, -1), rtol=1e-4)
__global__ void multiply(const float* a, const float* b, float* product, int side) {
  __shared__ float of_a[32][32], of_b[32][32];
  const int column = blockIdx.x * 32 + threadIdx.x, first_row = blockIdx.y * 32;
  float totals[4] = {};
  for (int tile = 0; tile < side; tile += 32) {
    for (int row = threadIdx.y; row < 32; row += 8) {
      of_a[row][threadIdx.x] = a[(first_row + row) * side + tile + threadIdx.x];
      of_b[row][threadIdx.x] = b[(tile + row) * side + column];
    }
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      for (int part = 0; part < 4; ++part) totals[part] += of_a[threadIdx.y + 8 * part][k] * of_b[k][threadIdx.x];
    __syncthreads();
  }
  for (int part = 0; part < 4; ++part) product[(first_row + threadIdx.y + 8 * part) * side + column] = totals[part];
}
