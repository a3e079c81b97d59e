// Textures and surfaces. Each line has a hash of the bits that one array gives in each way of addressing.
#include <cuda_fp16.h>

#include <vector>

#include "check.h"

constexpr int reads = 1024;

__global__ void sample(cudaTextureObject_t texture, int rank, unsigned flags, float3 scale, float* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto place = [=](unsigned factor, float size) { return __fmul_rn(int(i * factor >> 8) - (1 << 22), size / (1 << 23)); };
  const float x = place(2654435761U, scale.x), y = place(2246822519U, scale.y), z = place(3266489917U, scale.z);
  if (flags == cudaArrayLayered) {
    out[i] = tex2DLayered<float>(texture, x, y, i % 7);
  } else if (flags == cudaArrayCubemap) {
    const float major = i % 2 != 0 ? 16 : -16, a = int(i * 37 % 61 - 30) / 2.0F, b = int(i * 11 % 59 - 29) / 2.0F;
    out[i] = i % 3 == 0 ? texCubemap<float>(texture, major, a, b)
                        : i % 3 == 1 ? texCubemap<float>(texture, a, major, b) : texCubemap<float>(texture, a, b, major);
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
void show(const char* name, cudaExtent extent, unsigned flags, cudaTextureDesc how) {
  constexpr bool is_real = !std::is_integral_v<T>;
  const size_t width = extent.width, height = extent.height + !extent.height, depth = extent.depth + !extent.depth;
  cudaChannelFormatDesc format = cudaCreateChannelDescHalf();
  if constexpr (!std::is_same_v<T, __half>) format = cudaCreateChannelDesc<T>();
  std::vector<T> texels(width * height * depth);
  for (unsigned i = 0; i < texels.size(); ++i) {
    const int bits = (i * i + 1) * 2654435761U;
    texels[i] = is_real ? T(ldexpf(bits, -22 - int(i * 7 % 23))) : T(bits >> 11);
  }
  cudaResourceDesc resource{};
  CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * sizeof(T), width, height);
  copy.dstArray = resource.res.array.array;
  copy.extent = make_cudaExtent(width, height, depth);
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  float* out;
  CHECK(cudaMallocManaged(&out, reads * sizeof(float)));
  how.readMode = is_real ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  printf("%s, %zux%zux%zu:", name, width, height, depth);
  for (const int mode : {cudaAddressModeClamp, cudaAddressModeBorder, cudaAddressModeWrap, cudaAddressModeMirror}) {
    how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = cudaTextureAddressMode(mode);
    how.normalizedCoords = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror || flags == cudaArrayCubemap;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    const float3 scale = how.normalizedCoords ? make_float3(1, 1, 1) : make_float3(width, height, depth);
    sample<<<reads / 128, 128>>>(texture, 1 + !!extent.height + !!extent.depth, flags, scale, out);
    CHECK(cudaDeviceSynchronize());
    unsigned hash = 0;
    for (int i = 0; i < reads; ++i) hash = (hash ^ hash >> 16) * 16777619 + reinterpret_cast<unsigned*>(out)[i];
    printf(" %u", hash);
    CHECK(cudaDestroyTextureObject(texture));
  }
  puts("");
  CHECK(cudaFree(out));
  CHECK(cudaFreeArray(copy.dstArray));
}

int main() {
  cudaTextureDesc point{}, linear{};
  linear.filterMode = cudaFilterModeLinear;
  cudaTextureDesc bordered = linear;
  bordered.borderColor[0] = 0.3F;
  for (const cudaExtent extent : {cudaExtent{11, 0, 0}, cudaExtent{11, 6, 0}, cudaExtent{11, 6, 5}}) {
    show<float>("nearest floats", extent, 0, point);
    show<float>("floats", extent, 0, linear);
    show<__half>("halves", extent, 0, linear);
    show<unsigned char>("bytes", extent, 0, linear);
    show<signed char>("signed bytes", extent, 0, linear);
    show<unsigned short>("unsigned shorts", extent, 0, linear);
    show<short>("shorts", extent, 0, linear);
  }
  for (const size_t size : {8191, 8193, 16385, 32769, 65535, 65537}) show<float>("floats", {size, 0, 0}, 0, linear);
  for (const cudaExtent extent : {cudaExtent{9001, 7, 0}, cudaExtent{7, 9001, 0}, cudaExtent{3, 5, 9001}, cudaExtent{3, 5, 3001}})
    show<float>("floats", extent, 0, linear);
  show<float>("layers", {11, 6, 5}, cudaArrayLayered, linear);
  show<float>("a cube", {7, 7, 6}, cudaArrayCubemap, linear);
  show<signed char>("nearest bytes", {11, 6, 0}, 0, point);
  show<float>("floats with a border", {11, 6, 0}, 0, bordered);
  show<__half>("halves with a border", {11, 6, 0}, 0, bordered);
  show<unsigned char>("bytes with a border", {11, 6, 0}, 0, bordered);
  show<short>("shorts with a border", {11, 6, 0}, 0, bordered);

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
  cudaResourceDesc resource{};
  cudaSurfaceObject_t surface;
  cudaTextureObject_t texture;
  CHECK(cudaMallocArray(&resource.res.array.array, &format, 11, 6, cudaArraySurfaceLoadStore | cudaArrayTextureGather));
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
