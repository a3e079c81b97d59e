#include "compiler/clang/inputs.hpp"
#include "core/geometry.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/objects/per_thread_call.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/device.hpp"
#include "dropin/cuda/runtime/operations.hpp"

namespace simgpu::cudart {
namespace {

struct Configuration {
  dim3 grid, block;
  std::size_t shared = 0;
  cudaStream_t stream = nullptr;
  backend::CallSite where{};
  bool is_cooperative = false;
  std::array<std::size_t, 3> cluster{};  ///< Zeros if none is given.
  bool has_null_stream = false;
};

void settle_clusters(const Function& function, const Configuration& how, backend::Geometry& geometry) {
  if (how.cluster[0] != 0) form_clusters(function.state, how.cluster, geometry);
  const auto [x, y, z] = geometry.cluster_size;
  if (x * y * z > function.most_blocks_in_a_cluster) {
    refuse(cudaErrorInvalidClusterSize,
           "cannot launch kernel {}: a cluster of {} blocks needs cudaFuncAttributeNonPortableClusterSizeAllowed",
           function.state.signature.name, x * y * z);
  }
  require(x * y * z == 1 || device_properties().clusterLaunch != 0, "the device has no clusters",
          cudaErrorInvalidClusterSize);
}

/// The arguments of a launch may have launches of their own. It is no vector, since a static destructor may launch
/// after the thread's own have run.
constinit thread_local std::array<Configuration, 16> configurations{};
thread_local std::size_t configuration_count = 0;
constinit thread_local std::optional<Configuration> last_popped{};

/// A launch that has been found lawful, with its own copy of the arguments.
class Prepared : public cudaKernelNodeParams {
 public:
  Prepared(const void* kernel, const Configuration& how, void** values);
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;

  void issue(cudaStream_t stream);

 private:
  std::shared_ptr<backend::Kernel> code_;
  backend::Geometry geometry_;
  backend::CallSite where_;
  bool is_cooperative_;
  std::vector<std::string> values_;
  std::vector<void*> pointers_;
  std::vector<backend::Argument> arguments_;
};

Prepared::Prepared(const void* kernel, const Configuration& how, void** values) try
    : cudaKernelNodeParams{const_cast<void*>(kernel),         how.grid, how.block,
                           static_cast<unsigned>(how.shared), nullptr,  nullptr},
      // A library's own line would tell the user nothing, and with none the stack is searched for the user's.
      where_(compiler::is_library_header(how.where.file) ? backend::CallSite{} : how.where),
      is_cooperative_(how.is_cooperative) {
  const Function& function = function_of(kernel);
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
  for (const Parameter& parameter : signature.parameters) {
    const std::size_t size = parameter.kind == Parameter::Kind::value ? parameter.type.size : sizeof(void*);
    values_.emplace_back(static_cast<const char*>(values[values_.size()]), size);
  }
  for (std::string& value : values_) {
    pointers_.push_back(value.data());
    arguments_.push_back({.value = value});
  }
  kernelParams = pointers_.data();
  code_ = function.state.backend;
  geometry_ = settle_geometry(function.state, shape);
  settle_clusters(function, how, geometry_);
  check_local_memory(function.state, {code_, geometry_, arguments_, where_});
  if (how.shared > function.max_dynamic_shared) {
    refuse(cudaErrorInvalidValue,
           "cannot launch kernel {}: {} bytes of dynamic shared memory exceed its {}; raise that with "
           "cudaFuncSetAttribute",
           signature.name, how.shared, function.max_dynamic_shared);
  }
  const std::size_t threads = std::size_t{how.block.x} * how.block.y * how.block.z;
  if (threads > most_threads(function)) {
    refuse(cudaErrorLaunchOutOfResources,
           "cannot launch kernel {}: with {} registers each, a block can have {} threads, and not {}; give it "
           "__launch_bounds__",
           signature.name, function.registers, most_threads(function), threads);
  }
  if (!is_cooperative_) return;
  if (!simulation().is_simulated()) throw std::runtime_error("only the simulator has cooperative launches");
  const std::size_t most = limits().compute_units * resident_blocks(function, threads, how.shared);
  if (std::size_t{how.grid.x} * how.grid.y * how.grid.z > most)
    refuse(cudaErrorCooperativeLaunchTooLarge, "cannot launch kernel {}: at most {} of its blocks are resident at once",
           signature.name, most);
} catch (const LaunchError& error) {
  throw Failure(error.cause() == LaunchError::Cause::cluster ? cudaErrorInvalidClusterSize : cudaErrorInvalidValue,
                error.what());
}

void Prepared::issue(cudaStream_t stream) {
  backend::Queue& queue = queue_for(stream);
  // The launch keeps this alive, as it does any memory whose address it may have.
  std::shared_ptr<backend::Memory> arrivals;
  if (is_cooperative_) {
    // Our headers count arrivals in its first word, and NVIDIA's in its second.
    backend::MemoryRequest request{.bytes = 2 * sizeof(unsigned), .label = "the grid's barrier", .is_attachment = true};
    arrivals = simulation().allocate(request);
    queue.fill({arrivals}, std::array{std::byte{}}, {request.bytes});
    geometry_.grid_barrier = arrivals->address();
  }
  std::vector<backend::Argument> arguments = arguments_;
  queue.launch({code_, geometry_, arguments, where_});
}

Operation launching(const void* kernel, const Configuration& how, void** values) {
  const auto prepared = std::make_shared<Prepared>(kernel, how, values);
  return {cudaGraphNodeTypeKernel, [prepared](cudaStream_t stream) { prepared->issue(stream); }, prepared};
}

void take(const cudaLaunchAttribute& attribute, Configuration& how) {
  if (attribute.id == cudaLaunchAttributeCooperative) how.is_cooperative = attribute.val.cooperative != 0;
  if (attribute.id == cudaLaunchAttributeClusterDimension) {
    const auto [x, y, z] = attribute.val.clusterDim;
    how.cluster = {x, y, z};
  }
  // These two record an event while the kernel runs. The rest only tune a GPU.
  constexpr int programmatic_event = 7, completion_event = 12;
  if (const int id = attribute.id; id == programmatic_event || id == completion_event)
    throw std::runtime_error("simgpu has no launches that record events");
}

}  // namespace

Operation launching(const cudaKernelNodeParams& how) {
  require(how.extra == nullptr, "the arguments are not in kernelParams");
  return launching(how.func, {how.gridDim, how.blockDim, how.sharedMemBytes}, how.kernelParams);
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, const char* file,
                                     unsigned line) {
  configurations.at(configuration_count++ % configurations.size()) = {grid,         block, shared, meaning_of(stream),
                                                                      {file, line}, false, {},     stream == nullptr};
  return 0;
}

extern "C" SIMGPU_API int __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, cudaStream_t* stream) {
  // A kernel that is called like a function, through a pointer, gets no blocks.
  const Configuration how = configuration_count != 0 ? configurations.at(--configuration_count % configurations.size())
                                                     : Configuration{0, 0, 0, nullptr, {}};
  std::tie(*grid, *block, *shared, *stream) = std::tie(how.grid, how.block, how.shared, how.stream);
  last_popped = how;
  return 0;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                             cudaStream_t stream) {
  const auto chevrons = std::exchange(last_popped, std::nullopt);
  return api([&] {
    Configuration how{grid, block, shared, stream};
    // nvcc passes no line, and only its call of this function tells what the null stream means.
    if (chevrons && has_own_stub(kernel)) {
      how.where = chevrons->where;
    } else if (chevrons && chevrons->has_null_stream) {
      how.stream = nullptr;
    }
    try {
      submit(how.stream, launching(kernel, how, arguments));
    } catch (const Failure& failure) {
      if (chevrons && (how.where.line != 0 || !has_own_stub(kernel))) {
        simulation().note(how.where.line != 0 ? fmt::format("{}:{}: {}", how.where.file, how.where.line, failure.what())
                                              : failure.what());
        note_refused_launch();
      }
      throw;
    }
  });
}

// nvcc 13 launches through these. It asks only once for a kernel's handle, which here is the pointer itself.
extern "C" {

SIMGPU_API cudaError_t __cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  *handle = static_cast<cudaKernel_t>(const_cast<void*>(kernel));
  return cudaSuccess;
}

SIMGPU_API cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                                          cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

SIMGPU_API cudaError_t __cudaLaunchKernel_ptsz(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                               size_t shared, cudaStream_t stream) {
  return PerThread<&__cudaLaunchKernel>::call(kernel, grid, block, arguments, shared, stream);
}
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                                        cudaStream_t stream) {
  return api([&] { submit(stream, launching(kernel, {grid, block, shared, stream, {}, true}, arguments)); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* kernel, void** arguments) {
  return api([&] {
    require(how != nullptr && (how->attrs != nullptr || how->numAttrs == 0), "the configuration is null");
    Configuration own{how->gridDim, how->blockDim, how->dynamicSmemBytes};
    for (const cudaLaunchAttribute& attribute : std::span(how->attrs, how->numAttrs)) take(attribute, own);
    submit(how->stream, launching(kernel, own, arguments));
  });
}
