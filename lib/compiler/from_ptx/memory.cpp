#include "compiler/from_ptx/memory.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringSwitch.h>

namespace simgpu::ptx {
namespace {

[[noreturn]] void refuse(const Statement& statement) {
  throw Unsupported(fmt::format("the PTX instruction `{}`", statement.name()));
}

class Access {
 public:
  Access(Builder& builder, Registers& registers, const Statement& statement)
      : builder_(builder), registers_(registers), statement_(statement), type_(ValueType::of(statement)) {
    if (statement.has("param") || statement.has("async") || statement.operands.size() < 2) refuse(statement);
  }

  void load() {
    const std::vector<std::string>& targets = statement_.operands[0].parts;
    llvm::Type* type = lanes(targets.size());
    llvm::LoadInst* values = builder_.CreateAlignedLoad(type, address(1), alignment(type), is_strong());
    if (is_atomic(type)) values->setAtomic(llvm::AtomicOrdering::Monotonic);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      llvm::Value* value = targets.size() == 1 ? values : builder_.CreateExtractElement(values, i);
      registers_.write(targets[i], builder_.CreateIntCast(value, builder_.getInt64Ty(), type_.kind == 's'));
    }
    if (statement_.has("acquire")) fence();
  }

  void store() {
    const std::vector<std::string>& sources = statement_.operands[1].parts;
    llvm::Type* type = lanes(sources.size());
    llvm::Value* values = llvm::Constant::getNullValue(type);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      llvm::Value* value = registers_.reinterpret(registers_.read(sources[i], scalar()), type->getScalarType());
      values = sources.size() == 1 ? value : builder_.CreateInsertElement(values, value, i);
    }
    if (statement_.has("release")) fence();
    llvm::StoreInst* store = builder_.CreateAlignedStore(values, address(0), alignment(type), is_strong());
    if (is_atomic(type)) store->setAtomic(llvm::AtomicOrdering::Monotonic);
  }

  /// `first` is the address's place among the operands.
  void update(std::size_t first) {
    const bool compares = statement_.has("cas");
    if (statement_.operands.size() < first + (compares ? 3 : 2)) refuse(statement_);
    if (statement_.has("release") || statement_.has("acq_rel")) fence();
    const auto operand = [&](std::size_t i) { return registers_.read(statement_.operands[first + i], scalar()); };
    const auto scope = builder_.getContext().getOrInsertSyncScopeID(statement_.has("cta") ? "block" : "");
    constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;
    llvm::Value* cell = address(first);
    llvm::Value* value = operand(1);
    llvm::Value* old = nullptr;
    if (compares) {
      old = builder_.CreateExtractValue(
          builder_.CreateAtomicCmpXchg(cell, value, operand(2), {}, relaxed, relaxed, scope), 0);
    } else {
      old = builder_.CreateAtomicRMW(operation(), cell, value, {}, relaxed, scope);
    }
    if (first != 0) registers_.write(statement_.operands[0], old);
    if (statement_.has("acquire") || statement_.has("acq_rel")) fence();
  }

 private:
  [[nodiscard]] llvm::Type* scalar() const {
    if (type_.kind != 'f' || type_.bits < 32) return builder_.getIntNTy(type_.bits);
    return type_.bits == 32 ? builder_.getFloatTy() : builder_.getDoubleTy();
  }

  [[nodiscard]] llvm::Type* lanes(std::size_t count) const {
    if (!llvm::isPowerOf2_64(count) || (count > 1 && !statement_.has(fmt::format("v{}", count)))) refuse(statement_);
    llvm::Type* lane = builder_.getIntNTy(type_.bits);
    return count == 1 ? lane : llvm::FixedVectorType::get(lane, static_cast<unsigned>(count));
  }

  static llvm::Align alignment(llvm::Type* type) { return llvm::Align(type->getPrimitiveSizeInBits() / 8); }

  /// Whether the access passes the first-level cache, and so sees, or is seen by, other blocks.
  [[nodiscard]] bool is_strong() const {
    return llvm::any_of(statement_.words, [](const std::string& word) {
      return llvm::is_contained({"volatile", "relaxed", "acquire", "release", "cg", "cv"}, word);
    });
  }

  [[nodiscard]] bool is_atomic(const llvm::Type* type) const {
    return !type->isVectorTy() && (statement_.has("relaxed") || statement_.has("acquire") || statement_.has("release"));
  }

  llvm::Value* address(std::size_t operand) {
    return registers_.read_address(statement_.operands[operand],
                                   statement_.has("shared") || statement_.has("shared::cta"));
  }

  void fence() {
    builder_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent,
                         builder_.getContext().getOrInsertSyncScopeID(statement_.has("cta") ? "block" : ""));
  }

  [[nodiscard]] llvm::AtomicRMWInst::BinOp operation() const {
    using Op = llvm::AtomicRMWInst;
    const bool real = scalar()->isFloatingPointTy();
    const bool is_signed = type_.kind == 's';
    for (const std::string& word : statement_.words) {
      const auto found = llvm::StringSwitch<Op::BinOp>(word)
                             .Case("add", real ? Op::FAdd : Op::Add)
                             .Case("min", is_signed ? Op::Min : Op::UMin)
                             .Case("max", is_signed ? Op::Max : Op::UMax)
                             .Case("and", Op::And)
                             .Case("or", Op::Or)
                             .Case("xor", Op::Xor)
                             .Case("exch", Op::Xchg)
                             .Case("inc", Op::UIncWrap)
                             .Case("dec", Op::UDecWrap)
                             .Default(Op::BAD_BINOP);
      if (found != Op::BAD_BINOP && (type_.kind != 'f' || found == Op::FAdd)) return found;
    }
    refuse(statement_);
  }

  Builder& builder_;
  Registers& registers_;
  const Statement& statement_;
  ValueType type_;
};

}  // namespace

ValueType ValueType::of(const Statement& statement) {
  const llvm::StringRef word = statement.words.back();
  if (word == "pred") return {'b', 1};
  ValueType type{word.empty() ? '?' : word.front()};
  const bool valid = llvm::StringRef("bsuf").contains(type.kind) && !word.drop_front().getAsInteger(10, type.bits) &&
                     llvm::is_contained({8U, 16U, 32U, 64U}, type.bits);
  if (!valid) refuse(statement);
  return type;
}

bool emit_memory_access(Builder& builder, Registers& registers, const Statement& statement) {
  const std::string& opcode = statement.words.front();
  if (opcode == "ld" || opcode == "ldu") {
    Access(builder, registers, statement).load();
  } else if (opcode == "st") {
    Access(builder, registers, statement).store();
  } else if (opcode == "atom" || opcode == "red") {
    Access(builder, registers, statement).update(opcode == "atom" ? 1 : 0);
  } else {
    return false;
  }
  return true;
}

}  // namespace simgpu::ptx
