// Textures and surfaces. Each line has the reads of one array in each way of addressing.
#include <vector>

#include "../check.h"

constexpr int width = 11, height = 6, depth = 5, reads = 128;

__global__ void sample(cudaTextureObject_t texture, int rank, bool is_layered, float3 scale, float* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto place = [=](unsigned factor, float size) { return __fmul_rn(int(i * factor >> 16) - 16384, size / 32768); };
  const float x = place(2654435761U, scale.x), y = place(2246822519U, scale.y), z = place(3266489917U, scale.z);
  if (is_layered) {
    out[i] = tex2DLayered<float>(texture, x, y, i % 7);
  } else {
    out[i] = rank == 1 ? tex1D<float>(texture, x) : rank == 2 ? tex2D<float>(texture, x, y) : tex3D<float>(texture, x, y, z);
  }
}

__global__ void paint(cudaSurfaceObject_t surface) {
  const int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(make_short2(x - 3 * y, 1000 * x + y), surface, 4 * x, y, cudaBoundaryModeZero);
}

__global__ void look(cudaSurfaceObject_t surface, cudaTextureObject_t texture) {
  const short2 edge = surf2Dread<short2>(surface, 400, 2, cudaBoundaryModeClamp), texel = tex2D<short2>(texture, 2.5F, 4.9F);
  const short4 four = tex2Dgather<short4>(texture, 3, 2, 1);
  printf("%d %d, %d %d, %d %d %d %d\n", edge.x, edge.y, texel.x, texel.y, four.x, four.y, four.z, four.w);
}

template <class T>
void show(const char* name, int rank, unsigned flags, cudaTextureDesc how) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  std::vector<T> texels(width * height * depth);
  for (unsigned i = 0; i < texels.size(); ++i) texels[i] = sizeof(T) == 4 ? T(i * i * 31 % 509) / 256 - 1 : T(i * i * 977);
  cudaResourceDesc resource{};
  CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(width, rank > 1 ? height : 0, rank > 2 ? depth : 0), flags));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * sizeof(T), width, height);
  copy.dstArray = resource.res.array.array;
  copy.extent = make_cudaExtent(width, rank > 1 ? height : 1, rank > 2 ? depth : 1);
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  float* out;
  CHECK(cudaMallocManaged(&out, reads * sizeof(float)));
  how.readMode = sizeof(T) == 4 ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  printf("%s of rank %d:", name, rank);
  for (const int mode : {cudaAddressModeClamp, cudaAddressModeBorder, cudaAddressModeWrap, cudaAddressModeMirror}) {
    how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = cudaTextureAddressMode(mode);
    how.normalizedCoords = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    const float3 scale = how.normalizedCoords ? make_float3(1, 1, 1) : make_float3(width, height, depth);
    sample<<<reads / 128, 128>>>(texture, rank, flags == cudaArrayLayered, scale, out);
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < reads; ++i) printf(" %.5f", out[i]);
    CHECK(cudaDestroyTextureObject(texture));
  }
  puts("");
  CHECK(cudaFree(out));
  CHECK(cudaFreeArray(copy.dstArray));
}

int main() {
  cudaTextureDesc point{}, linear{};
  linear.filterMode = cudaFilterModeLinear;
  for (const int rank : {1, 2, 3}) {
    show<float>("nearest floats", rank, 0, point);
    show<float>("filtered floats", rank, 0, linear);
    show<unsigned char>("filtered bytes", rank, 0, linear);
    show<short>("filtered shorts", rank, 0, linear);
  }
  show<float>("layers", 3, cudaArrayLayered, linear);
  show<signed char>("nearest bytes", 2, 0, point);

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
  cudaResourceDesc resource{};
  cudaSurfaceObject_t surface;
  cudaTextureObject_t texture;
  CHECK(cudaMallocArray(&resource.res.array.array, &format, width, height, cudaArraySurfaceLoadStore | cudaArrayTextureGather));
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  puts(cudaGetErrorName(cudaCreateTextureObject(&texture, &resource, &linear, nullptr)));
  CHECK(cudaCreateTextureObject(&texture, &resource, &point, nullptr));
  paint<<<1, dim3(16, 8)>>>(surface);
  look<<<1, 1>>>(surface, texture);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaDestroyTextureObject(texture));
  CHECK(cudaDestroySurfaceObject(surface));
  CHECK(cudaFreeArray(resource.res.array.array));
}
