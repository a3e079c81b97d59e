// cuFFT. Eigen transforms along one axis after another, in doubles.
#include "cufftXt.h"

#include <unsupported/Eigen/FFT>

#include <numeric>

#include "dropin/cuda/libraries/call.hpp"

namespace simgpu::cudart::fft {
namespace {

using Wide = std::complex<double>;
using Sizes = std::vector<std::int64_t>;

/// How one side of a batch lies in memory, in elements.
struct Layout {
  Sizes sizes{};  ///< Empty if it has no gaps.
  std::int64_t step = 1, distance = 0;
};

struct Shape {
  Sizes sizes;
  cufftType type;
  std::int64_t batch = 1;
  Layout in{}, out{};
};

struct Plan {
  std::optional<Shape> shape;
  cudaStream_t stream = nullptr;
};

const void* handle_of(cufftHandle plan) { return std::bit_cast<const void*>(static_cast<std::uintptr_t>(plan)); }
Plan& plan_of(cufftHandle plan) { return object_or<Plan>(CUFFT_INVALID_PLAN, handle_of(plan), "a plan"); }
cufftHandle add_plan(Plan plan) { return static_cast<cufftHandle>(lasting<HandleTable<Plan>>().add(std::move(plan))); }

cufftResult call(const std::function<void()>& body, std::source_location caller = std::source_location::current()) {
  return static_cast<cufftResult>(
      library_call({CUFFT_ALLOC_FAILED, CUFFT_INVALID_VALUE, CUFFT_EXEC_FAILED}, body, caller));
}

Shape checked(Shape shape) {
  require_or(CUFFT_INVALID_SIZE, std::ranges::min(shape.sizes) > 0 && shape.batch > 0, "a size is not positive");
  return shape;
}

template <class Integer>
using Side = std::tuple<const std::type_identity_t<Integer>*, std::int64_t, std::int64_t>;

template <class Integer>
Shape many(int rank, const Integer* sizes, Side<Integer> from, Side<Integer> to, cufftType type, std::int64_t batch) {
  require_or(CUFFT_INVALID_SIZE, rank >= 1 && rank <= 3, "a transform has 1, 2 or 3 sizes");
  require(sizes != nullptr, "the list of sizes is null");
  const auto layout = [&](const Integer* own, std::int64_t step, std::int64_t distance) {
    return get<0>(from) != nullptr && get<0>(to) != nullptr ? Layout{{own, own + rank}, step, distance} : Layout{};
  };
  return {{sizes, sizes + rank}, type, batch, std::apply(layout, from), std::apply(layout, to)};
}

std::int64_t product(std::span<const std::int64_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::int64_t{1}, std::multiplies());
}

/// Each line along the last axis, for the whole batch. With no layout of its own, a line has `room` elements.
std::vector<Located> lines_of(const Shape& shape, Layout layout, Operand line, std::int64_t room,
                              std::string_view verb) {
  if (layout.sizes.empty()) {
    layout.sizes = shape.sizes;
    layout.sizes.back() = room;
    layout.distance = product(layout.sizes);
  }
  line.leading = layout.step;
  const std::span outer(shape.sizes.begin(), shape.sizes.end() - 1);
  std::vector<Located> lines;
  for (std::int64_t index = 0; index < shape.batch * product(outer); ++index) {
    std::int64_t rest = index;
    std::int64_t offset = 0;
    for (std::size_t axis = outer.size(); axis-- > 0; rest /= outer[axis])
      offset += rest % outer[axis] * product(std::span(layout.sizes).subspan(axis + 1)) * layout.step;
    lines.emplace_back(line.advanced(offset + rest * layout.distance), verb);
  }
  return lines;
}

class Transform {
 public:
  explicit Transform(bool is_inverse) : is_inverse_(is_inverse) { fft_.SetFlag(Eigen::FFT<double>::Unscaled); }

  /// Of `size` values that lie `step` apart.
  void in_place(Wide* first, std::int64_t size, std::int64_t step = 1) {
    if (size == 1) return;
    in_.resize(size);
    out_.resize(size);
    for (std::int64_t i = 0; i < size; ++i) in_[i] = first[i * step];
    is_inverse_ ? fft_.inv(out_.data(), in_.data(), size) : fft_.fwd(out_.data(), in_.data(), size);
    for (std::int64_t i = 0; i < size; ++i) first[i * step] = out_[i];
  }

 private:
  bool is_inverse_;
  Eigen::FFT<double> fft_;
  std::vector<Wide> in_, out_;
};

/// `values` has a column for each line. A real signal's spectrum has only its first `kept` rows.
void transform(Matrix<Wide>& values, const Sizes& sizes, Eigen::Index kept, bool is_inverse) {
  Transform own(is_inverse);
  const Eigen::Index length = values.rows();
  for (Eigen::Index line = 0; !is_inverse && line < values.cols(); ++line) own.in_place(&values(0, line), length);
  std::int64_t lines_apart = 1;
  for (std::size_t axis = sizes.size() - 1; axis-- > 0; lines_apart *= sizes[axis]) {
    for (Eigen::Index line = 0; line < values.cols(); ++line) {
      for (Eigen::Index row = 0; line / lines_apart % sizes[axis] == 0 && row < kept; ++row)
        own.in_place(&values(row, line), sizes[axis], lines_apart * length);
    }
  }
  for (Eigen::Index line = 0; is_inverse && line < values.cols(); ++line) {
    for (Eigen::Index row = kept; row < length; ++row) values(row, line) = std::conj(values(length - row, line));
    own.in_place(&values(0, line), length);
  }
}

template <class In, class Out>
void execute(cufftHandle handle, cufftType type, const In* in, const Out* out, bool is_inverse) {
  const Plan& plan = plan_of(handle);
  if (!plan.shape) throw LibraryFailure({cudaErrorInvalidValue, "the plan has not been made"}, CUFFT_INVALID_PLAN);
  require(plan.shape->type == type, "the plan is for another type");
  compute(plan.stream, [=, shape = *plan.shape]() -> Work {
    const std::int64_t length = shape.sizes.back();
    const std::int64_t kept = std::is_same_v<In, Out> ? length : length / 2 + 1;
    // In place, a line of reals is padded to the room of its spectrum.
    const std::int64_t real_room = static_cast<const void*>(in) == out ? 2 * kept : length;
    const auto side = [&]<class T>(const char* name, const T* start, const Layout& layout, std::string_view verb) {
      constexpr bool is_real = std::is_floating_point_v<T>;
      return lines_of(shape, layout, Operand::vector(name, start, type_of<T>, is_real ? length : kept),
                      is_real ? real_room : kept, verb);
    };
    return [=, from = side("idata", in, shape.in, "reads"),
            to = side("odata", out, shape.out, "writes")](ComputeMemory& memory) {
      Matrix<Wide> values(length, from.size());
      for (Eigen::Index line = 0; line < values.cols(); ++line)
        values.col(line).head(from[line].columns()) = from[line].template read<Wide>(memory).transpose();
      transform(values, shape.sizes, kept, is_inverse);
      for (Eigen::Index line = 0; line < values.cols(); ++line)
        to[line].template write<Wide>(memory, values.col(line).head(to[line].columns()).transpose());
    };
  });
}

bool is_inverse(int direction) {
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE, "the direction is unknown");
  return direction == CUFFT_INVERSE;
}

cufftType type_between(cudaDataType in, cudaDataType out) {
  constexpr std::array<std::tuple<cudaDataType, cudaDataType, cufftType>, 6> types{
      {{CUDA_C_32F, CUDA_C_32F, CUFFT_C2C},
       {CUDA_R_32F, CUDA_C_32F, CUFFT_R2C},
       {CUDA_C_32F, CUDA_R_32F, CUFFT_C2R},
       {CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z},
       {CUDA_R_64F, CUDA_C_64F, CUFFT_D2Z},
       {CUDA_C_64F, CUDA_R_64F, CUFFT_Z2D}}};
  for (const auto& [from, to, type] : types) {
    if (from == in && to == out) return type;
  }
  throw std::runtime_error("simgpu transforms only floats to floats, and doubles to doubles");
}

void execute_any(cufftHandle plan, void* in, void* out, int direction) {
  const auto& shape = plan_of(plan).shape;
  const cufftType type = shape ? shape->type : CUFFT_C2C;
  const auto as = [&]<class In, class Out>(In /*in*/, Out /*out*/, bool inverts) {
    execute(plan, type, static_cast<In*>(in), static_cast<Out*>(out), inverts);
  };
  switch (type) {
    case CUFFT_C2C: return as(cufftComplex{}, cufftComplex{}, is_inverse(direction));
    case CUFFT_R2C: return as(cufftReal{}, cufftComplex{}, false);
    case CUFFT_C2R: return as(cufftComplex{}, cufftReal{}, true);
    case CUFFT_Z2Z: return as(cufftDoubleComplex{}, cufftDoubleComplex{}, is_inverse(direction));
    case CUFFT_D2Z: return as(cufftDoubleReal{}, cufftDoubleComplex{}, false);
    case CUFFT_Z2D: return as(cufftDoubleComplex{}, cufftDoubleReal{}, true);
  }
  refuse(cudaErrorInvalidValue, "the plan's type is unknown");
}

/// The host's own memory serves as the work area.
void make(cufftHandle plan, Shape shape, std::size_t* work_size) {
  plan_of(plan).shape = checked(std::move(shape));
  if (work_size != nullptr) *work_size = 0;
}

}  // namespace
}  // namespace simgpu::cudart::fft

using namespace simgpu::cudart;

cufftResult cufftCreate(cufftHandle* plan) {
  return fft::call([&] { out(plan) = fft::add_plan({}); });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return fft::call([&] { destroy_or<fft::Plan>(CUFFT_INVALID_PLAN, fft::handle_of(plan), "a plan"); });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return fft::call([&] { fft::plan_of(plan).stream = stream; });
}

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch) {
  return fft::call([&] { out(plan) = fft::add_plan({fft::checked({{nx}, type, batch})}); });
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* work_size) {
  return fft::call([&] { fft::make(plan, {{nx}, type, batch}, work_size); });
}

cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type) {
  return fft::call([&] { out(plan) = fft::add_plan({fft::checked({{nx, ny}, type})}); });
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* work_size) {
  return fft::call([&] { fft::make(plan, {{nx, ny}, type}, work_size); });
}

cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type) {
  return fft::call([&] { out(plan) = fft::add_plan({fft::checked({{nx, ny, nz}, type})}); });
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* work_size) {
  return fft::call([&] { fft::make(plan, {{nx, ny, nz}, type}, work_size); });
}

cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* n, int* in_sizes, int in_step, int in_distance,
                          int* out_sizes, int out_step, int out_distance, cufftType type, int batch) {
  return fft::call([&] {
    out(plan) = fft::add_plan({fft::checked(
        fft::many(rank, n, {in_sizes, in_step, in_distance}, {out_sizes, out_step, out_distance}, type, batch))});
  });
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* n, int* in_sizes, int in_step, int in_distance,
                              int* out_sizes, int out_step, int out_distance, cufftType type, int batch,
                              size_t* work_size) {
  return fft::call([&] {
    fft::make(plan,
              fft::many(rank, n, {in_sizes, in_step, in_distance}, {out_sizes, out_step, out_distance}, type, batch),
              work_size);
  });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) {
  return fft::call([&] { fft::execute(plan, CUFFT_C2C, in, out, fft::is_inverse(direction)); });
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out) {
  return fft::call([&] { fft::execute(plan, CUFFT_R2C, in, out, false); });
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out) {
  return fft::call([&] { fft::execute(plan, CUFFT_C2R, in, out, true); });
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out, int direction) {
  return fft::call([&] { fft::execute(plan, CUFFT_Z2Z, in, out, fft::is_inverse(direction)); });
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
  return fft::call([&] { fft::execute(plan, CUFFT_D2Z, in, out, false); });
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
  return fft::call([&] { fft::execute(plan, CUFFT_Z2D, in, out, true); });
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* in_sizes, long long in_step,
                                long long in_distance, cudaDataType in_type, long long* out_sizes, long long out_step,
                                long long out_distance, cudaDataType out_type, long long batch, size_t* work_size,
                                cudaDataType /*arithmetic*/) {
  return fft::call([&] {
    fft::make(plan,
              fft::many(rank, n, {in_sizes, in_step, in_distance}, {out_sizes, out_step, out_distance},
                        fft::type_between(in_type, out_type), batch),
              work_size);
  });
}

cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction) {
  return fft::call([&] { fft::execute_any(plan, in, out, direction); });
}
