#include "compiler/from_ptx/inline_asm.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/from_ptx/memory.hpp"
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
  Translator(llvm::CallInst* call, Table& table)
      : call_(call), builder_(call), table_(table), registers_(builder_, table) {}

  void run() {
    const auto* assembly = llvm::cast<llvm::InlineAsm>(call_->getCalledOperand());
    const std::vector<Statement> statements = parse(with_plain_operands(assembly->getAsmString()));
    bind_operands(*assembly, !statements.empty());
    for (const Statement& statement : statements) {
      // Braces only scope names, and a declaration makes its names anew.
      if (statement.words.empty()) continue;
      if (statement.kind == Statement::Kind::label)
        throw Unsupported(fmt::format("the label `{}:` in inline PTX", statement.name()));
      if (!statement.guard.empty()) {
        builder_.SetInsertPoint(
            llvm::SplitBlockAndInsertIfThen(registers_.read_predicate(statement.guard), call_, false));
      }
      emit(statement);
      builder_.SetInsertPoint(call_);
    }
    compiler::replace(call_, call_->use_empty() ? nullptr : results());
  }

 private:
  static std::string operand_name(std::size_t number) { return fmt::format("${}", number); }

  void bind_operands(const llvm::InlineAsm& assembly, bool used) {
    std::size_t number = 0;
    unsigned argument = 0;
    for (const auto& constraint : assembly.ParseConstraints()) {
      if (constraint.Type == llvm::InlineAsm::isClobber) continue;
      if (constraint.isIndirect && used) throw Unsupported("inline PTX with an operand in memory");
      std::string name = operand_name(number++);
      registers_.declare(name);
      if (!constraint.hasArg()) continue;
      llvm::Value* value = call_->getArgOperand(argument++);
      const std::string& code = constraint.Codes.front();
      if (code == "n" || code == "i") value = builder_.CreateSExt(value, builder_.getInt64Ty());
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
    const std::string& opcode = statement.words.front();
    if (statement.kind == Statement::Kind::directive) {
      if (opcode != "reg") throw Unsupported(fmt::format("the PTX instruction `{}`", statement.name()));
      for (const Operand& operand : statement.operands) declare(operand.parts.front());
    } else if (opcode == "mov" && statement.operands.size() == 2 && !statement.has("v2") && !statement.has("v4")) {
      const auto [kind, bits] = ValueType::of(statement);
      llvm::Type* type = builder_.getIntNTy(bits);
      if (kind == 'f' && bits >= 32) type = bits == 32 ? builder_.getFloatTy() : builder_.getDoubleTy();
      registers_.write(statement.operands[0], registers_.read(statement.operands[1], type));
    } else if (opcode == "setp" && statement.operands.size() >= 3) {
      compare(statement);
    } else if (!emit_memory_access(builder_, registers_, statement)) {
      call_table(statement);
    }
  }

  /// `r<3>` declares r0, r1 and r2.
  void declare(llvm::StringRef name) {
    const auto [stem, rest] = name.split('<');
    std::uint16_t count = 0;
    if (rest.rtrim('>').getAsInteger(10, count)) return registers_.declare(name.str());
    for (unsigned i = 0; i < count; ++i) registers_.declare(fmt::format("{}{}", stem.str(), i));
  }

  /// `setp.CMP[.and|.or|.xor].TYPE p[|q], a, b[, c]`, where q gets the opposite comparison.
  void compare(const Statement& statement) {
    Statement plain = statement;
    plain.operands.resize(3);
    std::erase_if(plain.words, [](const std::string& word) { return word == "and" || word == "or" || word == "xor"; });
    llvm::Value* holds = builder_.CreateIsNotNull(call_entry(plain, table_.find(plain.words, 2), 1));
    llvm::Value* other = statement.operands.size() > 3 ? registers_.read(statement.operands[3], builder_.getInt1Ty())
                                                       : builder_.getTrue();
    auto combine = statement.has("or") ? llvm::Instruction::Or : llvm::Instruction::And;
    if (statement.has("xor")) combine = llvm::Instruction::Xor;
    for (const std::string& target : statement.operands[0].parts) {
      registers_.write(target, builder_.CreateBinOp(combine, holds, other));
      holds = builder_.CreateNot(holds);
    }
  }

  void call_table(const Statement& statement) {
    const std::size_t count = statement.operands.size();
    llvm::Function* entry = count != 0 ? table_.find(statement.words, count - 1) : nullptr;
    if (entry != nullptr && !entry->getReturnType()->isVoidTy()) {
      registers_.write(statement.operands[0], call_entry(statement, entry, 1));
      return;
    }
    entry = table_.find(statement.words, count);
    call_entry(statement, entry != nullptr && entry->getReturnType()->isVoidTy() ? entry : nullptr, 0);
  }

  llvm::Value* call_entry(const Statement& statement, llvm::Function* entry, std::size_t first_input) {
    if (entry == nullptr) throw Unsupported(fmt::format("the PTX instruction `{}`", statement.name()));
    const auto flushed = [&](llvm::Value* value) -> llvm::Value* {
      if (!statement.has("ftz") || !value->getType()->isFloatTy()) return value;
      return builder_.CreateCall(table_.find("flush_subnormal"), {value});
    };
    std::vector<llvm::Value*> arguments;
    for (const llvm::Argument& parameter : entry->args()) {
      const Operand& operand = statement.operands[first_input + parameter.getArgNo()];
      arguments.push_back(operand.kind == Operand::Kind::address && parameter.getType()->isPointerTy()
                              ? registers_.read_address(operand, statement.has("shared"))
                              : flushed(registers_.read(operand, parameter.getType())));
    }
    return flushed(builder_.CreateCall(entry, arguments));
  }

  llvm::CallInst* call_;
  Builder builder_;
  Table& table_;
  Registers registers_;
};

}  // namespace

void translate_inline_asm(llvm::CallInst* call, Table& table) { Translator(call, table).run(); }

}  // namespace simgpu::ptx
