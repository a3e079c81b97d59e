// cuRAND's generators. Each has many sequences of one engine, which take turns.
#include "curand_kernel.h"

#include <variant>

#include "dropin/cuda/libraries/call.hpp"

namespace simgpu::cudart::rng {
namespace {

/// XORWOW has 4,096 sequences, and each gives one value or one pair in its turn. It is made when it first has one.
class XorwowTurns {
 public:
  XorwowTurns(std::uint64_t seed, std::uint64_t offset) : seed_(seed), offset_(offset), turn_(offset % sequences) {}

  template <class T, class Draw>
  void fill(T* values, std::size_t count, std::size_t in_a_turn, const Draw& draw) {
    for (std::size_t at = 0; at < count; at += in_a_turn)
      std::generate_n(values + at, in_a_turn, [&, state = next()] { return draw(state); });
  }

 private:
  static constexpr std::uint64_t sequences = 4096;

  curandStateXORWOW* next() {
    const std::uint64_t index = std::exchange(turn_, (turn_ + 1) % sequences), first = offset_ % sequences;
    if (states_.size() == sequences) return &states_[(index + sequences - first) % sequences];
    curand_init(seed_, index, offset_ / sequences + (index < first ? 1 : 0), &states_.emplace_back());
    return &states_.back();
  }

  std::uint64_t seed_, offset_, turn_;
  std::vector<curandStateXORWOW> states_;
};

/// Philox has 65,536 sequences, and each gives four values in its turn. A value depends on its place and type alone.
struct PhiloxTurns {
  std::uint64_t seed, place;

  template <class T, class Draw>
  void fill(T* values, std::size_t count, std::size_t /*in_a_turn*/, const Draw& draw) {
    constexpr std::uint64_t sequences = 65536, words_in_a_turn = sizeof(T);
    std::array<T, 4> four{};
    for (std::size_t at = 0; at < count; ++at, ++place) {
      if (at == 0 || place % 4 == 0) {
        curandStatePhilox4_32_10 state;
        curand_init(seed, place / 4 % sequences, place / 4 / sequences * words_in_a_turn, &state);
        std::ranges::generate(four, [&] { return draw(&state); });
      }
      values[at] = four[place % 4];
    }
  }
};

using Engine = std::variant<XorwowTurns, PhiloxTurns>;

struct Generator {
  bool is_philox, is_on_host;
  cudaStream_t stream = nullptr;
  std::uint64_t seed = 0, offset = 0;
  std::shared_ptr<Engine> engine{};  ///< The calls that are queued move it on as they run.
};

Generator& generator_of(curandGenerator_t handle) {
  return object_or<Generator>(CURAND_STATUS_NOT_INITIALIZED, handle, "a generator");
}

Generator& restart(curandGenerator_t handle) {
  generator_of(handle).engine.reset();
  return generator_of(handle);
}

curandStatus_t call(const std::function<void()>& body, std::source_location caller = std::source_location::current()) {
  return static_cast<curandStatus_t>(library_call(
      {CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_LAUNCH_FAILURE}, body, caller));
}

curandGenerator_t make(curandRngType_t type, bool is_on_host) {
  const bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  if (!is_philox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW)
    throw std::runtime_error("simgpu has only the generators XORWOW and Philox");
  return std::bit_cast<curandGenerator_t>(lasting<HandleTable<Generator>>().add({is_philox, is_on_host}));
}

template <class T, class Draw>
void generate(curandGenerator_t handle, T* target, std::size_t count, std::size_t in_a_turn, const Draw& draw) {
  Generator& generator = generator_of(handle);
  require_or(CURAND_STATUS_LENGTH_NOT_MULTIPLE, count % in_a_turn == 0, "normal numbers come in pairs");
  if (!generator.engine) {
    generator.engine =
        std::make_shared<Engine>(generator.is_philox ? Engine(PhiloxTurns{generator.seed, generator.offset})
                                                     : Engine(XorwowTurns(generator.seed, generator.offset)));
  }
  const auto fill = [=, engine = generator.engine](T* values) {
    std::visit([&](auto& turns) { turns.fill(values, count, in_a_turn, draw); }, *engine);
  };
  if (generator.is_on_host) {
    check_on_host("outputPtr", target);
    return fill(target);
  }
  compute(generator.stream, [=]() -> Work {
    return [=, cells = output(Operand::vector("outputPtr", target, sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F, count))](
               ComputeMemory& memory) {
      std::vector<T> values(count);
      fill(values.data());
      cells.write_bytes(memory, values.data());
    };
  });
}

}  // namespace
}  // namespace simgpu::cudart::rng

using namespace simgpu::cudart;

curandStatus_t curandGetVersion(int* version) {
  constexpr int of_cuda_13 = 10400;
  if (version != nullptr) *version = of_cuda_13;
  return version != nullptr ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return rng::call([&] { out(generator) = rng::make(type, false); });
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return rng::call([&] { out(generator) = rng::make(type, true); });
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return rng::call([&] { destroy_or<rng::Generator>(CURAND_STATUS_NOT_INITIALIZED, generator, "a generator"); });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return rng::call([&] { rng::generator_of(generator).stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return rng::call([&] { rng::restart(generator).seed = seed; });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return rng::call([&] { rng::restart(generator).offset = offset; });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  return rng::call([&] {
    if (order != CURAND_ORDERING_PSEUDO_DEFAULT && order != CURAND_ORDERING_PSEUDO_BEST &&
        order != CURAND_ORDERING_PSEUDO_LEGACY)
      throw std::runtime_error("simgpu has only the default ordering");
    rng::restart(generator);
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return rng::call([&] { rng::generator_of(generator); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* target, size_t count) {
  return rng::call([&] { rng::generate(generator, target, count, 1, [](auto* state) { return curand(state); }); });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* target, size_t count) {
  return rng::call(
      [&] { rng::generate(generator, target, count, 1, [](auto* state) { return curand_uniform(state); }); });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* target, size_t count) {
  return rng::call(
      [&] { rng::generate(generator, target, count, 1, [](auto* state) { return __simgpu::uniform_53(state); }); });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* target, size_t count, float mean,
                                    float deviation) {
  return rng::call([&] {
    rng::generate(generator, target, count, 2, [=](auto* state) { return mean + deviation * curand_normal(state); });
  });
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* target, size_t count, double mean,
                                          double deviation) {
  return rng::call([&] {
    rng::generate(generator, target, count, 2,
                  [=](auto* state) { return mean + deviation * curand_normal_double(state); });
  });
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* target, size_t count, float mean,
                                       float deviation) {
  return rng::call([&] {
    rng::generate(generator, target, count, 2, [=](auto* state) { return curand_log_normal(state, mean, deviation); });
  });
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* target, size_t count, double mean,
                                             double deviation) {
  return rng::call([&] {
    rng::generate(generator, target, count, 2,
                  [=](auto* state) { return curand_log_normal_double(state, mean, deviation); });
  });
}
