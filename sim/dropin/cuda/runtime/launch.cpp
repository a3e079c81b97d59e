#include "core/geometry.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/objects/streams.hpp"

namespace simgpu::cudart {
namespace {

struct Configuration {
  dim3 grid, block;
  std::size_t shared = 0;
  cudaStream_t stream = nullptr;
  backend::CallSite where;
};

/// The arguments of a launch may have launches of their own. It is no vector, since a static destructor may launch
/// after the thread's own have run.
constinit thread_local std::array<Configuration, 16> configurations{};
thread_local std::size_t configuration_count = 0;
thread_local backend::CallSite next_site;

void launch(Function& function, const Configuration& how, void** values) try {
  const Signature& signature = function.state.signature;
  if (how.grid.x == 0 || how.grid.y == 0 || how.grid.z == 0)
    refuse(cudaErrorInvalidValue, "cannot launch kernel {}: the grid has no blocks", signature.name);
  const auto uses = [&](unsigned dim3::* axis) { return how.grid.*axis != 1 || how.block.*axis != 1; };
  const unsigned dimensions = uses(&dim3::z) ? 3 : 1 + static_cast<unsigned>(uses(&dim3::y));
  const auto range = [&](const dim3& sizes) {
    return range_of(dimensions, std::array<std::size_t, 3>{sizes.x, sizes.y, sizes.z}.data());
  };
  const Launch shape = grid(range(how.grid), range(how.block), how.shared);
  require(values != nullptr || signature.parameters.empty(), "the list of arguments is null");
  std::vector<backend::Argument> arguments;
  for (const Parameter& parameter : signature.parameters) {
    const std::size_t size = parameter.kind == Parameter::Kind::value ? parameter.type.size : sizeof(void*);
    arguments.push_back({.value = {static_cast<const char*>(values[arguments.size()]), size}});
  }
  const backend::Launch prepared{function.state.backend, settle_geometry(function.state, shape), arguments, how.where};
  check_local_memory(function.state, prepared);
  if (how.shared > function.max_dynamic_shared) {
    refuse(cudaErrorInvalidValue,
           "cannot launch kernel {}: {} bytes of dynamic shared memory exceed its {}; raise that with "
           "cudaFuncSetAttribute",
           signature.name, how.shared, function.max_dynamic_shared);
  }
  queue_for(how.stream).launch(prepared);
} catch (const LaunchError& error) {
  throw Failure(cudaErrorInvalidValue, error.what());
}

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, const char* file,
                                     unsigned line) {
  configurations.at(configuration_count++ % configurations.size()) = {
      grid, block, shared, meaning_of(stream), {file, line}};
  return 0;
}

extern "C" SIMGPU_API int __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, cudaStream_t* stream) {
  // A kernel that is called like a function, through a pointer, gets no blocks.
  const Configuration how = configuration_count != 0 ? configurations.at(--configuration_count % configurations.size())
                                                     : Configuration{0, 0, 0, nullptr, {}};
  std::tie(*grid, *block, *shared, *stream, next_site) =
      std::tie(how.grid, how.block, how.shared, how.stream, how.where);
  return 0;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                             cudaStream_t stream) {
  const Configuration how{grid, block, shared, stream, std::exchange(next_site, {})};
  return api([&] {
    try {
      launch(function_of(kernel), how, arguments);
    } catch (const Failure& failure) {
      if (how.where.line != 0) {
        simulation().note(fmt::format("{}:{}: {}", how.where.file, how.where.line, failure.what()));
        note_refused_launch();
      }
      throw;
    }
  });
}
