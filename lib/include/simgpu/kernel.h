/// Viewers: how a kernel indexes a buffer or view whose `viewer()` or `cviewer()` it was given. Kernels of both
/// languages find this header with no include path. On the simulator, an index outside the view is `out-of-bounds`.
#ifndef SIMGPU_KERNEL_H
#define SIMGPU_KERNEL_H

#ifdef __OPENCL_VERSION__
#define SIMGPU_FUNCTION_ __attribute__((always_inline, unused)) static inline
#elif defined(__CUDACC__)
#define SIMGPU_FUNCTION_ __host__ __device__ __forceinline__
#else
#define SIMGPU_FUNCTION_ inline
#endif

/// Private. The pitches are in cells. Modules hold code that relies on this layout.
typedef struct {
  unsigned long width, height, depth, row_pitch, slice_pitch;
} simgpu_shape_;

#if defined(__SIMGPU_CHECKS__) && defined(__OPENCL_VERSION__)
#define SIMGPU_SERVICE_
#elif defined(__SIMGPU_CHECKS__)
#define SIMGPU_SERVICE_ extern "C" __device__
#endif
#ifdef SIMGPU_SERVICE_
SIMGPU_SERVICE_ long __simgpu_runtime_outside_view(unsigned long start, unsigned long cell_bytes, int rank, long slice,
                                                   long row, long column, unsigned long depth, unsigned long height,
                                                   unsigned long width);
#endif

/// Private: how many cells from the view's first one this one is.
SIMGPU_FUNCTION_ long simgpu_index_(unsigned long start, unsigned long cell_bytes, int rank, simgpu_shape_ shape,
                                    long slice, long row, long column) {
#ifdef SIMGPU_SERVICE_
  if (((unsigned long)slice >= shape.depth) | ((unsigned long)row >= shape.height) |
      ((unsigned long)column >= shape.width)) {
    return __simgpu_runtime_outside_view(start, cell_bytes, rank, slice, row, column, shape.depth, shape.height,
                                         shape.width);
  }
#else
  (void)start, (void)cell_bytes, (void)rank;
#endif
  return slice * (long)shape.slice_pitch + row * (long)shape.row_pitch + column;
}

#ifdef __OPENCL_VERSION__

// The host knows a viewer, and its rank, by the name of its second parameter's type.
typedef struct {
  simgpu_shape_ is;
} simgpu_shape_1d;
typedef struct {
  simgpu_shape_ is;
} simgpu_shape_2d;
typedef struct {
  simgpu_shape_ is;
} simgpu_shape_3d;

/// Each declares the parameter for one viewer. `T` is const for a `cviewer()`. `name` points to the first cell.
#define SIMGPU_DENSE1D(T, name) global T *name, simgpu_shape_1d name##_shape_
#define SIMGPU_DENSE2D(T, name) global T *name, simgpu_shape_2d name##_shape_
#define SIMGPU_DENSE3D(T, name) global T *name, simgpu_shape_3d name##_shape_
/// Passes a viewer on to a function that declares one.
#define SIMGPU_PASS(name) name, name##_shape_

/// The view's extent, in cells.
#define SIMGPU_WIDTH(name) (name##_shape_.is.width)
#define SIMGPU_HEIGHT(name) (name##_shape_.is.height)
#define SIMGPU_DEPTH(name) (name##_shape_.is.depth)
#define SIMGPU_SIZE(name) (SIMGPU_WIDTH(name) * SIMGPU_HEIGHT(name) * SIMGPU_DEPTH(name))

/// A cell, to read or to write. The viewer must be of that rank.
#define SIMGPU_AT1D(name, index) SIMGPU_CELL_(name, 1, 0, 0, index)
#define SIMGPU_AT(name, row, column) SIMGPU_CELL_(name, 2, 0, row, column)
#define SIMGPU_AT3D(name, slice, row, column) SIMGPU_CELL_(name, 3, slice, row, column)

SIMGPU_FUNCTION_ simgpu_shape_ simgpu_viewer_must_be_1d(simgpu_shape_1d shape) { return shape.is; }
SIMGPU_FUNCTION_ simgpu_shape_ simgpu_viewer_must_be_2d(simgpu_shape_2d shape) { return shape.is; }
SIMGPU_FUNCTION_ simgpu_shape_ simgpu_viewer_must_be_3d(simgpu_shape_3d shape) { return shape.is; }
#define SIMGPU_CELL_(name, rank, slice, row, column)                                                                  \
  ((name)[simgpu_index_((unsigned long)(name), sizeof(*(name)), rank, simgpu_viewer_must_be_##rank##d(name##_shape_), \
                        slice, row, column)])

#else

namespace simgpu {

/// The cells of a view of `Rank` dimensions, as a kernel's parameter. It is as cheap to copy as a few numbers.
template <class T, unsigned long Rank>
class Dense {
 public:
  typedef T value_type;  // NOLINT(modernize-use-using)

  /// An empty one.
  Dense() = default;
  /// The cells from `first` on. The pitches are in cells.
  SIMGPU_FUNCTION_ Dense(T* first, unsigned long depth, unsigned long height, unsigned long width,
                         unsigned long slice_pitch, unsigned long row_pitch)
      : data_(first), shape_{width, height, depth, row_pitch, slice_pitch} {}
  /// A mutable one converts to a const one.
  template <class Mutable, class = decltype(static_cast<T (*)[1]>(static_cast<Mutable (*)[1]>(nullptr)))>
  SIMGPU_FUNCTION_ Dense(const Dense<Mutable, Rank>& other) : data_(other.data_), shape_(other.shape_) {}

  /// One cannot be cut from a temporary `Mapping`, whose cells go with it.
  template <class Temporary, class = typename Temporary::owns_cells>
  Dense(Temporary&&) = delete;  // NOLINT(bugprone-forwarding-reference-overload)
  template <class Temporary, class = typename Temporary::owns_cells>
  Dense& operator=(Temporary&&) = delete;

  /// The first cell.
  SIMGPU_FUNCTION_ T* data() const { return data_; }
  /// The extent along each axis, which is 1 where the rank has none, and the number of cells.
  SIMGPU_FUNCTION_ unsigned long width() const { return shape_.width; }
  SIMGPU_FUNCTION_ unsigned long height() const { return shape_.height; }
  SIMGPU_FUNCTION_ unsigned long depth() const { return shape_.depth; }
  SIMGPU_FUNCTION_ unsigned long size() const { return shape_.width * shape_.height * shape_.depth; }
  /// From one row to the next.
  SIMGPU_FUNCTION_ unsigned long pitch_bytes() const { return shape_.row_pitch * sizeof(T); }

  /// A cell, by one index for each axis.
  SIMGPU_FUNCTION_ T& operator[](long index) const { return cell<1>(0, 0, index); }
  SIMGPU_FUNCTION_ T& operator()(long index) const { return cell<1>(0, 0, index); }
  SIMGPU_FUNCTION_ T& operator()(long row, long column) const { return cell<2>(0, row, column); }
  SIMGPU_FUNCTION_ T& operator()(long slice, long row, long column) const { return cell<3>(slice, row, column); }

 private:
  template <class, unsigned long>
  friend class Dense;

  template <unsigned long Indices>
  SIMGPU_FUNCTION_ T& cell(long slice, long row, long column) const {
    static_assert(Indices == Rank, "a viewer takes one index for each of its axes");
    return data_[simgpu_index_(reinterpret_cast<unsigned long>(data_), sizeof(T), Rank, shape_, slice, row, column)];
  }

  T* data_ = nullptr;
  simgpu_shape_ shape_ = {0, 0, 0, 0, 0};
};

/// The parameters for a `viewer()`.
template <class T>
using Dense1D = Dense<T, 1>;
template <class T>
using Dense2D = Dense<T, 2>;
template <class T>
using Dense3D = Dense<T, 3>;

/// The parameters for a `cviewer()`, which take a `viewer()` too.
template <class T>
using CDense1D = Dense<const T, 1>;
template <class T>
using CDense2D = Dense<const T, 2>;
template <class T>
using CDense3D = Dense<const T, 3>;

}  // namespace simgpu

#endif
#endif
