#include "compiler/from_ptx/registers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "compiler/from_ptx/expression.hpp"
#include "compiler/ir.hpp"

namespace simgpu::ptx {

Registers::Registers(Builder& builder, Table& table, RegisterScopes& scopes)
    : builder_(builder), table_(table), scopes_(scopes) {
  if (scopes_.empty()) open_scope();
}

void Registers::close_scope() {
  if (scopes_.size() > 1) scopes_.pop_back();
}

Register Registers::make(unsigned bits) {
  Builder at_start(&builder_.GetInsertBlock()->getParent()->front().front());
  at_start.SetCurrentDebugLocation({});
  llvm::AllocaInst* cell = at_start.CreateAlloca(builder_.getIntNTy(bits));
  at_start.CreateStore(builder_.getIntN(bits, 0), cell);
  return {cell};
}

void Registers::declare(const Declaration& declared) {
  RegisterScope& scope = scopes_.back();
  if (declared.count) {
    scope.numbered[declared.name] = {*declared.count, declared.bits, declared.lanes};
    return;
  }
  if (declared.lanes == 1) scope.names[declared.name] = make(declared.bits);
  for (unsigned lane = 0; declared.lanes != 1 && lane < declared.lanes; ++lane)
    scope.names[declared.name + '.' + "xyzw"[lane]] = make(declared.bits);
}

void Registers::declare_parameter(const Declaration& declared) {
  scopes_.back().names[declared.name] = {.cell = make(declared.bits).cell, .is_parameter = true};
}

bool Registers::is_predicate(llvm::StringRef name) {
  const llvm::AllocaInst* cell = find(name.ltrim("! \t")).cell;
  return cell != nullptr && cell->getAllocatedType()->isIntegerTy(1);
}

Register Registers::find(llvm::StringRef name) {
  const auto [whole, suffix] = name.split('.');
  const std::size_t spelling = suffix.size() == 1 ? llvm::StringRef("xyzwrgba").find(suffix[0]) : llvm::StringRef::npos;
  const bool is_lane = spelling != llvm::StringRef::npos;
  const std::size_t lane = spelling % 4;
  const std::string key = is_lane ? whole.str() + '.' + "xyzw"[lane] : name.str();
  const llvm::StringRef digits = whole.substr(whole.find_last_not_of("0123456789") + 1);
  for (RegisterScope& scope : llvm::reverse(scopes_)) {
    if (const auto known = scope.names.find(key); known != scope.names.end()) return known->second;
    const auto range = scope.numbered.find(whole.drop_back(digits.size()));
    std::uint64_t number = 0;
    if (range == scope.numbered.end() || digits.getAsInteger(10, number)) continue;
    const auto [count, bits, lanes] = range->second;
    if (number < count && (lanes == 1 ? whole == name : is_lane && lane < lanes)) return scope.names[key] = make(bits);
  }
  return operands_.lookup(name);
}

llvm::Value* Registers::read_special(llvm::StringRef name) {
  std::string entry = "sreg_" + name.str();
  std::ranges::replace(entry, '.', '_');
  if (llvm::Function* special = table_.find(entry)) return builder_.CreateCall(special);
  const std::string what = fmt::format("the PTX register `%{:.100}`", name.str());
  for (const char* start : {"pm", "envreg", "gridid", "total_smem", "aggr_smem", "reserved_smem", "current_graph"}) {
    if (name.starts_with(start)) throw Unsupported(what);
  }
  throw Malformed(what + ", which is not declared");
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
  const Register found = find(name);
  if (found.cell != nullptr) return reinterpret(builder_.CreateLoad(found.cell->getAllocatedType(), found.cell), type);
  if (found.symbol != nullptr) {
    llvm::Value* address = builder_.CreateAddrSpaceCast(found.symbol, builder_.getPtrTy());
    if (found.symbol->getType()->getPointerAddressSpace() == compiler::local_space)
      return reinterpret(builder_.CreateCall(table_.find("cvta_to_shared_u64"), {address}), type);
    return reinterpret(builder_.Insert(new llvm::PtrToIntInst(address, builder_.getInt64Ty())), type);
  }
  if (name == "WARP_SZ") name = "%warpsize";
  if (name.starts_with("%") && name.find_first_of("+-*") == llvm::StringRef::npos)
    return reinterpret(read_special(name.drop_front()), type);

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
  const auto as_wanted = [&](llvm::Value* integer) {
    return type->isIntegerTy(1) ? builder_.CreateIsNotNull(integer) : reinterpret(integer, type);
  };
  if (is_integer && !type->isFloatingPointTy()) return as_wanted(builder_.getInt64(negative ? 0 - number : number));
  const auto as_real = [&](llvm::Value* real) {
    llvm::Type* own = type->isDoubleTy() || type->isIntegerTy(64) ? builder_.getDoubleTy() : builder_.getFloatTy();
    return reinterpret(builder_.CreateFPCast(real, own), type);
  };
  if (double real = 0; !name.getAsDouble(real)) return as_real(llvm::ConstantFP::get(builder_.getDoubleTy(), real));
  llvm::Value* value =
      evaluate(builder_, name, [&](llvm::StringRef atom) { return read(atom, builder_.getInt64Ty()); });
  if (value->getType()->isDoubleTy()) return as_real(value);
  if (type->isFloatingPointTy())
    throw Malformed(fmt::format("the PTX operand `{:.100}`, which is an integer in the place of a real", name.str()));
  return as_wanted(value);
}

llvm::Value* Registers::read(const Operand& operand, llvm::Type* type) {
  if (operand.kind != Operand::Kind::vector && operand.kind != Operand::Kind::address) return read(operand.text, type);
  if (operand.kind != Operand::Kind::vector || !type->isIntegerTy()) throw Malformed("a PTX operand of the wrong form");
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
  if (operand.kind != Operand::Kind::address || !operand.text.ends_with(']'))
    throw Malformed("a PTX address that is not in brackets");
  llvm::Value* symbol = find(operand.parts.front()).symbol;
  llvm::Value* address = symbol != nullptr ? builder_.CreateAddrSpaceCast(symbol, builder_.getPtrTy())
                                           : read(operand.parts.front(), builder_.getPtrTy());
  if (may_be_shared && symbol == nullptr) address = builder_.CreateCall(table_.find("cvta_shared_u64"), {address});
  for (std::size_t i = 1; i < operand.parts.size(); ++i) {
    llvm::Value* offset = read(operand.parts[i], builder_.getIntNTy(may_be_shared ? 32 : 64));
    address = builder_.CreatePtrAdd(address, builder_.CreateSExt(offset, builder_.getInt64Ty()));
  }
  return address;
}

void Registers::write(llvm::StringRef name, llvm::Value* value) {
  if (name == "_") return;
  llvm::AllocaInst* cell = find(name).cell;
  if (cell == nullptr)
    throw Malformed(fmt::format("a write to `{:.100}`, which is no register that its function declares", name.str()));
  builder_.CreateStore(reinterpret(value, cell->getAllocatedType()), cell);
}

void Registers::write(const Operand& operand, llvm::Value* value) {
  if (operand.kind == Operand::Kind::single) return write(operand.parts.front(), value);
  if (operand.kind == Operand::Kind::address || !value->getType()->isIntegerTy())
    throw Malformed("a PTX operand of the wrong form");
  const unsigned width = value->getType()->getIntegerBitWidth() / operand.parts.size();
  for (std::size_t i = 0; i < operand.parts.size() && width != 0; ++i) {
    write(operand.parts[i], builder_.CreateTrunc(builder_.CreateLShr(value, i * width), builder_.getIntNTy(width)));
  }
}

}  // namespace simgpu::ptx
