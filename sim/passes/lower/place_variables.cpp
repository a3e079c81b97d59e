#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/ReplaceConstant.h>

#include "abi/abi.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/gpu_stack.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::sim {
namespace {

using Kind = Variable::Kind;

class Placer {
 public:
  explicit Placer(Unit& unit) : unit_(unit), image_(unit.image) {}

  void run() {
    for (llvm::Function* function : unit_.functions()) {
      if (function == unit_.item) {
        place_private_variables();
      } else {
        place_on_stack(*function);
      }
    }
    std::vector<llvm::Constant*> globals;
    for (llvm::GlobalVariable& global : unit_.ir.globals()) {
      if (unit_.declaration_of(global)) globals.push_back(&global);
    }
    llvm::convertUsersOfConstantsToInstructions(globals);
    for (llvm::Constant* global : globals) place_global(*llvm::cast<llvm::GlobalVariable>(global));
    compiler::remove_unused(unit_.ir);
  }

 private:
  std::uint32_t add(Variable variable) {
    image_.variables.push_back(std::move(variable));
    return static_cast<std::uint32_t>(image_.variables.size() - 1);
  }

  static std::uint64_t reserve(std::uint64_t& used, std::uint64_t size, llvm::Align alignment) {
    const std::uint64_t offset = round_up(used, alignment.value());
    used = llvm::SaturatingAdd(offset, size);
    return offset;
  }

  Variable describe(const llvm::AllocaInst& storage, Kind kind) const {
    Variable variable = unit_.declaration_of(storage).value_or(Variable{});
    variable.kind = kind;
    variable.size = storage.getAllocationSize(unit_.ir.getDataLayout()).value_or(llvm::TypeSize::getZero());
    return variable;
  }

  llvm::Value* address_of(Builder& builder, std::uint32_t index) {
    llvm::Value* addresses = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, addresses));
    llvm::Value* address = load_fixed(builder, builder.getPtrTy(), addresses, index * sizeof(std::uint64_t));
    unit_.placed[address] = index;
    return address;
  }

  void place_private_variables() {
    const auto storages = compiler::collect<llvm::AllocaInst>(*unit_.item);
    const auto first = static_cast<std::uint32_t>(image_.variables.size());
    llvm::Align widest;
    for (const llvm::AllocaInst* storage : storages) {
      Variable variable = describe(*storage, Kind::private_);
      variable.offset = reserve(image_.private_bytes, variable.size, storage->getAlign());
      widest = std::max(widest, storage->getAlign());
      add(std::move(variable));
    }
    reserve(image_.private_bytes, 0, widest);
    image_.suspends = llvm::any_of(llvm::instructions(*unit_.item), [](const auto& i) { return is_wait(&i); });
    for (std::uint32_t i = 0; i < storages.size(); ++i) {
      Builder builder(storages[i]);
      llvm::Value* address = address_of(builder, first + i);
      if (!unit_.checked && image_.suspends) {
        address =
            builder.CreatePtrAdd(address, builder.CreateMul(item_of(builder), builder.getInt64(image_.private_bytes)));
      }
      compiler::replace(storages[i], address);
    }
  }

  void place_on_stack(llvm::Function& function) {
    const auto storages = compiler::collect<llvm::AllocaInst>(function);
    if (storages.empty() && !function.hasFnAttribute(recursive_attribute)) return;
    Builder builder(&function.front().front());
    if (llvm::DISubprogram* scope = function.getSubprogram()) {
      builder.SetCurrentDebugLocation(llvm::DILocation::get(function.getContext(), scope->getLine(), 0, scope));
    }
    call_service<Service::enter_call>(builder);
    std::uint64_t bytes = 0;
    for (llvm::AllocaInst* storage : storages) {
      const std::uint32_t index = add(describe(*storage, Kind::stack));
      llvm::Value* address = call_service<Service::push>(builder, {}, builder.getInt32(index));
      if (!may_be_in_registers(*storage, image_.variables[index].size)) bytes += image_.variables[index].size;
      unit_.placed[address] = index;
      storage->replaceAllUsesWith(address);
    }
    for (llvm::AllocaInst* storage : storages) storage->eraseFromParent();
    if (function.hasFnAttribute(recursive_attribute)) {
      image_.recursive = true;
      if (unit_.checked) count_gpu_stack(function, bytes);
    }
    for (auto* exit : compiler::collect<llvm::ReturnInst>(function)) {
      builder.SetInsertPoint(exit);
      call_service<Service::leave_call>(builder);
    }
  }

  std::uint32_t add_global(const llvm::GlobalVariable& global) {
    Variable variable = unit_.declaration_of(global).value_or(Variable{});
    if (variable.kind == Kind::local)
      variable.offset = reserve(image_.local_bytes, variable.size, global.getAlign().valueOrOne());
    if (variable.kind != Kind::dynamic_local) return add(std::move(variable));
    // Every `extern __shared__` array is the same memory.
    if (!dynamic_local_) dynamic_local_ = add(std::move(variable));
    return *dynamic_local_;
  }

  void place_global(llvm::GlobalVariable& global) {
    std::optional<std::uint32_t> index;
    llvm::DenseMap<llvm::Function*, llvm::Value*> addresses;
    for (llvm::Use& use : llvm::make_early_inc_range(global.uses())) {
      auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
      if (user == nullptr) continue;
      if (!index) index = add_global(global);
      llvm::Value*& address = addresses[user->getFunction()];
      if (address == nullptr) {
        Builder builder(&user->getFunction()->front().front());
        address = builder.CreateAddrSpaceCast(address_of(builder, *index), global.getType());
      }
      use = address;
    }
  }

  Unit& unit_;
  KernelImage& image_;
  std::optional<std::uint32_t> dynamic_local_;
};

}  // namespace

void place_variables(Unit& unit) { Placer(unit).run(); }

}  // namespace simgpu::sim
