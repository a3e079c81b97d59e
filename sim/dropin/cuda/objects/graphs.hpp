/// Graphs: operations that are kept with the order among them, and queued again at each launch.
#pragma once

#include "dropin/cuda/objects/mistakes.hpp"

namespace simgpu::cudart {

struct Operation {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  /// Queues it on a stream that is not being captured.
  std::function<void(cudaStream_t)> issue{};
  /// A kernel's. The pointers lead to its own copy of the arguments.
  std::shared_ptr<const cudaKernelNodeParams> kernel{};
  /// Findings are on the line that made the node.
  StackTrace trace{};
  /// Gives `issue`, if that depends on graphs which may change until the node is instantiated.
  std::function<std::function<void(cudaStream_t)>()> instantiate{};
};

using Nodes = std::vector<cudaGraphNode_t>;

struct Node {
  Operation operation;
  cudaGraph_t graph;
  Nodes after;
};

/// The value that decides a conditional node.
struct Condition {
  std::uintptr_t address;
  std::optional<unsigned> first_value;  ///< In each launch.
};

/// Where a condition's value is. It is a mistake if a reset of the device has freed that.
backend::Place place_of_condition(std::uintptr_t address);

/// It is destroyed with its `owner`, if it has one.
cudaGraph_t make_graph(cudaGraph_t owner = nullptr);
std::vector<Condition>& conditions_of(cudaGraph_t graph);
/// In the order in which they were added.
const Nodes& nodes_of(cudaGraph_t graph);
Node& node_of(cudaGraphNode_t handle);
cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after, Operation operation);
void add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to);
cudaGraph_t clone_graph(cudaGraph_t graph);
void destroy_graph(cudaGraph_t graph);

/// A copy of a graph, ready to launch. Its nodes lie in lanes, each of which is a path of the graph and has a queue of
/// its own. So nothing orders two nodes but edges, and a missing one is a missing wait.
class Executable {
 public:
  explicit Executable(cudaGraph_t graph);

  void launch(cudaStream_t stream);
  /// Gives the copy of `node` another operation of the same type.
  void replace(cudaGraphNode_t node, Operation operation);
  /// Takes the operations of a graph of the same shape.
  cudaGraphExecUpdateResultInfo update(cudaGraph_t graph);

 private:
  struct Step {
    cudaGraphNode_t origin;
    Operation operation;
    std::vector<std::size_t> after;
    std::size_t lane = 0;
  };

  /// Each comes after those that it depends on.
  static std::vector<Step> steps_of(cudaGraph_t graph);

  std::vector<Step> steps_;
  std::vector<Condition> conditions_;
  std::vector<std::shared_ptr<backend::Queue>> lanes_;  // but for the first, which is the stream of the launch
  std::shared_ptr<backend::Event> last_end_;
};

/// Whether the operation that is being queued is a graph's.
bool is_in_graph();

}  // namespace simgpu::cudart
