#include "compiler/from_ptx/inline_asm.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>
#include "compiler/from_ptx/instructions.hpp"
#include "compiler/ir.hpp"

namespace simgpu::ptx {
namespace {

/// LLVM writes operand N as `$N` or `${N:modifier}`, and a dollar sign as two.
std::string with_plain_operands(llvm::StringRef text) {
  std::string plain;
  while (!text.empty()) {
    if (text.consume_front("${")) {
      const auto [inside, rest] = text.split('}');
      plain += '$' + inside.split(':').first.str();
      text = rest;
    } else {
      plain += text.front();
      text = text.drop_front(text.starts_with("$$") ? 2 : 1);
    }
  }
  return plain;
}

/// Translates one `asm` statement.
class Translator {
 public:
  Translator(llvm::CallInst* call, Table& table, RegisterScopes& scopes)
      : call_(call), builder_(call), table_(table), registers_(builder_, table, scopes) {}

  // All is emitted before the call, whose block is split for each guard, label and branch.
  void run() {
    const auto* assembly = llvm::cast<llvm::InlineAsm>(call_->getCalledOperand());
    const std::vector<Statement> statements = parse(with_plain_operands(assembly->getAsmString()));
    bind_operands(*assembly, !statements.empty());
    for (const Statement& statement : statements) {
      emit(statement);
      builder_.SetInsertPoint(call_);
    }
    for (const Branch& branch : branches_) branch.jump->setSuccessor(0, target_of(branch));
    compiler::replace(call_, call_->use_empty() ? nullptr : results());
  }

 private:
  struct Branch {
    llvm::Instruction* jump;
    std::string label;
    std::vector<std::size_t> braces;
  };

  static std::string operand_name(std::size_t number) { return fmt::format("${}", number); }

  void bind_operands(const llvm::InlineAsm& assembly, bool used) {
    std::size_t number = 0;
    unsigned argument = 0;
    for (const auto& constraint : assembly.ParseConstraints()) {
      if (constraint.Type == llvm::InlineAsm::isClobber) continue;
      if (constraint.isIndirect && used) throw Unsupported("inline PTX with an operand in memory");
      std::string name = operand_name(number++);
      registers_.declare_operand(name, llvm::is_contained(constraint.Codes, "q") ? 128 : 64);
      if (!constraint.hasArg()) continue;
      llvm::Value* value = call_->getArgOperand(argument++);
      const std::string& code = constraint.Codes.front();
      // nvcc writes any integer as a signed number, but `true` as 1.
      if ((code == "n" || code == "i") && value->getType()->isIntegerTy())
        value = builder_.CreateIntCast(value, builder_.getInt64Ty(), !value->getType()->isIntegerTy(1));
      if (llvm::isDigit(code.front())) name = '$' + code;  // it is tied to an output
      registers_.write(name, value);
    }
  }

  llvm::Value* results() {
    auto* several = llvm::dyn_cast<llvm::StructType>(call_->getType());
    if (several == nullptr) return registers_.read(operand_name(0), call_->getType());
    llvm::Value* all = llvm::Constant::getNullValue(several);
    for (unsigned i = 0; i < several->getNumElements(); ++i) {
      all = builder_.CreateInsertValue(all, registers_.read(operand_name(i), several->getElementType(i)), i);
    }
    return all;
  }

  void emit(const Statement& statement) {
    switch (statement.kind) {
      case Statement::Kind::open_scope:
        registers_.open_scope();
        braces_.push_back(++opened_);
        break;
      case Statement::Kind::close_scope:
        registers_.close_scope();
        if (braces_.size() > 1) braces_.pop_back();
        break;
      case Statement::Kind::label:
        labels_[{braces_.back(), statement.name()}] = call_->getParent()->splitBasicBlock(call_);
        break;
      case Statement::Kind::directive:
        if (statement.has("pragma")) break;
        if (!statement.has("reg")) refuse(statement);
        for (const Operand& operand : statement.operands) {
          const auto declared = declaration_of(statement, operand);
          if (!declared) refuse(statement);
          registers_.declare(*declared);
        }
        break;
      case Statement::Kind::instruction: emit_guarded(statement);
    }
  }

  void emit_guarded(const Statement& statement) {
    const bool branches = statement.words.front() == "bra" && statement.operands.size() == 1;
    if (!statement.guard.empty() || branches) {
      llvm::Value* guard = statement.guard.empty() ? builder_.getTrue() : registers_.read_predicate(statement.guard);
      builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(guard, call_, false));
    }
    if (branches) return branches_.push_back({&*builder_.GetInsertPoint(), statement.operands[0].text, braces_});
    emit_instruction(builder_, registers_, table_, statement);
  }

  [[nodiscard]] llvm::BasicBlock* target_of(const Branch& branch) const {
    for (const std::size_t brace : llvm::reverse(branch.braces)) {
      if (const auto found = labels_.find({brace, branch.label}); found != labels_.end()) return found->second;
    }
    throw Unsupported(fmt::format("a branch to `{}`, which is no label of its own `asm` statement", branch.label));
  }

  llvm::CallInst* call_;
  Builder builder_;
  Table& table_;
  Registers registers_;
  std::size_t opened_ = 0;
  std::vector<std::size_t> braces_{0};  // the numbers of those that are open
  std::map<std::pair<std::size_t, std::string>, llvm::BasicBlock*> labels_;
  std::vector<Branch> branches_;
};

}  // namespace

void translate_inline_asm(llvm::CallInst* call, Table& table, RegisterScopes& scopes) {
  Translator(call, table, scopes).run();
}

}  // namespace simgpu::ptx
