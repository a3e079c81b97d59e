#include <llvm/IR/IRBuilder.h>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "compiler/passes/passes.hpp"

namespace simgpu::compiler {
namespace {

/// Neighbouring lanes, which one access can serve.
struct Run {
  unsigned first;
  unsigned count;
};

std::vector<Run> runs_of(const std::vector<bool>& lanes) {
  std::vector<Run> runs;
  for (unsigned lane = 0; lane < lanes.size(); ++lane) {
    if (!lanes[lane]) continue;
    if (lane == 0 || !lanes[lane - 1]) runs.push_back({lane, 0});
    ++runs.back().count;
  }
  return runs;
}

/// Narrows one load of a whole vector, together with the store that writes it back, if there is one.
class Narrower {
 public:
  explicit Narrower(llvm::LoadInst* load)
      : load_(load),
        type_(llvm::cast<llvm::FixedVectorType>(load->getType())),
        lane_bytes_(type_->getScalarSizeInBits() / 8),
        builder_(load) {}

  void run() {
    if (load_->use_empty()) {  // every lane is overwritten
      load_->eraseFromParent();
      return;
    }
    if (!load_->hasOneUse() || !reaches_unchanged(load_->user_back())) return;
    llvm::Instruction* user = load_->user_back();
    if (user->getOperand(0) != load_) return;
    builder_.SetInsertPoint(user);
    auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user);
    if (llvm::isa<llvm::ExtractElementInst>(user)) {
      replace(user, load_at(user->getOperand(1), type_->getElementType()));
    } else if (shuffle != nullptr && llvm::isa<llvm::UndefValue>(shuffle->getOperand(1))) {
      narrow_swizzle(shuffle);
    } else {
      narrow_update(user);
    }
    if (load_->use_empty()) load_->eraseFromParent();
  }

 private:
  [[nodiscard]] bool reaches_unchanged(const llvm::Instruction* user) const {
    const llvm::Instruction* next = load_->getNextNode();
    while (next != nullptr && next != user && !next->mayWriteToMemory()) next = next->getNextNode();
    return next == user;
  }

  llvm::Value* address(llvm::Value* lane) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(lane);
    if (constant != nullptr && constant->getValue().ult(type_->getNumElements()))
      return builder_.CreateGEP(type_->getElementType(), load_->getPointerOperand(), lane);
    // The builder would fold one whose operands are constants, and a constant can have no note.
    auto* place =
        builder_.Insert(llvm::GetElementPtrInst::Create(type_->getElementType(), load_->getPointerOperand(), lane));
    llvm::Metadata* lanes = llvm::ConstantAsMetadata::get(builder_.getInt32(type_->getNumElements()));
    place->setMetadata(lanes_note, llvm::MDNode::get(builder_.getContext(), lanes));
    return place;
  }

  [[nodiscard]] llvm::Align alignment(const llvm::Value* lane) const {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(lane);
    return llvm::commonAlignment(load_->getAlign(), lane_bytes_ * (constant != nullptr ? constant->getZExtValue() : 1));
  }

  llvm::Value* load_at(llvm::Value* lane, llvm::Type* type) {
    return builder_.CreateAlignedLoad(type, address(lane), alignment(lane), load_->isVolatile());
  }

  void store_at(llvm::Value* lane, llvm::Value* value) {
    builder_.CreateAlignedStore(value, address(lane), alignment(lane), load_->isVolatile());
  }

  void narrow_swizzle(llvm::ShuffleVectorInst* swizzle) {
    std::vector<bool> used(type_->getNumElements());
    for (const int lane : swizzle->getShuffleMask()) {
      if (lane >= 0 && static_cast<std::size_t>(lane) < used.size()) used[lane] = true;
    }
    if (llvm::all_of(used, std::identity())) return;
    llvm::Value* vector = llvm::Constant::getNullValue(type_);
    for (const auto [first, count] : runs_of(used)) {
      llvm::Value* part = load_at(builder_.getInt32(first), llvm::FixedVectorType::get(type_->getElementType(), count));
      for (unsigned i = 0; i < count; ++i) {
        vector = builder_.CreateInsertElement(vector, builder_.CreateExtractElement(part, i), first + i);
      }
    }
    swizzle->setOperand(0, vector);
  }

  void narrow_update(llvm::Instruction* update) {
    auto* store = llvm::dyn_cast_or_null<llvm::StoreInst>(update->getNextNode());
    if (store == nullptr || !update->hasOneUse() || store->getValueOperand() != update || update->getType() != type_ ||
        store->getPointerOperand() != load_->getPointerOperand()) {
      return;
    }
    builder_.SetInsertPoint(store);
    if (llvm::isa<llvm::InsertElementInst>(update)) {
      store_at(update->getOperand(2), update->getOperand(1));
    } else if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(update)) {
      if (!store_changed_lanes(shuffle)) return;
    } else {
      return;
    }
    store->eraseFromParent();
    update->eraseFromParent();
  }

  bool store_changed_lanes(llvm::ShuffleVectorInst* update) {
    const int lanes = static_cast<int>(type_->getNumElements());
    std::vector<bool> changed(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      changed[lane] = update->getMaskValue(lane) != lane;
      if (changed[lane] && update->getMaskValue(lane) < lanes) return false;
    }
    for (const auto [first, count] : runs_of(changed)) {
      llvm::SmallVector<int> mask(update->getShuffleMask().slice(first, count));
      for (int& lane : mask) lane -= lanes;
      store_at(builder_.getInt32(first), builder_.CreateShuffleVector(update->getOperand(1), mask));
    }
    return true;
  }

  llvm::LoadInst* load_;
  llvm::FixedVectorType* type_;
  std::uint64_t lane_bytes_;
  llvm::IRBuilder<> builder_;
};

}  // namespace

void narrow_lane_accesses(llvm::Module& module) {
  for (auto* load : collect<llvm::LoadInst>(module)) {
    llvm::Type* type = load->getType();
    const bool variable = llvm::isa<llvm::AllocaInst>(load->getPointerOperand());
    if (type->isVectorTy() && type->getScalarSizeInBits() >= 8 && !variable) Narrower(load).run();
  }
}

}  // namespace simgpu::compiler
