// Each input is widened by its own type. Then come the operation, the saturation, and a second operation with the last
// input or a merge into it.
#include "compiler/from_ptx/video.hpp"

#include <llvm/ADT/StringSwitch.h>

#include <array>

namespace simgpu::ptx {
namespace {

using llvm::CmpInst;
using llvm::Value;

/// A register, or the part of it that a selector such as `.b1` picks.
struct Field {
  explicit Field(llvm::StringRef text) : name(text) {
    const auto [stem, selector] = text.rsplit('.');
    if (!llvm::is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, selector)) return;
    name = stem;
    bits = selector[0] == 'b' ? 8 : 16;
    shift = bits * static_cast<unsigned>(selector[1] - '0');
  }

  llvm::StringRef name;
  unsigned bits = 32, shift = 0;
};

class Video {
 public:
  Video(Builder& builder, Registers& registers, const Statement& statement)
      : builder_(builder),
        registers_(registers),
        statement_(statement),
        opcode_(statement.words.front()),
        wide_(builder.getInt64Ty()) {
    for (const std::string& word : statement.words) {
      if (word == "s32" || word == "u32") is_signed_.push_back(word == "s32");
    }
    if (opcode_ == "vset") is_signed_.insert(is_signed_.begin(), false);
    if (is_signed_.size() != 3 || statement.operands.size() < 3) refuse(statement);
  }

  void emit() {
    const Field target(statement_.operands[0].text);
    Value* result = operate(input(1, is_signed_[1]), input(2, is_signed_[2]));
    if (statement_.has("sat")) {
      if (target.bits != 32) refuse(statement_);  // a GPU does not give what the manual says
      constexpr std::int64_t span = std::int64_t{1} << 32;
      const std::int64_t least = is_signed_[0] ? -span / 2 : 0;
      result = extreme(false, extreme(true, result, builder_.getInt64(least)), builder_.getInt64(least + span - 1));
    }
    if (statement_.has("add")) result = builder_.CreateAdd(result, input(3, is_signed_[0]));
    if (statement_.has("min") || statement_.has("max"))
      result = extreme(statement_.has("max"), result, input(3, is_signed_[0]));
    if (target.bits != 32) {
      const std::uint64_t mask = ((std::uint64_t{1} << target.bits) - 1) << target.shift;
      result = builder_.CreateOr(builder_.CreateAnd(builder_.CreateShl(result, target.shift), mask),
                                 builder_.CreateAnd(input(3, false), ~mask));
    }
    registers_.write(target.name, builder_.CreateTrunc(result, builder_.getInt32Ty()));
  }

 private:
  Value* input(std::size_t operand, bool is_signed) {
    if (operand >= statement_.operands.size()) refuse(statement_);
    const Field field(statement_.operands[operand].text);
    Value* word = builder_.CreateLShr(registers_.read(field.name, builder_.getInt32Ty()), field.shift);
    return builder_.CreateIntCast(builder_.CreateTrunc(word, builder_.getIntNTy(field.bits)), wide_, is_signed);
  }

  Value* extreme(bool is_largest, Value* a, Value* b) {
    return builder_.CreateBinaryIntrinsic(is_largest ? llvm::Intrinsic::smax : llvm::Intrinsic::smin, a, b);
  }

  Value* operate(Value* a, Value* b) {
    if (opcode_ == "vadd") return builder_.CreateAdd(a, b);
    if (opcode_ == "vsub") return builder_.CreateSub(a, b);
    if (opcode_ == "vabsdiff") return builder_.CreateSub(extreme(true, a, b), extreme(false, a, b));
    if (opcode_ == "vmin" || opcode_ == "vmax") return extreme(opcode_ == "vmax", a, b);
    if (opcode_ == "vset") return builder_.CreateZExt(builder_.CreateICmp(comparison(), a, b), wide_);
    Value* amount = statement_.has("wrap") ? builder_.CreateAnd(b, 31) : extreme(false, b, builder_.getInt64(32));
    if (opcode_ == "vshr") return builder_.CreateAShr(a, amount);
    constexpr unsigned unused_bits = 64 - 34;
    return builder_.CreateAShr(builder_.CreateShl(builder_.CreateShl(a, amount), unused_bits), unused_bits);
  }

  [[nodiscard]] CmpInst::Predicate comparison() const {
    for (const std::string& word : statement_.words) {
      const auto found = llvm::StringSwitch<CmpInst::Predicate>(word)
                             .Case("eq", CmpInst::ICMP_EQ)
                             .Case("ne", CmpInst::ICMP_NE)
                             .Case("lt", CmpInst::ICMP_SLT)
                             .Case("le", CmpInst::ICMP_SLE)
                             .Case("gt", CmpInst::ICMP_SGT)
                             .Case("ge", CmpInst::ICMP_SGE)
                             .Default(CmpInst::BAD_ICMP_PREDICATE);
      if (found != CmpInst::BAD_ICMP_PREDICATE) return found;
    }
    refuse(statement_);
  }

  Builder& builder_;
  Registers& registers_;
  const Statement& statement_;
  llvm::StringRef opcode_;
  llvm::Type* wide_;
  llvm::SmallVector<bool, 3> is_signed_;  // of the result and the two inputs
};

}  // namespace

bool emit_video(Builder& builder, Registers& registers, const Statement& statement) {
  constexpr std::array<std::string_view, 8> opcodes{"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vshl", "vshr", "vset"};
  if (!llvm::is_contained(opcodes, statement.words.front())) return false;
  Video(builder, registers, statement).emit();
  return true;
}

}  // namespace simgpu::ptx
