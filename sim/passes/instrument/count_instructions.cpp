#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// Empty for what the simulator has added.
std::string kind_of(const Unit& unit, llvm::Instruction& instruction) {
  if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
    const auto mark = mark_of(pointer);
    constexpr std::array spaces{" private", " local", " global", " generic"};
    return mark ? instruction.getOpcodeName() + std::string(spaces.at(spaces_of(unit, mark->pointer()))) : "";
  }
  if (is_call_of(&instruction, primitive::barrier)) return "call barrier()";
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return instruction.getOpcodeName();
  const std::string name = llvm::demangle(call->getCalledFunction()->getName());
  return name.starts_with("__") ? "" : "call " + name.substr(0, name.find('(')) + "()";
}

}  // namespace

void count_instructions(Unit& unit) {
  if (!unit.counts_instructions) return;
  for (llvm::Function* function : unit.functions()) {
    for (llvm::BasicBlock& block : *function) {
      std::map<std::string, std::uint32_t> kinds;
      for (llvm::Instruction& instruction : block) ++kinds[kind_of(unit, instruction)];
      kinds.erase("");
      Builder builder(block.getTerminator());
      call_service<Service::count_block>(builder, SiteId{0}, builder.getInt32(unit.image.blocks.size()));
      unit.image.blocks.push_back(std::move(kinds));
    }
  }
}

}  // namespace simgpu::sim
