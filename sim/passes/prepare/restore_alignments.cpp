// For `*(float4*)&floats[i]`, Clang keeps the alignment that it knows of the array, and would split the access. nvcc
// trusts the cast. The IR has lost the cast, but the debug information lists every type that is cast to, and only an
// access that the source makes by a type has a tag for alias analysis.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <map>

#include "compiler/debug_types.hpp"
#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/subscripts.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

class Restorer {
 public:
  explicit Restorer(const llvm::Module& module) : layout_(module.getDataLayout()) {
    for (const llvm::DICompileUnit* unit : module.debug_compile_units()) {
      for (const llvm::DIScope* retained : unit->getRetainedTypes()) {
        const auto* type = llvm::dyn_cast<llvm::DIType>(retained);
        if (type == nullptr) continue;
        const compiler::TypeLayout cast = compiler::layout_behind(type);
        if (!llvm::isPowerOf2_64(cast.alignment)) continue;
        std::uint64_t& least = least_.try_emplace({cast.is_record, cast.size}, cast.alignment).first->second;
        least = std::min(least, cast.alignment);
      }
    }
  }

  void visit(llvm::Instruction& instruction) const {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) visit_simple(*load);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) visit_simple(*store);
    auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction);
    if (copy == nullptr || !copy->hasMetadata(llvm::LLVMContext::MD_tbaa_struct)) return;
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
    if (length == nullptr) return;
    copy->setDestAlignment(needed(copy->getRawDest(), true, length->getZExtValue(), copy->getDestAlign().valueOrOne()));
    copy->setSourceAlignment(
        needed(copy->getRawSource(), true, length->getZExtValue(), copy->getSourceAlign().valueOrOne()));
  }

 private:
  /// A member has the alignment of its struct, which may be packed.
  template <class Access>
  void visit_simple(Access& access) const {
    const llvm::MDNode* tag = access.getMetadata(llvm::LLVMContext::MD_tbaa);
    if (tag == nullptr || tag->getOperand(0) != tag->getOperand(1) || names_member(access.getPointerOperand())) return;
    const std::uint64_t size = layout_.getTypeAllocSize(llvm::getLoadStoreType(&access));
    access.setAlignment(needed(access.getPointerOperand(), false, size, access.getAlign()));
  }

  /// Whether an access of this size may be to the type, or to a part of it, with no cast.
  [[nodiscard]] bool has_part(llvm::Type* type, bool is_record, std::uint64_t size) const {
    if (type->isSized() && !type->isArrayTy() && type->isStructTy() == is_record &&
        layout_.getTypeAllocSize(type) == size)
      return true;
    return llvm::any_of(type->subtypes(), [&](llvm::Type* part) { return has_part(part, is_record, size); });
  }

  [[nodiscard]] bool is_cast(const llvm::Value* pointer, bool is_record, std::uint64_t size) const {
    const auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer);
    if (step != nullptr && step->getResultElementType()->isSingleValueType() && llvm::isa<llvm::Instruction>(step) &&
        layout_.getTypeAllocSize(step->getResultElementType()) < size) {
      return true;
    }
    const llvm::Value* root = llvm::getUnderlyingObject(pointer, 0);
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(root))
      return !has_part(variable->getAllocatedType(), is_record, size);
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
    // A first value has a type of its own, which may have lost the structs.
    return global != nullptr && !has_part(global->getValueType(), is_record, size) && !global->hasPrivateLinkage();
  }

  [[nodiscard]] llvm::Align needed(const llvm::Value* pointer, bool is_record, std::uint64_t size,
                                   llvm::Align known) const {
    const auto least = least_.find({is_record, size});
    const bool needs_more = least != least_.end() && known < least->second && is_cast(pointer, is_record, size);
    return needs_more ? llvm::Align(least->second) : known;
  }

  const llvm::DataLayout& layout_;
  std::map<std::pair<bool, std::uint64_t>, std::uint64_t> least_;  // among the records, or the others, of a size
};

}  // namespace

void restore_alignments(Unit& unit) {
  if (!unit.checked) return;
  const Restorer restorer(unit.ir);
  for (llvm::Function* function : unit.functions()) {
    if (compiler::is_library(*function)) continue;
    for (llvm::Instruction& instruction : llvm::instructions(*function)) restorer.visit(instruction);
  }
}

}  // namespace simgpu::sim
