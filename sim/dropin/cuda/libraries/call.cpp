#include "dropin/cuda/libraries/call.hpp"

#include <cstring>

#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/runtime/operations.hpp"

namespace simgpu::cudart {
namespace {

template <class Visit>
void with_stored(cudaDataType type, const Visit& visit) {
  switch (type) {
    case CUDA_R_8I: return visit(std::int8_t{});
    case CUDA_R_8U: return visit(std::uint8_t{});
    case CUDA_R_32I: return visit(std::int32_t{});
    case CUDA_R_32U: return visit(std::uint32_t{});
    case CUDA_R_16F: return visit(Eigen::half{});
    case CUDA_R_16BF: return visit(Eigen::bfloat16{});
    case CUDA_R_32F: return visit(float{});
    case CUDA_R_64F: return visit(double{});
    case CUDA_C_32F: return visit(std::complex<float>{});
    case CUDA_C_64F: return visit(std::complex<double>{});
    default: throw std::runtime_error(fmt::format("simgpu's libraries have no data type {}", static_cast<int>(type)));
  }
}

template <class To, class From>
To converted(From value) {
  if constexpr (Eigen::NumTraits<From>::IsComplex && Eigen::NumTraits<To>::IsComplex) {
    return static_cast<To>(value);
  } else if constexpr (Eigen::NumTraits<From>::IsComplex) {
    return converted<To>(value.real());
  } else if constexpr (std::is_integral_v<To>) {
    return static_cast<To>(std::llrint(static_cast<double>(value)));
  } else {
    using Real = std::conditional_t<sizeof(To) == 2, float, typename Eigen::NumTraits<To>::Real>;
    return To(static_cast<Real>(value));
  }
}

}  // namespace

int library_call(const Statuses& statuses, const std::function<void()>& body, std::source_location caller) {
  const cudaError_t before = last_error();
  std::optional<int> own_status;
  const cudaError_t code = api(
      [&] {
        if (!simulation().is_simulated()) throw std::runtime_error("only the simulator has the math libraries");
        try {
          body();
        } catch (const LibraryFailure& failure) {
          own_status = failure.status;
          throw;
        }
      },
      AfterCrash::fails, caller);
  last_error() = before;
  if (own_status) return *own_status;
  switch (code) {
    case cudaSuccess: return 0;
    case cudaErrorMemoryAllocation: return statuses.out_of_memory;
    case cudaErrorInvalidValue:
    case cudaErrorInvalidResourceHandle: return statuses.invalid_value;
    default: return statuses.execution_failed;
  }
}

std::size_t size_of(cudaDataType type) {
  std::size_t size = 0;
  with_stored(type, [&](auto stored) { size = sizeof stored; });
  return size;
}

Operand Operand::advanced(std::int64_t elements) const {
  Operand moved = *this;
  moved.start = std::bit_cast<const void*>(number_of(start) + elements * size_of(type));
  return moved;
}

Located::Located(const Operand& operand, std::string_view verb) : operand_(operand) {
  if (operand.rows < 0 || operand.columns < 0)
    refuse(cudaErrorInvalidValue, "a size of `{}` is negative", operand.name);
  if (operand.rows > 1 && operand.leading < operand.rows)
    refuse(cudaErrorInvalidValue, "the leading dimension of `{}` is {}, and it has {} rows", operand.name,
           operand.leading, operand.rows);
  if (operand.rows == 0 || operand.columns == 0) return;
  const std::size_t pitch = std::abs(operand.leading) * size_of(operand.type);
  place_ =
      place_of(operand.start, {pitch, pitch * operand.columns}, box(), fmt::format("{} `{}`,", verb, operand.name));
}

backend::Box Located::box() const {
  const std::size_t column = operand_.rows * size_of(operand_.type);
  const auto columns = static_cast<std::size_t>(operand_.columns);
  return std::abs(operand_.leading) == operand_.rows ? backend::Box{column * columns} : backend::Box{column, columns};
}

Located Located::block(std::int64_t row, std::int64_t column, std::int64_t height, std::int64_t width) const {
  Located part = *this;
  part.operand_.rows = height;
  part.operand_.columns = width;
  part.place_.offset += (row + column * operand_.leading) * size_of(operand_.type);
  return part;
}

void Located::read_bytes(ComputeMemory& memory, void* target) const {
  if (rows() != 0 && columns() != 0) memory.read(static_cast<std::byte*>(target), place_, box(), operand_.name);
}

void Located::write_bytes(ComputeMemory& memory, const void* source) const {
  if (rows() != 0 && columns() != 0) memory.write(place_, static_cast<const std::byte*>(source), box());
}

template <class T>
Matrix<T> Located::read(ComputeMemory& memory) const {
  Matrix<T> values(rows(), columns());
  with_stored(operand_.type, [&]<class Stored>(Stored /*zero*/) {
    if constexpr (std::is_same_v<Stored, T>) {
      read_bytes(memory, values.data());
    } else {
      std::vector<Stored> stored(values.size());
      read_bytes(memory, stored.data());
      std::ranges::transform(stored, values.data(), converted<T, Stored>);
    }
  });
  if (operand_.leading < 0) std::reverse(values.data(), values.data() + values.size());
  return values;
}

template <class T>
void Located::write(ComputeMemory& memory, Matrix<T> values) const {
  if (operand_.leading < 0) std::reverse(values.data(), values.data() + values.size());
  with_stored(operand_.type, [&]<class Stored>(Stored /*zero*/) {
    if constexpr (std::is_same_v<Stored, T>) {
      write_bytes(memory, values.data());
    } else {
      std::vector<Stored> stored(values.size());
      std::transform(values.data(), values.data() + values.size(), stored.begin(), converted<Stored, T>);
      write_bytes(memory, stored.data());
    }
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIMGPU_INSTANTIATE(T)                             \
  template Matrix<T> Located::read(ComputeMemory&) const; \
  template void Located::write(ComputeMemory&, Matrix<T>) const;
// NOLINTEND(bugprone-macro-parentheses)
SIMGPU_INSTANTIATE(float)
SIMGPU_INSTANTIATE(double)
SIMGPU_INSTANTIATE(std::complex<float>)
SIMGPU_INSTANTIATE(std::complex<double>)
#undef SIMGPU_INSTANTIATE

Factor::Factor(const char* name, const void* start, cudaDataType type, bool is_on_device) {
  if (is_on_device) {
    on_device_ = input(Operand::vector(name, start, type, 1));
    return;
  }
  check_on_host(name, start);
  with_stored(type, [&](auto stored) {
    std::memcpy(static_cast<void*>(&stored), start, sizeof stored);
    value_ = converted<std::complex<double>>(stored);
  });
}

void check_on_host(const char* name, const void* start) {
  if (start == nullptr) refuse(cudaErrorInvalidValue, "`{}` is null", name);
  const Allocation* allocation = allocation_near(number_of(start));
  if (allocation == nullptr || allocation->is_on_host) return;
  refuse_mistake(allocation->finding(
      Finding::Kind::address_space, number_of(start), "uses",
      fmt::format("has `{}` in {}, and its pointer mode is the host's", name, allocation->description())));
}

void store_on_host(void* target, cudaDataType type, std::complex<double> value) {
  with_stored(type, [&]<class Stored>(Stored /*zero*/) { *static_cast<Stored*>(target) = converted<Stored>(value); });
}

void compute_after_reading(cudaStream_t stream, const std::function<Work(cudaStream_t)>& prepare) {
  submit(stream, {cudaGraphNodeTypeKernel, [prepare, name = std::string(current_call())](cudaStream_t own) {
                    Work work = prepare(own);
                    simulation().device().compute(queue_for(own), name, std::move(work));
                  }});
}

void compute(cudaStream_t stream, const std::function<Work()>& prepare) {
  compute_after_reading(stream, [prepare](cudaStream_t /*own*/) { return prepare(); });
}

std::vector<const void*> read_pointers(cudaStream_t stream, const void* list, std::size_t count) {
  std::vector<const void*> pointers(count);
  pass_on(cudaMemcpyAsync(static_cast<void*>(pointers.data()), list, count * sizeof(void*), cudaMemcpyDeviceToHost,
                          stream));
  return pointers;
}

void await_stream(cudaStream_t stream) {
  await([&queue = queue_to_await(stream)] { queue.wait(); });
}

}  // namespace simgpu::cudart
