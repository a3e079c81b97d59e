// Only entries and the arms of branches are counted. Any block runs as often as the arms that lead to it without
// another branch, so a loop pays for one count in each turn.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <set>

#include "compiler/clang/inputs.hpp"
#include "compiler/device_library.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "support/text.hpp"

namespace simgpu::sim {
namespace {

using llvm::BasicBlock;
using Place = MeasureMap::Place;
using Sum = std::vector<std::uint32_t>;

/// Clang leaves a scope through a switch on a variable of its own.
bool is_cleanup(llvm::Instruction& branch) {
  auto* load = llvm::isa<llvm::SwitchInst>(branch) ? llvm::dyn_cast<llvm::LoadInst>(branch.getOperand(0)) : nullptr;
  return load != nullptr && llvm::isa<llvm::AllocaInst>(load->getPointerOperand()) &&
         llvm::findDVRDeclares(load->getPointerOperand()).empty();
}

class Mapper {
 public:
  explicit Mapper(const Module& program) : program_(program) {}

  void add(llvm::Function& function) {
    const llvm::DISubprogram* head = function.getSubprogram();
    if (head == nullptr || function.isDeclaration() || compiler::is_library(function) || head->isArtificial()) return;
    const auto start = place_of(head->getFilename(), head->getLine());
    auto lines = lines_in(function);
    if (start) lines[*start].insert(&function.front());
    if (lines.empty()) return;

    const std::uint32_t entry = new_count();
    sums_ = {{&function.front(), {entry}}};
    if (start) map.functions.push_back({*start, function.getName().str(), entry});
    number_arms(function);
    for (const auto& [place, blocks] : lines) {
      std::set<Sum> sums;
      for (BasicBlock* block : blocks) sums.insert(sum_of(block));
      map.lines.push_back({place, {sums.begin(), sums.end()}});
    }
    count_at(function.front(), entry);
    for (const auto& [edge, count] : arms_) count_at(block_on(edge.first, edge.second), count);
  }

  MeasureMap map;

 private:
  std::uint32_t new_count() { return static_cast<std::uint32_t>(map.counts++); }

  /// Nothing unless the line is the user's.
  std::optional<Place> place_of(llvm::StringRef file, unsigned line) {
    const auto [known, is_new] = is_users_.try_emplace(file);
    if (is_new) {
      known->second = !file.starts_with("simgpu/") &&
                      (program_.files.contains(file.str()) || !compiler::is_library_header(file.str()));
    }
    if (line == 0 || !known->second) return std::nullopt;
    return map.place_of(file.str(), line, program_.files);
  }

  bool is_closing_brace(const llvm::DILocation& at) {
    const auto [known, is_new] = texts_.try_emplace(at.getFilename());
    if (const auto text = program_.files.find(at.getFilename().str()); is_new && text != program_.files.end())
      known->second = lines_of(text->second);
    const std::string_view line = at.getLine() - 1 < known->second.size() ? known->second[at.getLine() - 1] : "";
    return at.getColumn() - 1 < line.size() && line[at.getColumn() - 1] == '}';
  }

  std::map<Place, std::set<BasicBlock*>> lines_in(llvm::Function& function) {
    std::map<Place, std::set<BasicBlock*>> lines;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.isLifetimeStartOrEnd() || llvm::isa<llvm::PHINode, llvm::UnreachableInst>(instruction)) continue;
      for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
        const auto place = place_of(at->getFilename(), at->getLine());
        if (place && !is_closing_brace(*at)) lines[*place].insert(instruction.getParent());
      }
    }
    return lines;
  }

  void number_arms(llvm::Function& function) {
    arms_.clear();
    std::map<Place, std::uint32_t> ordinals;
    for (BasicBlock& block : function) {
      const llvm::SmallSetVector<BasicBlock*, 2> targets(llvm::succ_begin(&block), llvm::succ_end(&block));
      if (targets.size() < 2) continue;
      Sum counts;
      for (BasicBlock* target : targets) counts.push_back(arms_[{&block, target}] = new_count());
      const llvm::DILocation* at = block.getTerminator()->getDebugLoc();
      const auto place = at != nullptr ? place_of(at->getFilename(), at->getLine()) : std::nullopt;
      if (place && !is_cleanup(*block.getTerminator()) && !is_closing_brace(*at))
        map.branches.push_back({*place, at->getColumn(), ordinals[*place]++, std::move(counts)});
    }
  }

  const Sum& sum_of(BasicBlock* block) {
    const auto [known, is_new] = sums_.try_emplace(block);
    if (!is_new) return known->second;
    std::set<std::uint32_t> counts;
    for (BasicBlock* from : llvm::predecessors(block)) {
      if (const auto* arm = arms_.find({from, block}); arm != arms_.end()) {
        counts.insert(arm->second);
      } else {
        const Sum& earlier = sum_of(from);
        counts.insert(earlier.begin(), earlier.end());
      }
    }
    return known->second = {counts.begin(), counts.end()};
  }

  /// One that runs exactly when the edge is taken.
  static BasicBlock& block_on(BasicBlock* from, BasicBlock* to) {
    if (to->getUniquePredecessor() != nullptr) return *to;
    BasicBlock* between = llvm::SplitBlockPredecessors(to, {from}, "");
    between->getTerminator()->copyMetadata(*from->getTerminator(),
                                           {llvm::LLVMContext::MD_dbg, llvm::LLVMContext::MD_loop});
    return *between;
  }

  static void count_at(BasicBlock& block, std::uint32_t count) {
    Builder builder(&block, block.getFirstNonPHIOrDbgOrAlloca());
    call_named(builder, primitive::count, builder.getVoidTy(), {builder.getInt32(count)});
  }

  const Module& program_;
  llvm::StringMap<bool> is_users_;
  llvm::StringMap<std::vector<std::string_view>> texts_;
  // Of the function in hand.
  llvm::MapVector<std::pair<BasicBlock*, BasicBlock*>, std::uint32_t> arms_;
  std::map<const BasicBlock*, Sum> sums_;
};

}  // namespace

MeasureMap add_coverage_counts(llvm::Module& ir, const Module& program) {
  Mapper mapper(program);
  for (llvm::Function& function : ir) mapper.add(function);
  return std::move(mapper.map);
}

void cover_source(Unit& unit) {
  if (unit.image.hooks == Hooks::coverage) unit.image.measures = add_coverage_counts(unit.ir, unit.program);
}

}  // namespace simgpu::sim
