// Lanes read bytes and write doubles.
// run: --kernel k --grid 4 --block 64 u8:65536=random f64:4096=0
// expect: clean
// counts: global_load_requests=16 global_load_sectors=32 global_store_requests=8 global_store_sectors=64 local_load_passes=0 local_store_passes=0
__global__ void k(const unsigned char* in, double* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] + in[3 * i + 512];
}
