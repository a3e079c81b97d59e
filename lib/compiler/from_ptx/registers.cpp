#include "compiler/from_ptx/registers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "compiler/from_ptx/expression.hpp"

namespace simgpu::ptx {

Registers::Registers(Builder& builder, Table& table, RegisterScopes& scopes)
    : builder_(builder), table_(table), scopes_(scopes) {
  if (scopes_.empty()) open_scope();
}

void Registers::close_scope() {
  if (scopes_.size() > 1) scopes_.pop_back();
}

void Registers::declare(const std::string& name, bool is_predicate) {
  Builder at_start(&builder_.GetInsertBlock()->getParent()->front().front());
  at_start.SetCurrentDebugLocation({});
  llvm::Value* cell = at_start.CreateAlloca(builder_.getInt64Ty());
  at_start.CreateStore(builder_.getInt64(0), cell);
  (name.starts_with('$') ? operands_ : scopes_.back())[name] = {cell, is_predicate};
}

Register Registers::find(llvm::StringRef name) const {
  for (const auto& scope : llvm::reverse(scopes_)) {
    if (scope.contains(name)) return scope.at(name);
  }
  return operands_.lookup(name);
}

llvm::Value* Registers::reinterpret(llvm::Value* value, llvm::Type* type) {
  if (value->getType() == type) return value;
  const auto bits_of = [&](llvm::Type* of) {
    if (of->isAggregateType()) throw Unsupported("inline PTX with an operand that is no number or pointer");
    return builder_.getIntNTy(of->isPointerTy() ? 64 : static_cast<unsigned>(of->getPrimitiveSizeInBits()));
  };
  llvm::Value* bits = builder_.CreateBitOrPointerCast(value, bits_of(value->getType()));
  return builder_.CreateBitOrPointerCast(builder_.CreateZExtOrTrunc(bits, bits_of(type)), type);
}

llvm::Value* Registers::read(llvm::StringRef name, llvm::Type* type) {
  if (name.starts_with("!") && find(name.drop_front().ltrim()).cell != nullptr)
    return reinterpret(builder_.CreateNot(read_predicate(name.drop_front().ltrim())), type);
  if (llvm::Value* cell = find(name).cell) return reinterpret(builder_.CreateLoad(builder_.getInt64Ty(), cell), type);
  if (name == "WARP_SZ") name = "%warpsize";
  if (name.consume_front("%")) {
    std::string entry = "sreg_" + name.str();
    std::ranges::replace(entry, '.', '_');
    llvm::Function* special = table_.find(entry);
    if (special == nullptr) throw Unsupported(fmt::format("the PTX register `%{}`", name.str()));
    return reinterpret(builder_.CreateCall(special), type);
  }

  llvm::StringRef digits = name;
  std::uint64_t number = 0;
  const bool single = digits.consume_front_insensitive("0f");
  if ((single || digits.consume_front_insensitive("0d")) && !digits.getAsInteger(16, number)) {
    llvm::Value* real = reinterpret(builder_.getInt64(number), single ? builder_.getFloatTy() : builder_.getDoubleTy());
    return type->isFloatingPointTy() ? builder_.CreateFPCast(real, type) : reinterpret(real, type);
  }
  digits = name.rtrim('U');
  const bool negative = digits.consume_front("-");
  const bool is_integer = !digits.ltrim().getAsInteger(0, number);
  if (is_integer && !type->isFloatingPointTy())
    return reinterpret(builder_.getInt64(negative ? 0 - number : number), type);
  if (double real = 0; !name.getAsDouble(real)) {
    llvm::Type* own = type->isDoubleTy() || type->isIntegerTy(64) ? builder_.getDoubleTy() : builder_.getFloatTy();
    return reinterpret(llvm::ConstantFP::get(own, real), type);
  }
  if (type->isFloatingPointTy()) throw Unsupported(fmt::format("the PTX operand `{}`", name.str()));
  return reinterpret(evaluate(builder_, name, [&](llvm::StringRef atom) { return read(atom, builder_.getInt64Ty()); }),
                     type);
}

llvm::Value* Registers::read(const Operand& operand, llvm::Type* type) {
  if (operand.kind != Operand::Kind::vector && operand.kind != Operand::Kind::address) return read(operand.text, type);
  if (operand.kind != Operand::Kind::vector || !type->isIntegerTy())
    throw Unsupported("a PTX operand of the wrong form");
  const unsigned width = type->getIntegerBitWidth() / operand.parts.size();
  llvm::Value* packed = llvm::ConstantInt::get(type, 0);
  for (std::size_t i = 0; i < operand.parts.size() && width != 0; ++i) {
    llvm::Value* part = builder_.CreateZExt(read(operand.parts[i], builder_.getIntNTy(width)), type);
    packed = builder_.CreateOr(packed, builder_.CreateShl(part, i * width));
  }
  return packed;
}

llvm::Value* Registers::read_predicate(llvm::StringRef name) { return read(name, builder_.getInt1Ty()); }

llvm::Value* Registers::read_address(const Operand& operand, bool may_be_shared) {
  if (operand.kind != Operand::Kind::address) throw Unsupported("a PTX address that is not in brackets");
  llvm::Value* address = read(operand.parts.front(), builder_.getPtrTy());
  if (may_be_shared) address = builder_.CreateCall(table_.find("cvta_shared_u64"), {address});
  for (std::size_t i = 1; i < operand.parts.size(); ++i) {
    llvm::Value* offset = read(operand.parts[i], builder_.getInt32Ty());
    address = builder_.CreatePtrAdd(address, builder_.CreateSExt(offset, builder_.getInt64Ty()));
  }
  return address;
}

void Registers::write(llvm::StringRef name, llvm::Value* value) {
  if (name == "_") return;
  llvm::Value* cell = find(name).cell;
  if (cell == nullptr)
    throw Unsupported(fmt::format("a write to `{}`, which no `asm` statement of its function declares", name.str()));
  builder_.CreateStore(reinterpret(value, builder_.getInt64Ty()), cell);
}

void Registers::write(const Operand& operand, llvm::Value* value) {
  if (operand.kind == Operand::Kind::single) return write(operand.parts.front(), value);
  if (operand.kind == Operand::Kind::address || !value->getType()->isIntegerTy())
    throw Unsupported("a PTX operand of the wrong form");
  const unsigned width = value->getType()->getIntegerBitWidth() / operand.parts.size();
  for (std::size_t i = 0; i < operand.parts.size() && width != 0; ++i) {
    write(operand.parts[i], builder_.CreateTrunc(builder_.CreateLShr(value, i * width), builder_.getIntNTy(width)));
  }
}

}  // namespace simgpu::ptx
