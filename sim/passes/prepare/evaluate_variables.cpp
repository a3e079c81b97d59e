#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

#include <cstring>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/prepare/globals.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

using Indices = llvm::DenseMap<const llvm::Value*, std::uint32_t>;

/// Writes one variable's first value.
struct Writer {
  const llvm::DataLayout& layout;
  const Indices& indices;
  ProgramVariable& variable;

  void write_bytes(const void* bytes, std::size_t count, std::uint64_t offset) {
    variable.bytes.resize(std::max<std::size_t>(variable.bytes.size(), offset + count));
    std::memcpy(&variable.bytes[offset], bytes, count);
  }

  void write_number(const llvm::APInt& number, std::uint64_t offset) {
    write_bytes(number.getRawData(), (number.getBitWidth() + 7) / 8, offset);
  }

  void write_address(const llvm::Constant* value, std::uint64_t offset) {
    llvm::APInt added(64, 0);
    while (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(value)) {
      const auto* step = llvm::dyn_cast<llvm::GEPOperator>(expression);
      if (step != nullptr ? !step->accumulateConstantOffset(layout, added) : !expression->isCast()) break;
      value = expression->getOperand(0);
    }
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value)) {
      added += number->getValue().zextOrTrunc(64);
    } else if (const auto target = indices.find(value); target != indices.end()) {
      variable.relocations.push_back({offset, target->second});
    } else if (!value->isNullValue()) {
      fail(Errc::unsupported, "the simulator cannot compute the first value of variable `{}`", variable.name);
    }
    write_number(added, offset);
  }

  void write(const llvm::Constant* value, std::uint64_t offset) {
    if (value->isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value)) {
      write_number(integer->getValue(), offset);
    } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value)) {
      write_number(real->getValue().bitcastToAPInt(), offset);
    } else if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(value)) {
      write_bytes(data->getRawDataValues().data(), data->getRawDataValues().size(), offset);
    } else if (llvm::isa<llvm::ConstantAggregate>(value)) {
      auto* record = llvm::dyn_cast<llvm::StructType>(value->getType());
      for (unsigned i = 0; i < value->getNumOperands(); ++i) {
        const llvm::Constant* part = value->getAggregateElement(i);
        write(part, offset + (record != nullptr ? layout.getStructLayout(record)->getElementOffset(i)
                                                : layout.getTypeAllocSize(part->getType()) * i));
      }
    } else {
      write_address(value, offset);
    }
  }
};

}  // namespace

ProgramImage evaluate_variables(llvm::Module& module) {
  number_functions(module);
  Indices indices;
  for (const llvm::GlobalVariable& global : module.globals()) indices.try_emplace(&global, indices.size());
  ProgramImage image;
  for (const llvm::GlobalVariable& global : module.globals()) {
    ProgramVariable& variable = image.emplace_back();
    if (global.isDeclaration() || compiler::is_library(global)) continue;
    const Variable described = describe_global(global);
    const bool constant = global.isConstant() || global.getAddressSpace() == compiler::constant_space;
    variable = {global.getName().str(), described.name, described.element, constant, described.size, described.skew};
    Writer{module.getDataLayout(), indices, variable}.write(global.getInitializer(), 0);
  }
  return image;
}

}  // namespace simgpu::sim
