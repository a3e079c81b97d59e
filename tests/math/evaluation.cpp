#include "math/evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

namespace simgpu::test {
namespace {

template <class T>
std::vector<T> special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{Limits::quiet_NaN()};
  for (const double value : std::initializer_list<double>{0,
                                                          Limits::denorm_min(),
                                                          3 * Limits::denorm_min(),
                                                          Limits::min() / 2,
                                                          Limits::min(),
                                                          Limits::epsilon(),
                                                          0.25,
                                                          0.5,
                                                          1 - Limits::epsilon() / 2,
                                                          1,
                                                          1 + Limits::epsilon(),
                                                          1.5,
                                                          2,
                                                          2.5,
                                                          3,
                                                          36.5,
                                                          170,
                                                          1 / Limits::epsilon() + 1,
                                                          3e9,
                                                          Limits::max() / 2,
                                                          Limits::max(),
                                                          Limits::infinity()}) {
    values.insert(values.end(), {static_cast<T>(value), static_cast<T>(-value)});
  }
  return values;
}

template <class T>
T random_value(std::mt19937_64& random) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const auto unit = [&] { return std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())), -63); };
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto slight = [&] {
    const int shift = below(std::numeric_limits<T>::digits);
    return std::ldexp(unit(), -shift);
  };
  constexpr std::array ranges{1.0, 4.0, 40.0, 200.0, 1100.0};
  const int kind = below(12);
  if (kind < 5) return static_cast<T>(unit() * ranges.at(kind));
  if (kind == 5) return static_cast<T>(slight());
  if (kind == 6) return static_cast<T>(1 + slight());
  if (kind == 7) return static_cast<T>(slight()) * 4 * std::numeric_limits<T>::min();
  const double step = below(200) - 100;
  if (kind == 8) return static_cast<T>(step / 2 + slight());
  if (kind == 9) return static_cast<T>(step * std::numbers::pi / 2 + slight());
  const T any = std::bit_cast<T>(static_cast<Bits>(random()));
  return std::isnan(any) ? static_cast<T>(step) : any;
}

std::string source_of(Form form, std::string_view type, const std::vector<MathFunction>& functions) {
  std::string source = fmt::format("typedef {} Scalar;\n", type);
  if (form == Form::cuda) {
    source += fmt::format(R"(
      typedef Scalar T; typedef int Int;
      #define SUFFIXED(name) name{}
      #define TO_REAL T
      #define kernel extern "C" __global__
      #define GLOBAL
      #define LOAD(data) data[blockIdx.x * blockDim.x + threadIdx.x]
      #define STORE(value) LOAD(results) = value)",
                          type == "float" ? "##f" : "");
  } else {
    const std::string lanes = form == Form::opencl ? "" : std::to_string(static_cast<int>(form));
    source += fmt::format(R"(
      typedef {0}{1} T; typedef int{1} Int; typedef {0}4 T4;
      #define TO_REAL convert_{0}{1}
      #define GLOBAL global
      #define vload(i, data) data[i]
      #define vstore(value, i, data) data[i] = value
      #define LOAD(data) vload{1}(get_global_id(0), data)
      #define STORE(value) vstore{1}(value, get_global_id(0), results))",
                          type, lanes);
  }
  for (std::size_t i = 0; i < functions.size(); ++i) {
    source += fmt::format(R"(
      kernel void f{}(GLOBAL Scalar* xs, GLOBAL Scalar* ys, GLOBAL Scalar* zs, GLOBAL int* ns, GLOBAL Scalar* results) {{
        T x = LOAD(xs), y = LOAD(ys), z = LOAD(zs), whole;
        Int n = LOAD(ns), count;
        STORE(({}));
      }})",
                          i, functions[i].expression);
  }
  return source;
}

}  // namespace

template <class T>
MathInputs<T>::MathInputs(std::size_t count) {
  constexpr std::array integers{0, 1, -1, 2, -2, 3, -3, 150, -1075, 2100, INT_MAX, INT_MIN, -INT_MAX};
  const std::vector<T> specials = special_values<T>();
  std::mt19937_64 random(1);
  for (std::size_t i = 0; i < count; ++i) {
    const bool special = i < specials.size() * specials.size();
    x.push_back(special ? specials[i / specials.size()] : random_value<T>(random));
    y.push_back(special ? specials[i % specials.size()] : random_value<T>(random));
    z.push_back(i % 3 == 0 ? -x.back() * y.back() : random_value<T>(random));
    const int reach = 2 << (i % 11);
    n.push_back(special ? integers.at(i % integers.size()) : static_cast<int>(random() % (2 * reach + 1)) - reach);
  }
}

template <class T>
MathProgram<T>::MathProgram(const Device& device, Form form, const std::vector<MathFunction>& functions,
                            const MathInputs<T>& inputs)
    : program_((form == Form::cuda ? Program::cuda : Program::opencl)(
          device, source_of(form, sizeof(T) == 4 ? "float" : "double", functions), {})),
      items_(inputs.x.size() / std::max(1, static_cast<int>(form))),
      x_(device, inputs.x),
      y_(device, inputs.y),
      z_(device, inputs.z),
      n_(device, inputs.n),
      results_(Buffer<T>::uninitialized(device, inputs.x.size())) {}

template <class T>
std::vector<T> MathProgram<T>::evaluate(std::size_t function) const {
  program_.kernel(fmt::format("f{}", function)).launch({.global = items_}, x_, y_, z_, n_, results_);
  return results_.to_vector();
}

template <class T>
double ulp_error(T result, long double reference, double floor) {
  using Limits = std::numeric_limits<T>;
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (std::isnan(result) || std::isnan(reference)) return std::isnan(result) == std::isnan(reference) ? 0 : wrong;
  if (result == 0 && reference == 0) return floor != 0 || std::signbit(result) == std::signbit(reference) ? 0 : wrong;
  if (std::isinf(result) && result == static_cast<T>(reference)) return 0;
  if (std::isinf(reference)) return wrong;
  // A result that has just overflowed counts as the next power of two.
  const long double value = std::isinf(result) ? std::copysign(std::ldexp(1.0L, Limits::max_exponent), result) : result;
  const long double scale = std::max({std::abs(reference), static_cast<long double>(floor), 1.0L * Limits::min()});
  return static_cast<double>(std::ldexp(std::abs(value - reference), Limits::digits - 1 - std::ilogb(scale)));
}

template struct MathInputs<float>;
template struct MathInputs<double>;
template class MathProgram<float>;
template class MathProgram<double>;
template double ulp_error(float, long double, double);
template double ulp_error(double, long double, double);

}  // namespace simgpu::test
