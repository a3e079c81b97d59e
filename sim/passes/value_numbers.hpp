#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include <cstdint>

namespace simgpu::sim {

/// Which of a function's values are computed alike. The source's repeated expressions are still apart in the IR.
class ValueNumbers {
 public:
  /// When two plain loads of one address count as one value.
  enum class Loads : std::uint8_t { always, with_no_write_between };

  ValueNumbers(llvm::Function& function, Loads loads);

  /// The first value that is computed as this one is. A mark counts as its pointer.
  [[nodiscard]] const llvm::Value* leader_of(const llvm::Value* value) const {
    const llvm::Value* leader = leaders_.lookup(value);
    return leader != nullptr ? leader : value->stripPointerCasts();
  }

 private:
  llvm::DenseMap<const llvm::Value*, const llvm::Value*> leaders_;
};

}  // namespace simgpu::sim
