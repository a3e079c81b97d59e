// Arrays, and the texture and surface objects that kernels reach them through.
#pragma once

// clang-format off
__SIMGPU_ENUM(cudaChannelFormatKind) {
  cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat, cudaChannelFormatKindNone
};
__SIMGPU_ENUM(cudaResourceType) { cudaResourceTypeArray, cudaResourceTypeLinear = 2, cudaResourceTypePitch2D };
__SIMGPU_ENUM(cudaTextureAddressMode) { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
__SIMGPU_ENUM(cudaTextureFilterMode) { cudaFilterModePoint, cudaFilterModeLinear };
__SIMGPU_ENUM(cudaTextureReadMode) { cudaReadModeElementType, cudaReadModeNormalizedFloat };
__SIMGPU_ENUM(cudaSurfaceBoundaryMode) { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
// clang-format on

#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
#define cudaArrayCubemap 4
#define cudaArrayTextureGather 8

__SIMGPU_STRUCT(cudaChannelFormatDesc) {
  int x, y, z, w;
  cudaChannelFormatKind f;
};

__SIMGPU_STRUCT(cudaResourceDesc) {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
    int reserved[32];
  } res;
  unsigned flags;
};

__SIMGPU_STRUCT(cudaTextureDesc) {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
};

struct cudaResourceViewDesc;

// A texture or surface object is the address of one of these, in the device's memory. Compiled kernels hold its layout.
__SIMGPU_STRUCT(__simgpu_image) {
  char* data;
  size_t row_pitch, slice_pitch;
  int size[3], channels, channel_bytes;
  cudaChannelFormatKind kind;
  cudaTextureDesc how;
};

__SIMGPU_BEGIN_C
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);
cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height __SIMGPU_OR(0), unsigned flags __SIMGPU_OR(0));
cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags __SIMGPU_OR(0));
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array);

cudaError_t cudaMemcpy2DToArray(cudaArray_t target, size_t x, size_t y, const void* source, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t target, size_t x, size_t y, const void* source, size_t pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream __SIMGPU_OR(nullptr));
cudaError_t cudaMemcpy2DFromArray(void* target, size_t pitch, cudaArray_const_t source, size_t x, size_t y,
                                  size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DFromArrayAsync(void* target, size_t pitch, cudaArray_const_t source, size_t x, size_t y,
                                       size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream __SIMGPU_OR(nullptr));
cudaError_t cudaMemcpyToArray(cudaArray_t target, size_t x, size_t y, const void* source, size_t size,
                              cudaMemcpyKind kind);
cudaError_t cudaMemcpyFromArray(void* target, cudaArray_const_t source, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind);

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, const struct cudaResourceViewDesc* view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
__SIMGPU_END_C

#ifdef __cplusplus
namespace __simgpu {
template <class T, class = void>
__SIMGPU_STRUCT(Channels) {
  using Type = T;
};
template <class T>
struct Channels<T, decltype(void(T::x))> {
  using Type = decltype(T::x);
};
}  // namespace __simgpu

template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Channel = typename __simgpu::Channels<T>::Type;
  const int bits = 8 * sizeof(Channel), count = sizeof(T) / sizeof(Channel);
  const cudaChannelFormatKind whole = Channel(-1) < 1 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
          Channel(0.5) > 0 ? cudaChannelFormatKindFloat : whole};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }
#endif
