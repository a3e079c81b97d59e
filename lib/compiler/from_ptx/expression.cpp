#include "compiler/from_ptx/expression.hpp"

#include <llvm/ADT/StringExtras.h>

#include <array>

#include "compiler/from_ptx/unsupported.hpp"

namespace simgpu::ptx {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
using llvm::Value;

struct Operator {
  llvm::StringLiteral symbol;
  int precedence;
  Instruction::BinaryOps operation = Instruction::BinaryOpsEnd;
  CmpInst::Predicate comparison = CmpInst::BAD_ICMP_PREDICATE;
};

constexpr int last_logical = 2;
/// A symbol stands before those that it begins with.
constexpr std::array operators{Operator{"||", 1, Instruction::Or},
                               Operator{"&&", last_logical, Instruction::And},
                               Operator{"|", 3, Instruction::Or},
                               Operator{"^", 4, Instruction::Xor},
                               Operator{"&", 5, Instruction::And},
                               Operator{.symbol = "==", .precedence = 6, .comparison = CmpInst::ICMP_EQ},
                               Operator{.symbol = "!=", .precedence = 6, .comparison = CmpInst::ICMP_NE},
                               Operator{"<<", 8, Instruction::Shl},
                               Operator{">>", 8, Instruction::AShr},
                               Operator{.symbol = "<=", .precedence = 7, .comparison = CmpInst::ICMP_SLE},
                               Operator{.symbol = ">=", .precedence = 7, .comparison = CmpInst::ICMP_SGE},
                               Operator{.symbol = "<", .precedence = 7, .comparison = CmpInst::ICMP_SLT},
                               Operator{.symbol = ">", .precedence = 7, .comparison = CmpInst::ICMP_SGT},
                               Operator{"+", 9, Instruction::Add},
                               Operator{"-", 9, Instruction::Sub},
                               Operator{"*", 10, Instruction::Mul},
                               Operator{"/", 10, Instruction::SDiv},
                               Operator{"%", 10, Instruction::URem}};

class Evaluator {
 public:
  Evaluator(llvm::IRBuilder<>& builder, llvm::StringRef text, llvm::function_ref<Value*(llvm::StringRef)> read)
      : builder_(builder), whole_(text), rest_(text.ltrim()), read_(read) {}

  Value* all() {
    constexpr std::size_t longest = 1000;  // which bounds the recursion
    require(whole_.size() <= longest);
    Value* value = choice();
    require(rest_.empty());
    return value;
  }

 private:
  void require(bool holds) const {
    if (!holds)
      throw Malformed(fmt::format("the PTX operand `{:.100}`, which is no number and no declared name", whole_.str()));
  }

  bool take(llvm::StringRef symbol) {
    const bool is_there = rest_.consume_front(symbol);
    rest_ = rest_.ltrim();
    return is_there;
  }

  Value* number_of(Value* truth) { return builder_.CreateZExt(truth, builder_.getInt64Ty()); }

  Value* choice() {
    Value* condition = binary(0);
    if (!take("?")) return condition;
    Value* first = choice();
    require(take(":"));
    return builder_.CreateSelect(builder_.CreateIsNotNull(condition), first, choice());
  }

  Value* binary(int above) {
    Value* left = unary();
    while (true) {
      const auto* next = llvm::find_if(operators, [&](const Operator& each) { return rest_.starts_with(each.symbol); });
      if (next == operators.end() || next->precedence <= above) return left;
      take(next->symbol);
      left = apply(*next, left, binary(next->precedence));
    }
  }

  Value* apply(const Operator& chosen, Value* left, Value* right) {
    if (chosen.operation == Instruction::BinaryOpsEnd)
      return number_of(builder_.CreateICmp(chosen.comparison, left, right));
    if (chosen.precedence <= last_logical)
      return number_of(
          builder_.CreateBinOp(chosen.operation, builder_.CreateIsNotNull(left), builder_.CreateIsNotNull(right)));
    Value* result = builder_.CreateBinOp(chosen.operation, left, right);
    require(!llvm::isa<llvm::UndefValue>(result));
    return result;
  }

  Value* unary() {
    if (take("+") || take("(.s64)")) return unary();
    if (take("-")) return builder_.CreateNeg(unary());
    if (take("~")) return builder_.CreateNot(unary());
    if (take("!")) return number_of(builder_.CreateIsNull(unary()));
    if (take("(")) {
      Value* inner = choice();
      require(take(")"));
      return inner;
    }
    const std::size_t start = rest_.starts_with("%") ? 1 : 0;
    const llvm::StringRef atom =
        rest_.take_front(rest_.find_if_not([](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }, start));
    require(!atom.empty() && atom.size() < whole_.size());
    take(atom);
    return read_(atom);
  }

  llvm::IRBuilder<>& builder_;
  llvm::StringRef whole_, rest_;
  llvm::function_ref<Value*(llvm::StringRef)> read_;
};

}  // namespace

Value* evaluate(llvm::IRBuilder<>& builder, llvm::StringRef text, llvm::function_ref<Value*(llvm::StringRef)> read) {
  return Evaluator(builder, text, read).all();
}

}  // namespace simgpu::ptx
