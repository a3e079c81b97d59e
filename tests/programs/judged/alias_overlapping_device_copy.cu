// cudaMemcpy is used like memmove, to drop the first elements of an array on the device.
// expect: aliasing
__global__ void fill(int* x) { x[threadIdx.x] = threadIdx.x; }

int main() {
  const int n = 256, dropped = 8;
  int* x;
  cudaMalloc(&x, n * sizeof(int));
  fill<<<1, n>>>(x);
  cudaMemcpy(x, x + dropped, (n - dropped) * sizeof(int), cudaMemcpyDeviceToDevice);  // <-
  cudaDeviceSynchronize();
  cudaFree(x);
}
