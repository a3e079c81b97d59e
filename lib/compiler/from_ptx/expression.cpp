#include "compiler/from_ptx/expression.hpp"

#include <llvm/ADT/StringExtras.h>

#include <array>
#include <bit>
#include <charconv>
#include <optional>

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
  Instruction::BinaryOps of_reals = Instruction::BinaryOpsEnd;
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
                               Operator{"+", 9, Instruction::Add, Instruction::FAdd},
                               Operator{"-", 9, Instruction::Sub, Instruction::FSub},
                               Operator{"*", 10, Instruction::Mul, Instruction::FMul},
                               Operator{"/", 10, Instruction::SDiv, Instruction::FDiv},
                               Operator{"%", 10, Instruction::URem}};

/// A literal is unsigned if it ends in `U` or needs all 64 bits, and so are the results of `~` and `%`.
struct Number {
  Value* value;
  bool is_unsigned = false;

  [[nodiscard]] bool is_real() const { return value->getType()->isDoubleTy(); }
};

class Evaluator {
 public:
  Evaluator(llvm::IRBuilder<>& builder, llvm::StringRef text, llvm::function_ref<Value*(llvm::StringRef)> read)
      : builder_(builder), whole_(text), rest_(text.ltrim()), read_(read) {}

  Value* all() {
    constexpr std::size_t longest = 1000;  // which bounds the recursion
    require(whole_.size() <= longest);
    Value* value = choice().value;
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

  Number number_of(Value* truth) { return {builder_.CreateZExt(truth, builder_.getInt64Ty())}; }

  Value* integer(Number number) const {
    require(!number.is_real());
    return number.value;
  }

  std::optional<double> take_real() {
    constexpr std::size_t hex_digits = 16;
    if (std::uint64_t bits = 0; rest_.starts_with_insensitive("0d")) {
      require(!rest_.substr(2, hex_digits).getAsInteger(16, bits));
      take(rest_.take_front(2 + hex_digits));
      return std::bit_cast<double>(bits);
    }
    if (rest_.find_first_of("0123456789.") != 0) return std::nullopt;
    double real = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), real);
    const llvm::StringRef literal = rest_.take_front(end - rest_.begin());
    if (error != std::errc() || literal.find_first_of(".eE") == llvm::StringRef::npos) return std::nullopt;
    take(literal);
    return real;
  }

  Number choice() {
    const Number condition = binary(0);
    if (!take("?")) return condition;
    const Number first = choice();
    require(take(":"));
    const Number second = choice();
    require(first.is_real() == second.is_real());
    Value* holds = builder_.CreateIsNotNull(integer(condition));
    return {builder_.CreateSelect(holds, first.value, second.value),
            holds == builder_.getFalse() ? second.is_unsigned : first.is_unsigned};
  }

  Number binary(int above) {
    Number left = unary();
    while (true) {
      const auto* next = llvm::find_if(operators, [&](const Operator& each) { return rest_.starts_with(each.symbol); });
      if (next == operators.end() || next->precedence <= above) return left;
      take(next->symbol);
      left = apply(*next, left, binary(next->precedence));
    }
  }

  Number apply(const Operator& chosen, Number left, Number right) {
    if (left.is_real() || right.is_real()) {
      require(left.is_real() && right.is_real() && chosen.of_reals != Instruction::BinaryOpsEnd);
      return {builder_.CreateBinOp(chosen.of_reals, left.value, right.value)};
    }
    Instruction::BinaryOps operation = chosen.operation;
    if (Instruction::isShift(operation)) right = {builder_.CreateAnd(right.value, 63)};
    const bool is_unsigned = left.is_unsigned || right.is_unsigned || operation == Instruction::URem;
    if (operation == Instruction::BinaryOpsEnd) {
      const auto comparison = is_unsigned ? llvm::ICmpInst::getUnsignedPredicate(chosen.comparison) : chosen.comparison;
      return number_of(builder_.CreateICmp(comparison, left.value, right.value));
    }
    if (chosen.precedence <= last_logical) {
      Value* first = builder_.CreateIsNotNull(left.value);
      return number_of(builder_.CreateBinOp(operation, first, builder_.CreateIsNotNull(right.value)));
    }
    if (is_unsigned && operation == Instruction::AShr) operation = Instruction::LShr;
    if (is_unsigned && operation == Instruction::SDiv) operation = Instruction::UDiv;
    Value* result = builder_.CreateBinOp(operation, left.value, right.value);
    require(!llvm::isa<llvm::UndefValue>(result));
    return {result, is_unsigned};
  }

  Number unary() {
    if (take("+")) return unary();
    if (take("(.s64)")) return {integer(unary())};
    if (take("(.u64)")) return {integer(unary()), true};
    if (take("~")) return {builder_.CreateNot(integer(unary())), true};
    if (take("!")) return number_of(builder_.CreateIsNull(integer(unary())));
    if (take("-")) {
      const Number operand = unary();
      if (operand.is_real()) return {builder_.CreateFNeg(operand.value)};
      return {builder_.CreateNeg(operand.value), operand.is_unsigned};
    }
    if (take("(")) {
      const Number inner = choice();
      require(take(")"));
      return inner;
    }
    if (const auto real = take_real()) return {llvm::ConstantFP::get(builder_.getDoubleTy(), *real)};
    const std::size_t start = rest_.starts_with("%") ? 1 : 0;
    const llvm::StringRef atom =
        rest_.take_front(rest_.find_if_not([](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }, start));
    require(!atom.empty() && atom.size() < whole_.size());
    take(atom);
    Value* value = read_(atom);
    const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(value);
    return {value, literal != nullptr && (atom.ends_with("U") || literal->isNegative())};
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
