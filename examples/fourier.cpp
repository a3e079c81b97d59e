// Puts a state vector of 20 qubits through the circuit of the quantum Fourier transform, gate by gate, and checks it
// against the closed form.
#include <simgpu/algorithms.hpp>
#include <simgpu/compare.hpp>

#include <iostream>
#include <numbers>

namespace {

using Amplitude = std::complex<float>;
using State = simgpu::Buffer<Amplitude>;

constexpr int qubits = 20;
constexpr long size = 1L << qubits;

Amplitude turn(double fraction) { return Amplitude(std::polar(1., 2 * std::numbers::pi * fraction)); }

/// Each index is that of a pair of amplitudes, without the qubit's own bit.
void hadamard(State& state, int qubit) {
  simgpu::for_each(size / 2, {R"(
      const long zero = i + (i & -bit), one = zero + bit;
      const float2 a = state[zero], b = state[one];
      state[zero] = (a + b) * M_SQRT1_2_F;
      state[one] = (a - b) * M_SQRT1_2_F;)",
                              {{"state", state}, {"bit", 1L << qubit}}});
}

/// Only the quarter of the amplitudes in which both qubits are 1 changes.
void controlled_phase(State& state, int lower, int higher, Amplitude phase) {
  simgpu::for_each(size / 4, {R"(
      long both = i + (i & -low) + low;
      both += (both & -high) + high;
      state[both] = cmul(state[both], phase);)",
                              {{"state", state}, {"low", 1L << lower}, {"high", 1L << higher}, {"phase", phase}}});
}

void exchange_qubits(State& state, int lower, int higher) {
  simgpu::for_each(size / 4, {R"(
      long neither = i + (i & -low);
      neither += neither & -high;
      const float2 kept = state[neither + low];
      state[neither + low] = state[neither + high];
      state[neither + high] = kept;)",
                              {{"state", state}, {"low", 1L << lower}, {"high", 1L << higher}}});
}

void fourier_transform(State& state) {
  for (int target = qubits - 1; target >= 0; --target) {
    hadamard(state, target);
    for (int control = 0; control < target; ++control)
      controlled_phase(state, control, target, turn(std::ldexp(1., control - target - 1)));
  }
  for (int qubit = 0; qubit < qubits / 2; ++qubit) exchange_qubits(state, qubit, qubits - 1 - qubit);
}

}  // namespace

int main() try {
  const simgpu::Device device = simgpu::Device::open();
  const std::array<std::pair<long, Amplitude>, 2> start{{{314'159, {0.6F, 0}}, {27, {0, 0.8F}}}};
  State state(device, size, Amplitude{}, {.label = "state"});
  for (const auto& [index, amplitude] : start) state.view(index, 1).fill(amplitude);

  fourier_transform(state);

  std::vector<Amplitude> expected(size);
  for (long k = 0; k < size; ++k) {
    for (const auto& [index, amplitude] : start)
      expected[k] +=
          amplitude * turn(static_cast<double>(index * k % size) / size) / std::sqrt(static_cast<float>(size));
  }
  const float norm = std::sqrt(simgpu::dot(state, state).real());
  const simgpu::Comparison comparison = simgpu::compare(state, expected, {.absolute = 1e-8});
  std::cout << "On " << device.properties().name << " the norm is " << norm << ", and " << comparison << '\n';
  return comparison && std::abs(norm - 1) < 1e-5F ? 0 : 1;
} catch (const simgpu::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
