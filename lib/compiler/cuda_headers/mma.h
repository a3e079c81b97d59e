// A warp's products of matrices.
//
// A fragment is cut into tiles of 8 by 8, which are counted downwards first. The four lanes from 4 * n on share row n
// of each tile, with two neighbouring elements each. B is kept transposed.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <simgpu/matrix_element.h>

typedef double __simgpu_sums __attribute__((ext_vector_type(4)));
extern "C" __device__ __simgpu_sums __simgpu_multiply_fragments(unsigned lane, unsigned long upper, unsigned long lower,
                                                                unsigned long b, __simgpu_sums sums, unsigned a_type,
                                                                unsigned b_type);

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

__SIMGPU_DEVICE float __float_to_tf32(float x) {
  return isfinite(x) ? __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1fffU) : x;
}

namespace __detail {

template <class T>
struct Element {
  using Stored = T;
  static constexpr __MatrixElement kind = __is_same(T, double)          ? __matrix_f64
                                          : __is_same(T, __half)        ? __matrix_f16
                                          : __is_same(T, __nv_bfloat16) ? __matrix_bf16
                                          : __is_same(T, unsigned char) ? __matrix_u8
                                                                        : __matrix_s8;
};
template <>
struct Element<precision::tf32> {
  using Stored = float;
  static constexpr __MatrixElement kind = __matrix_tf32;
};

template <class T, int Rows, int Columns>
struct Fragment {
  using element_type = T;
  using storage_element_type = typename Element<T>::Stored;
  enum { num_elements = Rows * Columns / 32, num_storage_elements = num_elements };

  // With doubles a row has only four elements, so a lane has one.
  static constexpr int __run = Columns < 8 ? 1 : 2;
  static __SIMGPU_DEVICE constexpr int __row_tile(int element) { return element / __run % (Rows / 8); }
  static __SIMGPU_DEVICE constexpr int __column_tile(int element) { return element / __run / (Rows / 8); }

  storage_element_type x[num_elements];
};

__SIMGPU_DEVICE unsigned lane() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32; }

template <class Fragment, class T, class Move>
__SIMGPU_DEVICE void for_each_element(const Fragment&, T* start, unsigned pitch, bool by_rows, const Move& move) {
  if (pitch * sizeof(T) % 16 != 0)
    __assertfail("the leading dimension is a multiple of 16 bytes", __FILE__, __LINE__, "wmma", 1);
  __syncwarp();
  for (int element = 0; element < Fragment::num_elements; ++element) {
    const size_t row = 8 * Fragment::__row_tile(element) + lane() / 4;
    const size_t column =
        8 * Fragment::__column_tile(element) + lane() % 4 * Fragment::__run + element % Fragment::__run;
    move(element, start[by_rows ? row * pitch + column : column * pitch + row]);
  }
  __syncwarp();
}

template <class Fragment, class T>
__SIMGPU_DEVICE void load(Fragment& fragment, const T* start, unsigned pitch, bool by_rows) {
  for_each_element(fragment, start, pitch, by_rows, [&](int element, const T& cell) { fragment.x[element] = cell; });
}

// The lane's part of eight rows.
template <class T, int Rows, int Columns>
__SIMGPU_DEVICE unsigned long part_of(const Fragment<T, Rows, Columns>& fragment, int tile) {
  constexpr int run = Fragment<T, Rows, Columns>::__run, bytes = run * sizeof fragment.x[0];
  unsigned long first = 0, second = 0;
  __builtin_memcpy(&first, &fragment.x[tile * run], bytes);
  if (Columns > 8) __builtin_memcpy(&second, &fragment.x[(Rows / 8 + tile) * run], bytes);
  return first | second << 8 * bytes % 64;
}

template <class T>
__SIMGPU_DEVICE void round_into(T& result, double sum, bool saturates) {
  const double most = sizeof(T) == 2 ? 65504 : sizeof(T) == 4 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023;
  result = T(!saturates ? sum : sum != sum ? 0 : fmin(fmax(sum, -most), most));
}

__SIMGPU_DEVICE void round_into(int& result, double sum, bool saturates) {
  result = int((long long)(saturates ? fmin(fmax(sum, -0x1p31), 0x1p31 - 1) : sum));
}

}  // namespace __detail

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment;
template <int M, int N, int K, class T, class Layout>
struct fragment<matrix_a, M, N, K, T, Layout> : __detail::Fragment<T, M, K> {};
template <int M, int N, int K, class T, class Layout>
struct fragment<matrix_b, M, N, K, T, Layout> : __detail::Fragment<T, N, K> {};
template <int M, int N, int K, class T>
struct fragment<accumulator, M, N, K, T> : __detail::Fragment<T, M, N> {};

template <class T, int Rows, int Columns>
__SIMGPU_DEVICE void fill_fragment(__detail::Fragment<T, Rows, Columns>& fragment,
                                   const typename __detail::Element<T>::Stored& value) {
  for (auto& element : fragment.x) element = value;
}

template <class Use, int M, int N, int K, class T, class Layout>
__SIMGPU_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& factor,
                                      const typename __detail::Element<T>::Stored* start, unsigned pitch) {
  static_assert(!__is_same(Use, accumulator), "an accumulator is loaded with a layout");
  __detail::load(factor, start, pitch, __is_same(Use, matrix_a) == __is_same(Layout, row_major));
}

template <int M, int N, int K, class T>
__SIMGPU_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T>& sums, const T* start, unsigned pitch,
                                      layout_t layout) {
  __detail::load(sums, start, pitch, layout == mem_row_major);
}

template <int M, int N, int K, class T>
__SIMGPU_DEVICE void store_matrix_sync(T* start, const fragment<accumulator, M, N, K, T>& sums, unsigned pitch,
                                       layout_t layout) {
  __detail::for_each_element(sums, start, pitch, layout == mem_row_major,
                             [&](int element, T& cell) { cell = sums.x[element]; });
}

// The sums are made in doubles, and rounded once.
template <int M, int N, int K, class D, class T, class C, class LayoutA, class LayoutB>
__SIMGPU_DEVICE void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                              const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                              const fragment<accumulator, M, N, K, C>& c, bool saturates = false) {
  constexpr bool is_tall = M > 8;
  constexpr __MatrixElement kind = __detail::Element<T>::kind;
  for (int column = 0; column < N / 8; ++column) {
    for (int row = 0; row < M / 8; row += 2) {
      const int at = 2 * (column * (M / 8) + row);
      const __simgpu_sums sums = __simgpu_multiply_fragments(
          __detail::lane(), __detail::part_of(a, row), is_tall ? __detail::part_of(a, row + 1) : 0,
          __detail::part_of(b, column),
          __simgpu_sums{double(c.x[at]), double(c.x[at + 1]), is_tall ? double(c.x[at + 2]) : 0,
                        is_tall ? double(c.x[at + 3]) : 0},
          kind, kind);
      for (int i = 0; i < (is_tall ? 4 : 2); ++i) __detail::round_into(d.x[at + i], sums[i], saturates);
    }
  }
}

}  // namespace wmma
}  // namespace nvcuda
