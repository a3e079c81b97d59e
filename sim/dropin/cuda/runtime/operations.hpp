/// The operations that a stream and a graph's node can both be given.
#pragma once

#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/graphs.hpp"

namespace simgpu::cudart {

/// Where the box lies in the device's memory. Anything else is a mistake, in which `verb` is such as "reads".
backend::Place place_of(const void* start, const backend::Pitches& pitches, const backend::Box& box,
                        std::string_view verb);

/// A memset whose elements have 1, 2 or 4 bytes. With no stream, it is not asynchronous.
void set_elements(const cudaMemsetParams& how, std::optional<cudaStream_t> stream);

/// To call as memory is freed. A graph's keeps its address for the next launch, so kernels must be told.
void end_graph_memory(const Allocation& allocation, cudaStream_t stream);

/// It takes a copy of the arguments, and refuses a bad shape at once.
Operation launching(const cudaKernelNodeParams& how);
Operation copying(const cudaMemcpy3DParms& how);
Operation copying(void* target, const void* source, std::size_t size, cudaMemcpyKind kind);
Operation setting(const cudaMemsetParams& how);
Operation calling(cudaHostFn_t function, void* data);
Operation recording(cudaEvent_t event);
Operation awaiting(cudaEvent_t event);
/// Makes the bodies, which belong to `graph`, and leaves them in `how`.
Operation choosing(cudaGraph_t graph, cudaConditionalNodeParams& how);

/// Takes the first arguments of a call such as `cudaGraphAddEmptyNode`.
void add_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, std::size_t count,
              Operation operation);

}  // namespace simgpu::cudart
