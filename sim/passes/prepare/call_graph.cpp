#include "passes/prepare/call_graph.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

#include "passes/primitives.hpp"

namespace simgpu::sim {

std::vector<llvm::Function*> callees_first(llvm::Module& module) {
  llvm::CallGraph graph(module);
  std::vector<llvm::Function*> order;
  for (auto component = llvm::scc_begin(&graph); !component.isAtEnd(); ++component) {
    for (const llvm::CallGraphNode* node : *component) {
      llvm::Function* function = node->getFunction();
      if (function == nullptr || function->isDeclaration()) continue;
      if (component.hasCycle()) function->addFnAttr(recursive_attribute);
      order.push_back(function);
    }
  }
  return order;
}

}  // namespace simgpu::sim
