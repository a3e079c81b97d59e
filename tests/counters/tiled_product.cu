// A product of matrices in tiles of 16 by 16.
// run: --kernel k --grid 4,4 --block 16,16 f32:4096=random f32:4096=0 i32=64
// expect: clean
// counts: global_load_requests=1024 global_load_sectors=4096 global_store_requests=128 global_store_sectors=512 local_load_passes=12288 local_store_passes=1024
__global__ void k(const float* in, float* out, int n) {
  __shared__ float a[16][16], b[16][16];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int base = 0; base < n; base += 16) {
    a[y][x] = in[row * n + base + x];
    b[y][x] = in[(base + y) * n + column];
    __syncthreads();
    for (int j = 0; j < 16; ++j) sum += a[y][j] * b[j][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}
