// cuRAND's generators. Each has many sequences of one engine, which take turns.
#include "curand_kernel.h"

#include <variant>

#include "dropin/cuda/libraries/call.hpp"

namespace simgpu::cudart::rng {
namespace {

/// A sequence is made when it first has its turn.
template <class State, std::uint64_t count>
class Sequences {
 public:
  Sequences(std::uint64_t seed, std::uint64_t offset) : seed_(seed), offset_(offset), turn_(offset % count) {}

  State* next() {
    const std::uint64_t index = std::exchange(turn_, (turn_ + 1) % count);
    if (states_.size() == count) return &states_[(index + count - offset_ % count) % count];
    curand_init(seed_, index, offset_ / count + (index < offset_ % count ? 1 : 0), &states_.emplace_back());
    return &states_.back();
  }

 private:
  std::uint64_t seed_, offset_, turn_;
  std::vector<State> states_;
};

using Engine = std::variant<Sequences<curandStateXORWOW, 4096>, Sequences<curandStatePhilox4_32_10, 65536>>;

struct Generator {
  bool is_philox, is_on_host;
  cudaStream_t stream = nullptr;
  std::uint64_t seed = 0, offset = 0;
  std::shared_ptr<Engine> engine{};  ///< The calls that are queued move it on as they run.
};

Generator& generator_of(curandGenerator_t handle) {
  return object_of(lasting<HandleTable<Generator>>(), handle, "a generator");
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

/// A sequence gives `in_a_turn` values before the next has its turn.
template <class T, class Draw>
void generate(curandGenerator_t handle, T* target, std::size_t count, std::size_t in_a_turn, const Draw& draw) {
  Generator& generator = generator_of(handle);
  require(count % in_a_turn == 0, "normal numbers come in pairs");
  if (!generator.engine) {
    generator.engine = generator.is_philox
                           ? std::make_shared<Engine>(std::in_place_index<1>, generator.seed, generator.offset)
                           : std::make_shared<Engine>(std::in_place_index<0>, generator.seed, generator.offset);
  }
  const auto fill = [=, engine = generator.engine](T* values) {
    std::visit(
        [&](auto& sequences) {
          for (std::size_t at = 0; at < count; at += in_a_turn)
            std::generate_n(values + at, in_a_turn, [&, state = sequences.next()] { return draw(state); });
        },
        *engine);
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

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return rng::call([&] { out(generator) = rng::make(type, false); });
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return rng::call([&] { out(generator) = rng::make(type, true); });
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return rng::call([&] { destroy(lasting<HandleTable<rng::Generator>>(), generator, "a generator"); });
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
      [&] { rng::generate(generator, target, count, 1, [](auto* state) { return curand_uniform_double(state); }); });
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
