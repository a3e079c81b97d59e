#include "compiler/from_ptx/instructions.hpp"

#include <array>

#include "compiler/device_library.hpp"
#include "compiler/from_ptx/matrices.hpp"
#include "compiler/from_ptx/memory.hpp"
#include "compiler/from_ptx/video.hpp"

namespace simgpu::ptx {
namespace {

using llvm::Value;

/// These concern only caches, registers and other proxies of memory.
bool has_no_effect(const Statement& statement) {
  constexpr std::array<std::string_view, 8> opcodes{"prefetch",  "prefetchu", "applypriority", "createpolicy",
                                                    "nanosleep", "pmevent",   "setmaxnreg",    "griddepcontrol"};
  return llvm::is_contained(opcodes, statement.words.front()) || statement.has("proxy") ||
         statement.has("mbarrier_init");
}

/// A cluster's scope counts as the device's, and hints for the caches change nothing.
void simplify(Statement& statement) {
  if (statement.has("L2::cache_hint") && !statement.operands.empty()) statement.operands.pop_back();
  std::erase_if(statement.words,
                [](const std::string& word) { return word.starts_with("L1::") || word.starts_with("L2::"); });
  for (std::string& word : statement.words) {
    if (word == "cluster" && statement.words.front() != "barrier") word = "gpu";
    if (word == "shared::cluster" && statement.words.front() == "isspacep") word = "cluster";
    if (word.starts_with("param::")) word = "param";
    if (word == "shared::cta" || word == "shared::cluster") word = "shared";
  }
  // The table's barriers in memory always release and acquire.
  if (statement.has("mbarrier")) {
    constexpr std::array<std::string_view, 6> implied{"release", "acquire", "relaxed", "cta", "gpu", "noComplete"};
    std::erase_if(statement.words, [&](const std::string& word) { return llvm::is_contained(implied, word); });
  }
  std::erase(statement.words, "mbarrier::complete_tx::bytes");
}

class Emitter {
 public:
  Emitter(Builder& builder, Registers& registers, Table& table)
      : builder_(builder), registers_(registers), table_(table) {}

  void emit(const Statement& statement) {
    const std::string& opcode = statement.words.front();
    if (opcode == "mov" && statement.operands.size() == 2 && !statement.has("v2") && !statement.has("v4")) {
      const ValueType type = ValueType::of(statement);
      registers_.write(statement.operands[0],
                       registers_.read(statement.operands[1], type.in_ir(builder_.getContext())));
    } else if (opcode == "setp" && statement.operands.size() >= 3) {
      set_predicates(statement);
    } else if (opcode == "set" && statement.operands.size() >= 3 && statement.words.size() >= 4) {
      set_value(statement);
    } else if (!emit_memory_access(builder_, registers_, table_, statement) &&
               !emit_video(builder_, registers_, statement) &&
               !emit_matrices(builder_, registers_, table_, statement)) {
      call_table(statement);
    }
  }

 private:
  /// Of `setp.CMP[.and|.or|.xor].TYPE p|q, a, b[, c]`. For pairs of halves q compares the upper ones, and for other
  /// types it gets the opposite comparison.
  std::array<Value*, 2> compare(const Statement& statement) {
    Statement plain = statement;
    plain.operands.resize(3);
    std::erase_if(plain.words, [](const std::string& word) { return word == "and" || word == "or" || word == "xor"; });
    Value* bits = call_entry(plain, table_.find(plain.words, 2), 1);
    Value* first = builder_.CreateTrunc(bits, builder_.getInt1Ty());
    Value* second = statement.words.back().ends_with("x2") ? builder_.CreateICmpUGT(bits, builder_.getInt32(1))
                                                           : builder_.CreateNot(first);
    if (statement.operands.size() == 3) return {first, second};
    Value* other = registers_.read(statement.operands[3], builder_.getInt1Ty());
    auto combine = statement.has("or") ? llvm::Instruction::Or : llvm::Instruction::And;
    if (statement.has("xor")) combine = llvm::Instruction::Xor;
    return {builder_.CreateBinOp(combine, first, other), builder_.CreateBinOp(combine, second, other)};
  }

  void set_predicates(const Statement& statement) {
    for (const auto& [target, holds] : llvm::zip(statement.operands[0].parts, compare(statement)))
      registers_.write(target, holds);
  }

  /// `set.CMP.RESULT.TYPE`, where true is 1 as a real and all ones as an integer.
  void set_value(const Statement& statement) {
    Statement test = statement;
    test.words.front() = "setp";
    const std::string result = test.words.end()[-2];
    test.words.erase(test.words.end() - 2);
    const bool is_pair = statement.words.back().ends_with("x2");
    std::uint32_t truth = is_pair ? 0xffff : 0xffffffff;
    if (result == "f32") truth = 0x3f800000;
    if (result.starts_with("f16")) truth = 0x3c00;
    if (result.starts_with("bf16")) truth = 0x3f80;
    const auto [low, high] = compare(test);
    const auto value_if = [&](Value* holds, std::uint32_t bits) {
      return builder_.CreateSelect(holds, builder_.getInt32(bits), builder_.getInt32(0));
    };
    registers_.write(statement.operands[0], is_pair
                                                ? builder_.CreateOr(value_if(low, truth), value_if(high, truth << 16))
                                                : value_if(low, truth));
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

  Value* flushed(const Statement& statement, Value* value, bool is_result) {
    if (!statement.has("ftz")) return value;
    if (value->getType()->isFloatTy()) return builder_.CreateCall(table_.find("flush_subnormal"), {value});
    const std::string& opcode = statement.words.front();
    if (value->getType()->isDoubleTy() && (opcode == "rcp" || opcode == "rsqrt"))
      return builder_.CreateCall(table_.find("flush_double"), {value});
    const bool is_half =
        statement.words.back().starts_with("f16") && opcode != "cvt" && !(is_result && opcode == "setp");
    return is_half ? builder_.CreateCall(table_.find("flush_halves"), {value}) : value;
  }

  Value* call_entry(const Statement& statement, llvm::Function* entry, std::size_t first_input) {
    if (entry == nullptr) refuse(statement);
    // `slct` flushes only the operand that it compares.
    const bool selects = statement.words.front() == "slct";
    std::vector<Value*> arguments;
    for (const llvm::Argument& parameter : entry->args()) {
      const Operand& operand = statement.operands[first_input + parameter.getArgNo()];
      if (operand.kind == Operand::Kind::address && parameter.getType()->isPointerTy()) {
        arguments.push_back(registers_.read_address(operand, statement.has("shared")));
        continue;
      }
      Value* value = registers_.read(operand, parameter.getType());
      arguments.push_back(selects && parameter.getArgNo() < 2 ? value : flushed(statement, value, false));
    }
    // In place of its source's size, an asynchronous copy may have a predicate that says to ignore the source.
    if (statement.has("async") && !statement.has("bulk") && arguments.size() == 4 &&
        registers_.is_predicate(statement.operands[3].text))
      arguments[3] = builder_.CreateSelect(builder_.CreateIsNull(arguments[3]), arguments[2], builder_.getInt32(0));
    Value* result = builder_.CreateCall(entry, arguments);
    return selects ? result : flushed(statement, result, true);
  }

  Builder& builder_;
  Registers& registers_;
  Table& table_;
};

}  // namespace

void defer_refusal(Builder& builder, const std::string& cause) {
  llvm::FunctionCallee refusal =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction("refused: " + cause, builder.getVoidTy());
  llvm::cast<llvm::Function>(refusal.getCallee())->addFnAttr(compiler::refusal_attribute, cause);
  builder.CreateCall(refusal);
}

void emit_instruction(Builder& builder, Registers& registers, Table& table, Statement statement) {
  if (has_no_effect(statement)) return;
  simplify(statement);
  if (statement.words.empty()) refuse(statement);
  Emitter(builder, registers, table).emit(statement);
}

}  // namespace simgpu::ptx
