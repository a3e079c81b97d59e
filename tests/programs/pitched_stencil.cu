// A filter over pitched images and a volume, with its weights in constant memory and parts copied as rectangles.
#include <vector>

#include "check.h"

__constant__ float weights[3];

__global__ void blur_rows(cudaPitchedPtr in, cudaPitchedPtr out, int width) {
  const int x = threadIdx.x;
  const size_t row = blockIdx.y * in.ysize + blockIdx.x;
  const float* from = (const float*)((const char*)in.ptr + row * in.pitch);
  float sum = 0;
  for (int k = -1; k <= 1; ++k) sum += weights[k + 1] * from[min(max(x + k, 0), width - 1)];
  ((float*)((char*)out.ptr + row * out.pitch))[x] = sum;
}

int main() {
  const int width = 37, height = 9, depth = 4;
  const size_t row = width * sizeof(float);
  std::vector<float> cells(width * height * depth);
  for (size_t i = 0; i < cells.size(); ++i) cells[i] = i * 7 % 16;
  const auto expected = [&](int x, int y, int z) {
    const float* line = &cells[(z * height + y) * width];
    return 0.25 * line[std::max(x - 1, 0)] + 0.5 * line[x] + 0.25 * line[std::min(x + 1, width - 1)];
  };
  const float side = 0.25f, middle = 0.5f;
  for (int k = 0; k < 3; ++k)
    CHECK(cudaMemcpyToSymbolAsync(weights, k == 1 ? &middle : &side, sizeof side, k * sizeof side));

  float *image, *blurred, corner[2][3];
  size_t pitch, blurred_pitch;
  CHECK(cudaMallocPitch(&image, &pitch, row, height));
  CHECK(cudaMallocPitch(&blurred, &blurred_pitch, row, height));
  CHECK(cudaMemcpy2D(image, pitch, cells.data(), row, row, height, cudaMemcpyHostToDevice));
  blur_rows<<<height, width>>>(make_cudaPitchedPtr(image, pitch, row, height),
                               make_cudaPitchedPtr(blurred, blurred_pitch, row, height), width);
  char* last_rows = (char*)blurred + (height - 2) * blurred_pitch;
  CHECK(cudaMemset2D(last_rows + row - sizeof(float), blurred_pitch, 0, sizeof(float), 2));
  CHECK(cudaMemcpy2D(corner, sizeof corner[0], last_rows + row - sizeof corner[0], blurred_pitch, sizeof corner[0], 2,
                     cudaMemcpyDefault));
  printf("pitch %zu\n", pitch);
  show("corner", corner[1][0], expected(width - 3, height - 1, 0));
  show("cleared", corner[0][2] + corner[1][2], 0);

  cudaPitchedPtr volume, result;
  const cudaExtent extent = make_cudaExtent(row, height, depth);
  CHECK(cudaMalloc3D(&volume, extent));
  CHECK(cudaMalloc3D(&result, extent));
  CHECK(cudaMemset3D(result, 0, extent));
  cudaMemcpy3DParms up = {};
  up.srcPtr = make_cudaPitchedPtr(cells.data(), row, width, height);
  up.dstPtr = volume;
  up.extent = extent;
  up.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3DAsync(&up));
  blur_rows<<<dim3(height, depth - 1), width>>>(volume, result, width);
  float part[2][2][2];
  cudaMemcpy3DParms down = {};
  down.srcPtr = result;
  down.srcPos = make_cudaPos(5 * sizeof(float), 3, 2);
  down.dstPtr = make_cudaPitchedPtr(part, sizeof part[0][0], 2, 2);
  down.extent = make_cudaExtent(sizeof part[0][0], 2, 2);
  down.kind = cudaMemcpyDeviceToHost;
  CHECK(cudaMemcpy3D(&down));
  show("inside", part[0][1][1], expected(6, 4, 2));
  show("untouched", part[1][0][0], 0);
  for (void* memory : {(void*)image, (void*)blurred, volume.ptr, result.ptr}) CHECK(cudaFree(memory));
}
