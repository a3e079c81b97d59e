// CUDA 13's vectors of four 8-byte elements have the alignment that their names say.
// run: --kernel sums --grid 1 --block 8 f64:32=iota f64:8 i32:20
// expect: clean
// check: np.array_equal(out1, 2 * in0.reshape(8, 4).sum(1) + 10)
// check: np.array_equal(out2, [32, 16, 32, 32] * 5)
template <class Narrow, class Wide>
__device__ int* describe(int* layout) {
  layout[0] = sizeof(Narrow), layout[1] = alignof(Narrow), layout[2] = sizeof(Wide), layout[3] = alignof(Wide);
  return layout + 4;
}

extern "C" __global__ void sums(const double* in, double* out, int* layout) {
  const double4_32a a = reinterpret_cast<const double4_32a*>(in)[threadIdx.x];
  const double4_16a b = make_double4_16a(a.x, a.y, a.z, a.w);
  const longlong4_32a c = make_longlong4_32a(1, 2, 3, 4);
  out[threadIdx.x] = a.x + a.y + a.z + a.w + b.x + b.y + b.z + b.w + c.x + c.y + c.z + c.w;
  if (threadIdx.x != 0) return;
  layout = describe<long4_16a, long4_32a>(layout);
  layout = describe<ulong4_16a, ulong4_32a>(layout);
  layout = describe<longlong4_16a, longlong4_32a>(layout);
  layout = describe<ulonglong4_16a, ulonglong4_32a>(layout);
  describe<double4_16a, double4_32a>(layout);
}
