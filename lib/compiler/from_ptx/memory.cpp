#include "compiler/from_ptx/memory.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include "compiler/device_library.hpp"

namespace simgpu::ptx {
namespace {

using llvm::AtomicOrdering;
using llvm::Value;

/// LLVM's name for it.
llvm::StringRef scope_name(const Statement& statement) {
  if (statement.has("sys")) return "";
  return statement.has("cta") ? "block" : "device";
}

class Access {
 public:
  Access(Builder& builder, Registers& registers, Table& table, const Statement& statement)
      : builder_(builder),
        registers_(registers),
        table_(table),
        statement_(statement),
        type_(ValueType::of(statement)),
        scalar_(type_.in_ir(builder.getContext())),
        scope_(builder.getContext().getOrInsertSyncScopeID(scope_name(statement))) {
    if (statement.has("async") || statement.operands.size() < 2 || type_.bits < 8) refuse(statement);
  }

  /// A lane that goes to the sink, `_`, is not read.
  void load() {
    const std::vector<std::string>& targets = statement_.operands[0].parts;
    const llvm::Align whole = alignment(lanes(targets.size()));
    Value* start = address(1);
    if (!llvm::is_contained(targets, "_")) return load(targets, start, whole);
    for (std::size_t lane = 0; lane < targets.size(); ++lane) {
      if (targets[lane] == "_") continue;
      load({targets[lane]}, builder_.CreateConstGEP1_64(scalar_, start, lane),
           llvm::commonAlignment(whole, lane * type_.bits / 8));
    }
  }

  void load(const std::vector<std::string>& targets, Value* start, llvm::Align known) {
    llvm::Type* type = lanes(targets.size());
    llvm::LoadInst* load = builder_.CreateAlignedLoad(moved_as(type), start, known, is_volatile());
    if (is_atomic())
      load->setAtomic(statement_.has("acquire") ? AtomicOrdering::Acquire : AtomicOrdering::Monotonic, scope_);
    if (statement_.has("nc")) load->setMetadata(compiler::read_only_note, llvm::MDNode::get(builder_.getContext(), {}));
    Value* values = builder_.CreateBitCast(load, type);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      Value* value = targets.size() == 1 ? values : builder_.CreateExtractElement(values, i);
      const llvm::AllocaInst* cell = registers_.find(targets[i]).cell;
      registers_.write(targets[i], cell != nullptr
                                       ? builder_.CreateIntCast(value, cell->getAllocatedType(), type_.kind == 's')
                                       : value);
    }
  }

  void store() {
    const std::vector<std::string> sources = values_in(statement_.operands[1]);
    llvm::Type* type = lanes(sources.size());
    Value* values = llvm::Constant::getNullValue(type);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      Value* value = registers_.reinterpret(registers_.read(sources[i], scalar_), type->getScalarType());
      values = sources.size() == 1 ? value : builder_.CreateInsertElement(values, value, i);
    }
    llvm::StoreInst* store = builder_.CreateAlignedStore(builder_.CreateBitCast(values, moved_as(type)), address(0),
                                                         alignment(type), is_volatile());
    if (is_atomic())
      store->setAtomic(statement_.has("release") ? AtomicOrdering::Release : AtomicOrdering::Monotonic, scope_);
  }

  /// `first` is the address's place among the operands. Each lane of a vector is an atomic of its own.
  void update(std::size_t first) {
    const bool compares = statement_.has("cas");
    if (statement_.operands.size() < first + (compares ? 3 : 2)) refuse(statement_);
    const std::vector<std::string> sources = values_in(statement_.operands[first + 1]);
    const llvm::Align whole = alignment(lanes(sources.size()));
    if (first != 0 && statement_.operands[0].parts.size() != sources.size()) refuse(statement_);
    Value* start = address(first);
    std::vector<Value*> values;
    values.reserve(sources.size());
    for (const std::string& source : sources) values.push_back(registers_.read(source, scalar_));
    for (std::size_t lane = 0; lane < values.size(); ++lane) {
      Value* cell = lane == 0 ? start : builder_.CreateConstGEP1_64(scalar_, start, lane);
      const llvm::Align known = llvm::commonAlignment(whole, lane * type_.bits / 8);
      Value* old = nullptr;
      if (compares) {
        old = compare_and_swap(cell, known, values[lane], registers_.read(statement_.operands[first + 2], scalar_));
      } else if (type_.kind == 'h') {
        old = update_halves(cell, known, values[lane]);
      } else {
        old = builder_.CreateAtomicRMW(operation(), cell, values[lane], known, update_order(), scope_);
      }
      if (first != 0) registers_.write(statement_.operands[0].parts[lane], old);
    }
  }

 private:
  static std::vector<std::string> values_in(const Operand& operand) {
    return operand.kind == Operand::Kind::vector ? operand.parts : std::vector{operand.text};
  }

  Value* compare_and_swap(Value* cell, llvm::Align known, Value* expected, Value* value) {
    if (!scalar_->isIntegerTy()) refuse(statement_);
    const AtomicOrdering order = update_order();
    return builder_.CreateExtractValue(
        builder_.CreateAtomicCmpXchg(cell, expected, value, known, order,
                                     llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order), scope_),
        0);
  }

  /// The table has the arithmetic, so this is a loop around a compare-and-swap.
  Value* update_halves(Value* cell, llvm::Align known, Value* value) {
    const auto name = llvm::find_if(
        statement_.words, [](const std::string& word) { return word == "add" || word == "min" || word == "max"; });
    if (name == statement_.words.end()) refuse(statement_);
    llvm::Function* entry = table_.find(*name + "_" + statement_.words.back());
    llvm::LoadInst* first = builder_.CreateAlignedLoad(scalar_, cell, known);
    first->setAtomic(AtomicOrdering::Monotonic, scope_);
    llvm::Instruction* rest = &*builder_.GetInsertPoint();
    llvm::BasicBlock* loop = rest->getParent()->splitBasicBlock(rest);
    loop->splitBasicBlock(rest);
    builder_.SetInsertPoint(loop->getTerminator());
    llvm::PHINode* guess = builder_.CreatePHI(scalar_, 2);
    Value* changed = builder_.CreateCall(
        entry, {builder_.CreateZExt(guess, builder_.getInt32Ty()), builder_.CreateZExt(value, builder_.getInt32Ty())});
    Value* old = compare_and_swap(cell, known, guess, builder_.CreateTrunc(changed, scalar_));
    guess->addIncoming(first, first->getParent());
    guess->addIncoming(old, loop);
    llvm::ReplaceInstWithInst(loop->getTerminator(),
                              llvm::BranchInst::Create(rest->getParent(), loop, builder_.CreateICmpEQ(old, guess)));
    builder_.SetInsertPoint(rest);
    return old;
  }

  [[nodiscard]] llvm::Type* lanes(std::size_t count) const {
    if (!llvm::isPowerOf2_64(count) || (count > 1 && !statement_.has(fmt::format("v{}", count)))) refuse(statement_);
    llvm::Type* lane = builder_.getIntNTy(type_.bits);
    return count == 1 ? lane : llvm::FixedVectorType::get(lane, static_cast<unsigned>(count));
  }

  /// LLVM has no atomic vectors.
  [[nodiscard]] llvm::Type* moved_as(llvm::Type* type) const {
    return is_atomic() ? builder_.getIntNTy(static_cast<unsigned>(type->getPrimitiveSizeInBits())) : type;
  }

  static llvm::Align alignment(llvm::Type* type) { return llvm::Align(type->getPrimitiveSizeInBits() / 8); }

  /// Whether the access passes the first-level cache, and so sees, or is seen by, other blocks.
  [[nodiscard]] bool is_volatile() const {
    return !statement_.has("nc") && (statement_.has("volatile") || statement_.has("cg") || statement_.has("cv"));
  }

  [[nodiscard]] bool is_atomic() const {
    return statement_.has("relaxed") || statement_.has("acquire") || statement_.has("release");
  }

  [[nodiscard]] AtomicOrdering update_order() const {
    if (statement_.has("acq_rel")) return AtomicOrdering::AcquireRelease;
    if (statement_.has("acquire")) return AtomicOrdering::Acquire;
    return statement_.has("release") ? AtomicOrdering::Release : AtomicOrdering::Monotonic;
  }

  Value* address(std::size_t operand) {
    return registers_.read_address(statement_.operands[operand], statement_.has("shared"));
  }

  [[nodiscard]] llvm::AtomicRMWInst::BinOp operation() const {
    using Op = llvm::AtomicRMWInst;
    const bool real = scalar_->isFloatingPointTy();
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
  Table& table_;
  const Statement& statement_;
  ValueType type_;
  llvm::Type* scalar_;
  llvm::SyncScope::ID scope_;
};

}  // namespace

ValueType ValueType::of(const Statement& statement) {
  const llvm::StringRef word = statement.words.back();
  if (word == "pred") return {'b', 1};
  if (word == "f16" || word == "bf16") return {'h', 16};
  if (word == "f16x2" || word == "bf16x2") return {'h', 32};
  ValueType type{word.empty() ? '?' : word.front()};
  const bool valid = llvm::StringRef("bsuf").contains(type.kind) && !word.drop_front().getAsInteger(10, type.bits) &&
                     llvm::is_contained({8U, 16U, 32U, 64U, 128U}, type.bits);
  if (!valid || (type.bits == 128 && type.kind != 'b')) refuse(statement);
  return type;
}

llvm::Type* ValueType::in_ir(llvm::LLVMContext& context) const {
  if (kind != 'f' || bits < 32) return llvm::Type::getIntNTy(context, bits);
  return bits == 32 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
}

bool emit_memory_access(Builder& builder, Registers& registers, Table& table, const Statement& statement) {
  const std::string& opcode = statement.words.front();
  if (opcode == "ld" || opcode == "ldu") {
    Access(builder, registers, table, statement).load();
  } else if (opcode == "st") {
    Access(builder, registers, table, statement).store();
  } else if (opcode == "atom" || opcode == "red") {
    Access(builder, registers, table, statement).update(opcode == "atom" ? 1 : 0);
  } else {
    return false;
  }
  return true;
}

}  // namespace simgpu::ptx
