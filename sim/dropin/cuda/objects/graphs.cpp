#include "dropin/cuda/objects/graphs.hpp"

#include <algorithm>
#include <map>
#include <queue>

#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/streams.hpp"

namespace simgpu::cudart {
namespace {

struct Graph {
  Nodes nodes{};
  std::vector<Condition> conditions{};
  std::vector<cudaGraph_t> bodies{};
};

struct Graphs {
  HandleTable<Graph> graphs;
  HandleTable<Node> nodes;
};

Graph& graph_of(cudaGraph_t graph) { return object_of(lasting<Graphs>().graphs, graph, "a graph"); }
Nodes& list_of(cudaGraph_t graph) { return graph_of(graph).nodes; }

}  // namespace

backend::Place place_of_condition(std::uintptr_t address) {
  const Allocation* value = allocation_near(address);
  if (value == nullptr || !value->memory) {
    refuse_mistake({.kind = Finding::Kind::use_after_free,
                    .message = "is given a graph from before a reset of the device",
                    .subject = "a graph"},
                   cudaErrorInvalidResourceHandle);
  }
  return {value->memory, 0};
}

cudaGraph_t make_graph(cudaGraph_t owner) {
  const auto made = std::bit_cast<cudaGraph_t>(lasting<Graphs>().graphs.add({}));
  if (owner != nullptr) graph_of(owner).bodies.push_back(made);
  return made;
}

std::vector<Condition>& conditions_of(cudaGraph_t graph) { return graph_of(graph).conditions; }

const Nodes& nodes_of(cudaGraph_t graph) { return list_of(graph); }

Node& node_of(cudaGraphNode_t handle) { return object_of(lasting<Graphs>().nodes, handle, "a node"); }

cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after, Operation operation) {
  Nodes& list = list_of(graph);
  for (cudaGraphNode_t earlier : after) {
    require(node_of(earlier).graph == graph && std::ranges::count(after, earlier) == 1,
            "a dependency is another graph's, or is given twice");
  }
  if (operation.trace.returns().empty()) operation.trace = StackTrace::here();
  return list.emplace_back(std::bit_cast<cudaGraphNode_t>(
      lasting<Graphs>().nodes.add({std::move(operation), graph, {after.begin(), after.end()}})));
}

void add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
  Node& later = node_of(to);
  require(node_of(from).graph == graph && later.graph == graph, "a node is another graph's");
  require(from != to && std::ranges::count(later.after, from) == 0, "the edge is there already, or is a loop");
  later.after.push_back(from);
}

cudaGraph_t clone_graph(cudaGraph_t graph) {
  const Nodes& nodes = nodes_of(graph);
  require(graph_of(graph).bodies.empty(), "the graph has a conditional node", cudaErrorNotSupported);
  cudaGraph_t clone = make_graph();
  std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
  for (cudaGraphNode_t node : nodes) twins[node] = add_node(clone, {}, node_of(node).operation);
  for (cudaGraphNode_t node : nodes) {
    for (cudaGraphNode_t earlier : node_of(node).after) add_edge(clone, twins[earlier], twins[node]);
  }
  return clone;
}

void destroy_graph(cudaGraph_t graph) {
  std::ranges::for_each(graph_of(graph).bodies, destroy_graph);
  for (cudaGraphNode_t node : nodes_of(graph)) destroy(lasting<Graphs>().nodes, node, "a node");
  destroy(lasting<Graphs>().graphs, graph, "a graph");
}

std::vector<Executable::Step> Executable::steps_of(cudaGraph_t graph) {
  struct State {
    std::size_t awaited = 0, place = 0;
    Nodes later{};
  };
  std::map<cudaGraphNode_t, State> states;
  // Handles grow, so of the nodes that are ready this gives the oldest.
  std::priority_queue<cudaGraphNode_t, Nodes, std::greater<>> ready;
  for (cudaGraphNode_t node : nodes_of(graph)) {
    const Nodes& after = node_of(node).after;
    states[node].awaited = after.size();
    for (cudaGraphNode_t earlier : after) states[earlier].later.push_back(node);
    if (after.empty()) ready.push(node);
  }
  std::vector<Step> steps;
  while (!ready.empty()) {
    cudaGraphNode_t node = ready.top();
    ready.pop();
    states[node].place = steps.size();
    Step& step = steps.emplace_back(Step{node, node_of(node).operation, {}});
    if (step.operation.instantiate) step.operation.issue = step.operation.instantiate();
    for (cudaGraphNode_t earlier : node_of(node).after) step.after.push_back(states[earlier].place);
    for (cudaGraphNode_t later : states[node].later) {
      if (--states[later].awaited == 0) ready.push(later);
    }
  }
  require(steps.size() == states.size(), "the graph has a cycle");
  return steps;
}

Executable::Executable(cudaGraph_t graph) : steps_(steps_of(graph)), conditions_(conditions_of(graph)) {
  std::vector<std::size_t> last_in_lane;
  for (std::size_t place = 0; place < steps_.size(); ++place) {
    Step& step = steps_[place];
    const auto followed = std::ranges::find_if(
        step.after, [&](std::size_t earlier) { return last_in_lane[steps_[earlier].lane] == earlier; });
    step.lane = followed != step.after.end() ? steps_[*followed].lane : last_in_lane.size();
    last_in_lane.resize(std::max(last_in_lane.size(), step.lane + 1));
    last_in_lane[step.lane] = place;
  }
  while (lanes_.size() + 1 < last_in_lane.size()) lanes_.push_back(simulation().make_queue());
}

void Executable::launch(cudaStream_t stream) {
  backend::Queue& first = queue_for(stream);
  if (last_end_) first.wait_for(*last_end_);
  for (const auto& [address, value] : conditions_) {
    if (value) first.fill(place_of_condition(address), std::as_bytes(std::span(&*value, 1)), {sizeof *value});
  }
  std::vector<cudaStream_t> streams{stream};
  const std::shared_ptr<void> join(nullptr, [&](void* /*unused*/) {
    for (std::size_t lane = 1; lane < streams.size(); ++lane) {
      first.wait_for(*lanes_[lane - 1]->record());
      destroy_stream(streams[lane]);
    }
    last_end_ = first.record();
  });
  const auto start = first.record();
  for (const auto& lane : lanes_) {
    lane->wait_for(*start);
    streams.push_back(make_stream({lane, cudaStreamNonBlocking}));
  }
  std::vector<std::shared_ptr<backend::Event>> ends;
  for (const Step& step : steps_) {
    backend::Queue& queue = step.lane == 0 ? first : *lanes_[step.lane - 1];
    for (const std::size_t earlier : step.after) {
      if (steps_[earlier].lane != step.lane) queue.wait_for(*ends[earlier]);
    }
    const StackTrace::StandIn as_node(step.operation.trace);
    if (step.operation.issue) step.operation.issue(streams[step.lane]);
    ends.push_back(lanes_.empty() ? nullptr : queue.record());
  }
}

void Executable::replace(cudaGraphNode_t node, Operation operation) {
  const auto step = std::ranges::find(steps_, node, &Step::origin);
  require(step != steps_.end() && step->operation.type == operation.type,
          "the graph was instantiated with no such node of that type");
  operation.trace = StackTrace::here();
  step->operation = std::move(operation);
}

cudaGraphExecUpdateResultInfo Executable::update(cudaGraph_t graph) {
  std::vector<Step> others = steps_of(graph);
  if (others.size() != steps_.size()) return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (std::size_t place = 0; place < steps_.size(); ++place) {
    const Step& other = others[place];
    if (other.after != steps_[place].after) return {cudaGraphExecUpdateErrorTopologyChanged, other.origin, nullptr};
    if (other.operation.type != steps_[place].operation.type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, other.origin, nullptr};
  }
  for (std::size_t place = 0; place < steps_.size(); ++place)
    steps_[place].operation = std::move(others[place].operation);
  conditions_ = conditions_of(graph);
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

bool is_in_graph() { return StackTrace::StandIn::exists(); }

}  // namespace simgpu::cudart
