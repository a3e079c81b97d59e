// Conditional nodes. The host chooses their bodies while it queues the graph, so the device must run up to each.
#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/operations.hpp"

namespace simgpu::cudart {
namespace {

/// After a crash it is 0, so that a loop ends.
unsigned value_of(cudaGraphConditionalHandle handle, cudaStream_t stream) {
  unsigned value = 0;
  const backend::Place place = place_of_condition(handle);
  return simulation().device().peek(queue_for(stream), place, std::as_writable_bytes(std::span(&value, 1))) ? value : 0;
}

void run_bodies(const cudaConditionalNodeParams& how, std::vector<Executable>& bodies, cudaStream_t stream) {
  if (how.type == cudaGraphCondTypeWhile) {
    while (value_of(how.handle, stream) != 0) bodies.front().launch(stream);
    return;
  }
  const unsigned value = value_of(how.handle, stream);
  const unsigned chosen = how.type == cudaGraphCondTypeSwitch ? value : static_cast<unsigned>(value == 0);
  if (chosen < bodies.size()) bodies[chosen].launch(stream);
}

}  // namespace

Operation choosing(cudaGraph_t graph, cudaConditionalNodeParams& how) {
  const Allocation* value = allocation_near(how.handle);
  require(value != nullptr && value->kind == Allocation::Kind::variable, "the handle is no condition's");
  const unsigned most = how.type == cudaGraphCondTypeIf ? 2 : 1;
  require(how.size != 0 && (how.size <= most || how.type == cudaGraphCondTypeSwitch), "the number of bodies is wrong");
  const auto graphs = std::make_shared<std::vector<cudaGraph_t>>(how.size);
  std::ranges::generate(*graphs, [&] { return make_graph(graph); });
  how.phGraph_out = graphs->data();
  return {.type = cudaGraphNodeTypeConditional, .instantiate = [how, graphs] {
            const auto bodies = std::make_shared<std::vector<Executable>>(graphs->begin(), graphs->end());
            return [how, bodies](cudaStream_t stream) { run_bodies(how, *bodies, stream); };
          }};
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned first_value, unsigned flags) {
  return api([&] {
    require(flags <= cudaGraphCondAssignDefault, "the flags are unknown");
    if (!simulation().is_simulated()) throw std::runtime_error("conditional nodes run only on the simulator");
    std::vector<Condition>& conditions = conditions_of(graph);
    simgpu::backend::MemoryRequest request{.bytes = sizeof first_value, .label = "a graph's condition"};
    out(handle) = add_variable(request.label, simulation().allocate(request), request.bytes, false).address;
    conditions.push_back({*handle, flags != 0 ? std::optional(first_value) : std::nullopt});
  });
}
