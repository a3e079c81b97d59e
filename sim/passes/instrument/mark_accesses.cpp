#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "abi/abi.hpp"
#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "passes/instrument/scopes.hpp"
#include "passes/instrument/subscripts.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// Whether the pointer is a mark's result, the arguments, or one of the library's own tables.
bool is_host_address(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return llvm::all_of(objects, [](const llvm::Value* object) {
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object);
    return global != nullptr ? compiler::is_library(*global)
                             : is_call_of(object, primitive::access) || is_call_of(object, primitive::arguments);
  });
}

/// A struct that a call returns is stored member by member.
bool is_struct_copy(const llvm::Value* stored) {
  const auto* member = llvm::dyn_cast<llvm::ExtractValueInst>(stored);
  return stored->getType()->isAggregateType() ||
         (member != nullptr && llvm::isa<llvm::CallInst>(member->getAggregateOperand()));
}

/// Whether it has the form `*p = *p & mask | bits`.
bool is_merge(llvm::StoreInst& store) {
  using namespace llvm::PatternMatch;
  llvm::Value* source = nullptr;
  if (!match(store.getValueOperand(), m_Or(m_And(m_Load(m_Value(source)), m_Value()), m_Value()))) return false;
  const auto mark = mark_of(source);
  return (mark ? mark->pointer() : source)->stripPointerCasts() == store.getPointerOperand()->stripPointerCasts();
}

std::uint32_t traits_of(llvm::Instruction& access) {
  unsigned traits = (access.isAtomic() ? is_atomic : 0) | (access.isVolatile() ? is_volatile : 0);
  if (llvm::isa<llvm::AtomicCmpXchgInst>(access)) traits |= compares;
  if (has_total_order(access)) traits |= is_total;
  if (llvm::isa<llvm::MemTransferInst>(access)) traits |= copies;
  const llvm::Function& function = *access.getFunction();
  if (function.hasFnAttribute(compiler::asynchronous_attribute)) traits |= copies | is_asynchronous;
  if (function.hasFnAttribute(compiler::read_only_note) || access.hasMetadata(compiler::read_only_note))
    traits |= is_read_only;
  if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
      pointer != nullptr && names_member(pointer))
    traits |= is_member;
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    if (is_struct_copy(store->getValueOperand()) || store->hasMetadata(compiler::copies_note)) traits |= copies;
    if (is_merge(*store)) traits |= merges;
  }
  return traits;
}

/// OpenCL demands a type's whole alignment. CUDA's widest access has 16 bytes, whatever a type promises.
std::uint64_t widest_alignment(const llvm::Module& ir) {
  const auto units = ir.debug_compile_units();
  return units.empty() || compiler::is_opencl(**units.begin()) ? base_alignment : 16;
}

class Marker {
 public:
  Marker(llvm::Instruction* access, bool even_proven) : access_(access), builder_(access), even_proven_(even_proven) {}

  void run() {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(access_)) {
      mark_simple(load, load->getType(), AccessKind::read);
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(access_)) {
      mark_simple(store, store->getValueOperand()->getType(), AccessKind::write);
    } else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(access_)) {
      mark_simple(update, update->getType(), AccessKind::update);
    } else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(access_)) {
      mark_simple(exchange, exchange->getNewValOperand()->getType(), AccessKind::update);
    } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(access_)) {
      mark_block(block);
    }
  }

 private:
  /// Returns null if no mark is needed.
  llvm::Value* mark(llvm::Value* pointer, llvm::Value* size, llvm::Align align, AccessKind kind) {
    // An access that is marked late has been proven aligned, or made by the optimiser.
    const auto alignment =
        static_cast<std::uint32_t>(even_proven_ ? 1 : std::min(align.value(), widest_alignment(*access_->getModule())));
    if (is_host_address(pointer) || (!even_proven_ && is_proven(pointer, size, alignment, *access_))) {
      return nullptr;
    }
    return call_named(builder_, primitive::access, builder_.getPtrTy(),
                      {builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy()), size, builder_.getInt32(alignment),
                       builder_.getInt32(static_cast<std::uint32_t>(kind)), builder_.getInt32(traits_of(*access_)),
                       builder_.getInt32(order_of(*access_)), builder_.getInt32(scope_of(*access_))});
  }

  template <class Instruction>
  void mark_simple(Instruction* access, llvm::Type* type, AccessKind kind) {
    llvm::Value* size = builder_.getInt64(access->getDataLayout().getTypeStoreSize(type));
    llvm::Value* marked = mark(access->getPointerOperand(), size, access->getAlign(), kind);
    if (marked == nullptr) return;
    access->setOperand(Instruction::getPointerOperandIndex(), marked);
    access->setAlignment(llvm::Align(1));
  }

  void mark_block(llvm::MemIntrinsic* block) {
    llvm::Value* length = builder_.CreateZExt(block->getLength(), builder_.getInt64Ty());
    const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(length);
    const auto mark_side = [&](unsigned operand, AccessKind kind) {
      llvm::Value* pointer = block->getArgOperand(operand);
      llvm::Value* marked = mark(pointer, length, block->getParamAlign(operand).valueOrOne(), kind);
      block->setAttributes(block->getAttributes().removeParamAttributes(block->getContext(), operand));
      if (marked == nullptr) return;
      block->setArgOperand(operand, builder_.CreateAddrSpaceCast(marked, pointer->getType()));
      if (fixed != nullptr && fixed->getZExtValue() <= longest_sink) return;
      llvm::Value* nothing = llvm::Constant::getNullValue(block->getLength()->getType());
      block->setLength(builder_.CreateSelect(builder_.CreateIsNull(marked), nothing, block->getLength()));
    };
    if (llvm::isa<llvm::MemTransferInst>(block)) mark_side(1, AccessKind::read);
    mark_side(0, AccessKind::write);
  }

  llvm::Instruction* access_;
  Builder builder_;
  bool even_proven_;
};

}  // namespace

bool is_proven(const llvm::Value* pointer, const llvm::Value* size, std::uint32_t alignment,
               const llvm::Instruction& at) {
  const llvm::DataLayout& layout = at.getDataLayout();
  llvm::APInt offset(64, 0);
  const auto* variable =
      llvm::dyn_cast<llvm::AllocaInst>(pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
  const auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(size);
  const auto room = variable != nullptr ? variable->getAllocationSize(layout) : std::nullopt;
  if (!room || bytes == nullptr || bytes->getZExtValue() > *room || offset.ugt(*room - bytes->getZExtValue()))
    return false;
  const bool is_aligned =
      offset.urem(alignment) == 0 && (!variable->getAllocatedType()->isArrayTy() || variable->getAlign() >= alignment);
  return is_aligned && is_in_scope(*variable, at) && subscripts_of(pointer).empty();
}

std::vector<Mark> marks_in(llvm::Function& function) {
  std::vector<Mark> marks;
  for (auto* call : compiler::collect<llvm::CallInst>(function)) {
    if (is_call_of(call, primitive::access)) marks.emplace_back(call);
  }
  return marks;
}

std::optional<Mark> mark_of(llvm::Value* pointer) {
  llvm::Value* root = llvm::getUnderlyingObject(pointer, 0);
  if (!is_call_of(root, primitive::access)) return std::nullopt;
  return Mark(llvm::cast<llvm::CallInst>(root));
}

void add_marks(llvm::Function& function, bool even_proven) {
  for (auto* instruction : compiler::collect<llvm::Instruction>(function)) Marker(instruction, even_proven).run();
}

void mark_accesses(Unit& unit) {
  for (llvm::Function* function : unit.functions()) add_marks(*function, false);
}

}  // namespace simgpu::sim
