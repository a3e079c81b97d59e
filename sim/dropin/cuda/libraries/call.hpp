/// What the math libraries share. A call checks its operands' bounds when it is queued, and Eigen then works on copies.
#pragma once

#include <Eigen/Core>

#include <complex>

#include "dropin/cuda/objects/streams.hpp"

namespace simgpu::cudart {

using backend::ComputeMemory;
template <class T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

/// As `api`, and leaves the thread's last error alone. The codes are the library's own for the three.
struct Statuses {
  int out_of_memory, invalid_value, execution_failed;
};
int library_call(const Statuses& statuses, const std::function<void()>& body, std::source_location caller);

/// A refusal for which the library has a status of its own, in place of those three.
struct LibraryFailure : Failure {
  LibraryFailure(const Failure& failure, int own) : Failure(failure), status(own) {}
  int status;
};

inline void require_or(int status, bool holds, const char* cause) {
  if (!holds) throw LibraryFailure({cudaErrorInvalidValue, cause}, status);
}

/// As `object_of`, with the library's status for a handle that has no object.
template <class T>
T& object_or(int status, const void* handle, const char* noun) try {
  return object_of(lasting<HandleTable<T>>(), handle, noun);
} catch (const Failure& failure) {
  throw LibraryFailure(failure, status);
}

template <class T>
void destroy_or(int status, const void* handle, const char* noun) try {
  destroy(lasting<HandleTable<T>>(), handle, noun);
} catch (const Failure& failure) {
  throw LibraryFailure(failure, status);
}

/// Calls `work` with the type that numbers of `type` are computed in.
template <class Work>
auto with_arithmetic(cudaDataType type, const Work& work) {
  switch (type) {
    case CUDA_R_64F:
    case CUDA_R_32I: return work(double{});
    case CUDA_C_32F: return work(std::complex<float>{});
    case CUDA_C_64F: return work(std::complex<double>{});
    default: return work(float{});
  }
}

/// Refuses a type that no library here has.
std::size_t size_of(cudaDataType type);

template <class T>
inline constexpr cudaDataType type_of = std::is_same_v<T, float>      ? CUDA_R_32F
                                        : std::is_same_v<T, double>   ? CUDA_R_64F
                                        : sizeof(T) == sizeof(float2) ? CUDA_C_32F
                                                                      : CUDA_C_64F;

/// A matrix by columns, as the program has given it. A vector is one row, whose leading dimension is its step.
struct Operand {
  const char* name;
  const void* start;
  cudaDataType type;
  std::int64_t rows, columns, leading;  ///< With a negative one, the last column comes first.

  static Operand vector(const char* name, const void* start, cudaDataType type, std::int64_t size,
                        std::int64_t step = 1) {
    return {name, start, type, 1, size, step};
  }
  [[nodiscard]] Operand advanced(std::int64_t elements) const;
};

/// An operand whose memory has been found.
class Located {
 public:
  Located() = default;
  /// `verb` is "reads" or "writes".
  Located(const Operand& operand, std::string_view verb);

  /// `T` is a type of `with_arithmetic`.
  template <class T>
  Matrix<T> read(ComputeMemory& memory) const;
  template <class T>
  void write(ComputeMemory& memory, Matrix<T> values) const;
  /// The same with no conversion, and no regard for a negative step.
  void read_bytes(ComputeMemory& memory, void* target) const;
  void write_bytes(ComputeMemory& memory, const void* source) const;

  [[nodiscard]] Located block(std::int64_t row, std::int64_t column, std::int64_t height, std::int64_t width) const;
  [[nodiscard]] std::int64_t rows() const { return operand_.rows; }
  [[nodiscard]] std::int64_t columns() const { return operand_.columns; }

 private:
  [[nodiscard]] backend::Box box() const;

  Operand operand_{};
  backend::Place place_{};
};

inline Located input(const Operand& operand) { return {operand, "reads"}; }
inline Located output(const Operand& operand) { return {operand, "writes"}; }

/// A factor such as alpha, which is taken from the host at once, or from the device when the call runs.
class Factor {
 public:
  Factor(const char* name, const void* start, cudaDataType type, bool is_on_device);
  explicit Factor(double value) : value_(value) {}

  /// Whether that is known already.
  [[nodiscard]] bool is_zero() const { return !on_device_ && value_ == 0.; }

  template <class T>
  T read(ComputeMemory& memory) const {
    if (on_device_) return on_device_->read<T>(memory)(0, 0);
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(value_.real());
    } else {
      return static_cast<T>(value_);
    }
  }

 private:
  std::complex<double> value_;
  std::optional<Located> on_device_;
};

/// Refuses the device's memory where the pointer mode is the host's.
void check_on_host(const char* name, const void* start);
void store_on_host(void* target, cudaDataType type, std::complex<double> value);

using Work = std::function<void(ComputeMemory&)>;

/// Queues the work, or captures it. `prepare` locates the operands, which a graph does again at each launch.
void compute(cudaStream_t stream, const std::function<Work()>& prepare);
/// The same for work that needs to look at the device's memory first, for which it gets the stream.
void compute_after_reading(cudaStream_t stream, const std::function<Work(cudaStream_t)>& prepare);
/// Of an array in the device's memory, once the stream has come to it.
std::vector<const void*> read_pointers(cudaStream_t stream, const void* list, std::size_t count);
void await_stream(cudaStream_t stream);

}  // namespace simgpu::cudart
