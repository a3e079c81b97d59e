#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "compiler/from_ptx/memory.hpp"
#include "ptx/parser.hpp"
#include "compiler/from_ptx/registers.hpp"
#include "compiler/from_ptx/table.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

using ptx::Operand;
using ptx::Statement;
using ptx::Unsupported;

/// Translates one `asm` statement.
class Translator {
 public:
  Translator(llvm::CallInst* call, ptx::Table& table)
      : call_(call), builder_(call), table_(table), registers_(builder_, table) {}

  void run() {
    const auto* assembly = llvm::cast<llvm::InlineAsm>(call_->getCalledOperand());
    const std::vector<Statement> statements = ptx::parse(assembly->getAsmString());
    bind_operands(*assembly, !statements.empty());
    for (const Statement& statement : statements) {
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
    if (opcode.empty() && statement.has("reg")) {
      for (const Operand& operand : statement.operands) declare(operand.parts.front());
    } else if (opcode == "mov" && statement.operands.size() == 2 && !statement.has("v2") && !statement.has("v4")) {
      const auto [kind, bits] = ptx::ValueType::of(statement);
      llvm::Type* type = builder_.getIntNTy(bits);
      if (kind == 'f' && bits >= 32) type = bits == 32 ? builder_.getFloatTy() : builder_.getDoubleTy();
      registers_.write(statement.operands[0], registers_.read(statement.operands[1], type));
    } else if (opcode == "setp" && statement.operands.size() >= 3) {
      compare(statement);
    } else if (!ptx::emit_memory_access(builder_, registers_, statement)) {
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
  ptx::Table& table_;
  ptx::Registers registers_;
};

/// The refusal waits until inlining has shown whether the code is reached, and from which of the user's lines.
void defer_refusal(llvm::CallInst* call, const std::string& cause) {
  Builder builder(call);
  call_named(builder, "refused: " + cause, builder.getVoidTy(), {})
      ->getCalledFunction()
      ->addFnAttr(refusal_attribute, cause);
  compiler::replace(call, call->use_empty() ? nullptr : llvm::Constant::getNullValue(call->getType()));
}

/// An intrinsic's name is nearly its instruction's.
llvm::Function* entry_for(const llvm::Function& intrinsic, ptx::Table& table) {
  llvm::StringRef name = intrinsic.getName();
  if (name == "llvm.trap" || name == "llvm.debugtrap") return table.find("trap");
  if (name == "llvm.nvvm.rsqrt.approx.ftz.f") return table.find("flushed_rsqrt");
  if (!name.consume_front("llvm.nvvm.") || name.contains("ftz")) return nullptr;
  name.consume_front("read.ptx.");
  std::vector<std::string> words;
  for (const llvm::StringRef word : llvm::split(name, '.')) words.push_back(word.str());
  if (words.back() == "f") words.back() = "f32";
  if (words.back() == "d") words.back() = "f64";
  if (name == "prmt") words.emplace_back("b32");
  llvm::Function* entry = table.find(words, intrinsic.arg_size());
  return entry != nullptr && entry->getFunctionType() == intrinsic.getFunctionType() ? entry : nullptr;
}

}  // namespace

void translate_ptx(Unit& unit) {
  ptx::Table table(unit.ir);
  for (auto* call : compiler::collect<llvm::CallInst>(unit.ir)) {
    if (!call->isInlineAsm()) {
      llvm::Function* entry =
          call->getCalledFunction()->isIntrinsic() ? entry_for(*call->getCalledFunction(), table) : nullptr;
      if (entry != nullptr) call->setCalledFunction(entry);
      continue;
    }
    try {
      Translator(call, table).run();
    } catch (const Unsupported& obstacle) {
      defer_refusal(call, obstacle.what());
    }
  }
  table.link();
}

}  // namespace simgpu::sim
