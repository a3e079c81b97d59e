#include "compiler/from_ptx/module/arithmetic.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "compiler/from_ptx/memory.hpp"
#include "compiler/from_ptx/module/pointers.hpp"

namespace simgpu::ptx {
namespace {

using llvm::CmpInst;
using llvm::Value;

bool is_plain_type(llvm::StringRef word) {
  return llvm::is_contained<std::initializer_list<llvm::StringRef>>(
      {"pred", "b16", "b32", "b64", "s8", "s16", "s32", "s64", "u8", "u16", "u32", "u64", "f32", "f64"}, word);
}

class Arithmetic {
 public:
  Arithmetic(Builder& builder, Registers& registers, const Statement& statement)
      : builder_(builder),
        registers_(registers),
        statement_(statement),
        name_(llvm::join(llvm::ArrayRef(statement.words).drop_back(), ".")),
        kind_(ValueType::of(statement)),
        type_(kind_.in_ir(builder.getContext())) {}

  /// Null if it is none of these.
  Value* result() {
    const std::string& opcode = statement_.words.front();
    if (is("selp", 3)) {
      const auto [a, b] = pair();
      return builder_.CreateSelect(registers_.read(statement_.operands[3], builder_.getInt1Ty()), a, b);
    }
    if (opcode == "setp" && statement_.words.size() == 3 && has_inputs(2)) return comparison();
    if (opcode == "cvt" && has_inputs(1)) return conversion();
    if (opcode == "cvta" && has_inputs(1) && kind_.bits == 64 && name_.find("shared") == std::string::npos)
      return mark_as_pointer(builder_, input(1));
    if (kind_.kind == 'f') return of_reals();
    Value* made = of_integers();
    return made != nullptr ? made : of_bits();
  }

 private:
  [[nodiscard]] bool has_inputs(std::size_t count) const { return statement_.operands.size() == count + 1; }
  [[nodiscard]] bool is(std::string_view name, std::size_t inputs) const { return name_ == name && has_inputs(inputs); }
  [[nodiscard]] bool is_signed() const { return kind_.kind == 's'; }
  Value* input(std::size_t index, llvm::Type* type = nullptr) {
    return registers_.read(statement_.operands[index], type != nullptr ? type : type_);
  }
  /// Read in this order by every compiler.
  std::array<Value*, 2> pair() { return {input(1), input(2)}; }

  [[nodiscard]] std::optional<std::uint64_t> constant(std::size_t index) const {
    std::uint64_t number = 0;
    return llvm::StringRef(statement_.operands[index].text).rtrim('U').getAsInteger(0, number) ? std::nullopt
                                                                                               : std::optional(number);
  }

  Value* binary(llvm::Instruction::BinaryOps operation) {
    const auto [a, b] = pair();
    return builder_.CreateBinOp(operation, a, b);
  }

  Value* comparison() {
    auto predicate = CmpInst::BAD_ICMP_PREDICATE;
    const std::string& word = statement_.words[1];
    if (kind_.kind == 'f') {
      for (const auto each : CmpInst::FCmpPredicates()) {
        const llvm::StringRef own = CmpInst::getPredicateName(each);  // such as "oeq" and "ueq"
        if (own.size() == 3 && word == own.substr(1).str() + (own[0] == 'u' ? "u" : "")) predicate = each;
      }
    } else {
      const llvm::StringMap<CmpInst::Predicate> unsigned_ones{
          {"eq", CmpInst::ICMP_EQ},  {"ne", CmpInst::ICMP_NE},  {"lt", CmpInst::ICMP_ULT}, {"lo", CmpInst::ICMP_ULT},
          {"le", CmpInst::ICMP_ULE}, {"ls", CmpInst::ICMP_ULE}, {"gt", CmpInst::ICMP_UGT}, {"hi", CmpInst::ICMP_UGT},
          {"ge", CmpInst::ICMP_UGE}, {"hs", CmpInst::ICMP_UGE}};
      if (unsigned_ones.contains(word)) predicate = unsigned_ones.at(word);
      if (is_signed() && CmpInst::isUnsigned(predicate)) predicate = llvm::ICmpInst::getSignedPredicate(predicate);
    }
    if (predicate == CmpInst::BAD_ICMP_PREDICATE) return nullptr;
    const auto [a, b] = pair();
    return builder_.CreateCmp(predicate, a, b);
  }

  Value* conversion() {
    Statement target{.words = {statement_.words.end()[-2]}};
    if (!is_plain_type(target.words[0]) || name_ != (statement_.has("rn") ? "cvt.rn." : "cvt.") + target.words[0])
      return nullptr;
    const ValueType to = ValueType::of(target);
    llvm::Type* type = to.in_ir(builder_.getContext());
    if (to.kind == 'f' && kind_.kind == 'f') return builder_.CreateFPCast(input(1), type);
    if (to.kind == 'f')
      return is_signed() ? builder_.CreateSIToFP(input(1), type) : builder_.CreateUIToFP(input(1), type);
    if (kind_.kind == 'f') return nullptr;
    Value* value = builder_.CreateIntCast(input(1), type, is_signed());
    const llvm::AllocaInst* cell = registers_.find(statement_.operands[0].text).cell;
    return cell != nullptr ? builder_.CreateIntCast(value, cell->getAllocatedType(), to.kind == 's') : value;
  }

  /// The assembler may fuse a product and a sum that name no rounding.
  Value* of_reals() {
    const Builder::FastMathFlagGuard guard(builder_);
    if (!llvm::StringRef(name_).ends_with(".rn")) {
      builder_.getFastMathFlags().setAllowContract();
      name_ += ".rn";
    }
    if (is("add.rn", 2)) return binary(llvm::Instruction::FAdd);
    if (is("sub.rn", 2)) return binary(llvm::Instruction::FSub);
    if (is("mul.rn", 2)) return binary(llvm::Instruction::FMul);
    if (is("div.rn", 2)) return binary(llvm::Instruction::FDiv);
    if (is("neg.rn", 1)) return builder_.CreateFNeg(input(1));
    if (is("abs.rn", 1)) return builder_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, input(1));
    if (is("sqrt.rn", 1)) return builder_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, input(1));
    if (is("fma.rn", 3)) return builder_.CreateIntrinsic(llvm::Intrinsic::fma, {type_}, {input(1), input(2), input(3)});
    return nullptr;
  }

  Value* product(bool is_wide) {
    llvm::Type* type = is_wide ? type_->getExtendedType() : type_;
    const auto [a, b] = pair();
    Value* left = builder_.CreateIntCast(a, type, is_signed());
    return builder_.CreateMul(left, builder_.CreateIntCast(b, type, is_signed()));
  }

  Value* of_integers() {
    using llvm::Instruction;
    if (kind_.bits < 16) return nullptr;
    if (is("add", 2)) return binary(Instruction::Add);
    if (is("sub", 2)) return binary(Instruction::Sub);
    if (is("div", 2)) return binary(is_signed() ? Instruction::SDiv : Instruction::UDiv);
    if (is("rem", 2)) return binary(is_signed() ? Instruction::SRem : Instruction::URem);
    if (is("neg", 1)) return builder_.CreateNeg(input(1));
    if (is("mul.lo", 2) || is("mul.wide", 2)) return product(name_ == "mul.wide");
    if (is("mad.lo", 3) || is("mad.wide", 3)) {
      Value* first = product(name_ == "mad.wide");
      return builder_.CreateAdd(input(3, first->getType()), first);
    }
    if (!is("min", 2) && !is("max", 2)) return nullptr;
    const auto [a, b] = pair();
    if (name_ == "min")
      return builder_.CreateBinaryIntrinsic(is_signed() ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, a, b);
    return builder_.CreateBinaryIntrinsic(is_signed() ? llvm::Intrinsic::smax : llvm::Intrinsic::umax, a, b);
  }

  /// A shift by the width or more shifts every bit out.
  Value* shift() {
    Value* value = input(1);
    Value* amount = input(2, builder_.getInt32Ty());
    Value* most = builder_.getInt32(kind_.bits - 1);
    Value* is_small = builder_.CreateICmpULE(amount, most);
    amount = builder_.CreateZExtOrTrunc(builder_.CreateSelect(is_small, amount, most), type_);
    if (name_ == "shr" && is_signed()) return builder_.CreateAShr(value, amount);
    Value* moved = name_ == "shl" ? builder_.CreateShl(value, amount) : builder_.CreateLShr(value, amount);
    return is_small == builder_.getTrue() ? moved
                                          : builder_.CreateSelect(is_small, moved, llvm::Constant::getNullValue(type_));
  }

  Value* field(Value* value, std::uint64_t start, std::uint64_t count, bool extends_sign) {
    Value* top = builder_.CreateShl(value, kind_.bits - start - count);
    return extends_sign ? builder_.CreateAShr(top, kind_.bits - count) : builder_.CreateLShr(top, kind_.bits - count);
  }

  Value* permutation(std::uint64_t selector) {
    const std::array words = pair();
    Value* made = builder_.getInt32(0);
    for (unsigned place = 0; place < 4; ++place, selector >>= 4) {
      Value* word = words.at(selector >> 2 & 1);
      const std::uint64_t start = 8 * (selector & 3);
      Value* byte =
          (selector & 8) != 0 ? builder_.CreateAnd(field(word, start + 7, 1, true), 255) : field(word, start, 8, false);
      made = builder_.CreateOr(builder_.CreateShl(byte, 8 * std::uint64_t{place}), made);
    }
    return made;
  }

  Value* of_bits() {
    if (is("and", 2)) return binary(llvm::Instruction::And);
    if (is("or", 2)) return binary(llvm::Instruction::Or);
    if (is("xor", 2)) return binary(llvm::Instruction::Xor);
    if (is("not", 1)) return builder_.CreateNot(input(1));
    if (kind_.bits >= 16 && (is("shl", 2) || is("shr", 2))) return shift();
    if (const auto selector = is("prmt", 3) && kind_.bits == 32 ? constant(3) : std::nullopt)
      return permutation(*selector);
    if (!is("bfe", 3) && !is("bfi", 4)) return nullptr;
    const std::uint64_t start = constant(statement_.operands.size() - 2).value_or(kind_.bits);
    const std::uint64_t count = constant(statement_.operands.size() - 1).value_or(0);
    if (start >= kind_.bits || count == 0 || count > kind_.bits - start) return nullptr;
    if (name_ == "bfe") return field(input(1), start, count, is_signed());
    Value* inserted = builder_.CreateShl(field(input(1), 0, count, false), start);
    return builder_.CreateOr(builder_.CreateAnd(input(2), ~llvm::APInt::getBitsSet(kind_.bits, start, start + count)),
                             inserted);
  }

  Builder& builder_;
  Registers& registers_;
  const Statement& statement_;
  std::string name_;  // without its last type
  ValueType kind_;
  llvm::Type* type_;
};

}  // namespace

bool emit_arithmetic(Builder& builder, Registers& registers, const Statement& statement) {
  if (statement.words.size() < 2 || !is_plain_type(statement.words.back()) || statement.operands.empty() ||
      statement.operands[0].kind != Operand::Kind::single)
    return false;
  Value* result = Arithmetic(builder, registers, statement).result();
  if (result != nullptr) registers.write(statement.operands[0], result);
  return result != nullptr;
}

}  // namespace simgpu::ptx
