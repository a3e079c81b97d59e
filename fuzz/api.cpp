// Sequences of calls against a model on the host, some with a failure injected. Each byte is one choice.
#include "support/buffer_model.hpp"
#include "target.hpp"

namespace simgpu::fuzz {
namespace {

template <class T, std::size_t Rank>
void follow(std::string_view bytes) {
  // They are kept for speed, and each input must leave them as it found them.
  static const Device device = sim::open(), other = sim::open();
  static const Kernel kernel = Program::opencl(device, test::model_kernel).kernel("set");
  const auto next = [&]() -> unsigned {
    if (bytes.empty()) return 1;
    return static_cast<unsigned char>(std::exchange(bytes, bytes.substr(1)).front());
  };
  {
    test::Trial<T, Rank> trial(next, {device, device, Location::host(), other}, kernel);
    while (!bytes.empty()) {
      if (next() % 4 == 0) {
        trial.step_with_failure(sim::Controls(device));
      } else {
        trial.step();
      }
    }
  }
  for (const Device& each : {device, other}) sim::Controls(each).check_leaks();
}

}  // namespace

void api(std::string_view bytes) {
  constexpr std::array kinds{follow<std::uint16_t, 1>, follow<float, 2>, follow<test::Wide, 3>};
  if (!bytes.empty()) kinds.at(static_cast<unsigned char>(bytes.front()) % kinds.size())(bytes.substr(1));
}

}  // namespace simgpu::fuzz
