/// A mark is a call of `primitive::access` between a pointer and the access through it.
#pragma once

#include <llvm/IR/Instructions.h>

#include <optional>
#include <vector>

#include <llvm/IR/Constants.h>
#include "abi/site.hpp"

namespace simgpu::sim {

/// A failed copy of up to this many bytes goes to a sink. A longer one is skipped.
inline constexpr std::uint64_t longest_sink = 1 << 20;

class Mark {
 public:
  explicit Mark(llvm::CallInst* call) : call_(call) {}

  [[nodiscard]] llvm::CallInst* call() const { return call_; }
  [[nodiscard]] llvm::Value* pointer() const { return call_->getArgOperand(0); }
  [[nodiscard]] llvm::Value* size() const { return call_->getArgOperand(1); }
  [[nodiscard]] std::uint32_t alignment() const { return number(2); }
  [[nodiscard]] AccessKind kind() const { return static_cast<AccessKind>(number(3)); }
  /// Of `AccessTrait`.
  [[nodiscard]] std::uint32_t traits() const { return number(4); }
  [[nodiscard]] bool has(unsigned trait) const { return (traits() & trait) != 0; }
  void add(unsigned trait) const {
    call_->setArgOperand(4, llvm::ConstantInt::get(call_->getArgOperand(4)->getType(), traits() | trait));
  }
  [[nodiscard]] MemoryOrder order() const { return static_cast<MemoryOrder>(number(5)); }
  [[nodiscard]] MemoryScope scope() const { return static_cast<MemoryScope>(number(6)); }
  /// The load, store or atomic that goes through it, if it is a `T`.
  template <class T>
  [[nodiscard]] T* access() const {
    for (llvm::User* user : call_->users()) {
      if (llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(user))
        return llvm::dyn_cast<T>(user);
    }
    return nullptr;
  }

 private:
  [[nodiscard]] std::uint32_t number(unsigned operand) const {
    return static_cast<std::uint32_t>(llvm::cast<llvm::ConstantInt>(call_->getArgOperand(operand))->getZExtValue());
  }

  llvm::CallInst* call_;
};

std::vector<Mark> marks_in(llvm::Function& function);
/// The mark that a pointer comes from, if it does.
std::optional<Mark> mark_of(llvm::Value* pointer);

/// Marks each access that has no mark and does not use a host address, and lets it assume no alignment.
/// With `even_proven`, that includes those that `is_proven` accepts.
void add_marks(llvm::Function& function, bool even_proven);

/// Whether the access that `at` makes lies in one of the function's own variables, and is lawful, whatever the
/// kernel's inputs.
bool is_proven(const llvm::Value* pointer, const llvm::Value* size, std::uint32_t alignment,
               const llvm::Instruction& at);

}  // namespace simgpu::sim
