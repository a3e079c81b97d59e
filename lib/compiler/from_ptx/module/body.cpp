#include "compiler/from_ptx/module/body.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/from_ptx/instructions.hpp"
#include "compiler/from_ptx/memory.hpp"
#include "compiler/from_ptx/module/arithmetic.hpp"
#include "compiler/from_ptx/module/copies.hpp"
#include "compiler/from_ptx/module/opcodes.hpp"
#include "compiler/from_ptx/module/pointers.hpp"
#include "compiler/ir.hpp"

namespace simgpu::ptx {
namespace {

using llvm::BasicBlock;
using llvm::Value;

// The block that is being filled ends in `unreachable`, before which all is emitted, until its true end replaces that.
class Body {
 public:
  Body(ModuleParts& parts, llvm::Function& function, const Statement& head, std::span<const Statement> body)
      : parts_(parts),
        function_(function),
        head_(head),
        body_(body),
        builder_(function.getContext()),
        registers_(builder_, parts.table, parts.scopes) {}

  void run() {
    parts_.lines.begin_function(function_, head_, body_);
    registers_.open_scope();
    enter(new_block());
    builder_.SetCurrentDebugLocation(parts_.lines.of(head_));
    continue_in(new_block());
    find_labels();
    bind_parameters();
    std::size_t opened = 0;
    for (const Statement& statement : body_) {
      parts_.line = statement.line;
      builder_.SetCurrentDebugLocation(parts_.lines.of(statement));
      switch (statement.kind) {
        case Statement::Kind::open_scope: registers_.open_scope(), braces_.push_back(++opened); break;
        case Statement::Kind::close_scope: registers_.close_scope(), braces_.pop_back(); break;
        case Statement::Kind::label: continue_in(label(statement.name()).block); break;
        case Statement::Kind::directive: take_directive(statement); break;
        case Statement::Kind::instruction: emit_guarded(statement);
      }
    }
    leave();
    registers_.close_scope();
    promote_registers();
    recover_pointers(function_);
    note_copies(function_);
  }

 private:
  struct Label {
    BasicBlock* block;
    const Statement* next;
  };

  BasicBlock* new_block() {
    BasicBlock* block = BasicBlock::Create(function_.getContext(), "", &function_);
    Builder(block).CreateUnreachable();
    return block;
  }

  void enter(BasicBlock* block) { builder_.SetInsertPoint(block, block->getTerminator()->getIterator()); }

  /// For when the block's true end has just been emitted.
  void go_on_in(BasicBlock* next) {
    BasicBlock* ended = builder_.GetInsertBlock();
    ended->back().eraseFromParent();
    next->moveAfter(ended);
    const llvm::DebugLoc place = builder_.getCurrentDebugLocation();
    enter(next);
    builder_.SetCurrentDebugLocation(place);
  }

  void continue_in(BasicBlock* next) {
    builder_.CreateBr(next);
    go_on_in(next);
  }

  void find_labels() {
    std::vector<std::size_t> braces{0};
    std::size_t opened = 0;
    for (const Statement& statement : body_) {
      parts_.line = statement.line;
      if (statement.kind == Statement::Kind::open_scope) braces.push_back(++opened);
      if (statement.kind == Statement::Kind::close_scope) braces.pop_back();
      if (statement.kind == Statement::Kind::label &&
          !labels_.try_emplace({braces.back(), statement.name()}, Label{new_block(), &statement + 1}).second)
        throw Malformed(fmt::format("the label `{:.100}` twice", statement.name()));
      const bool moves = statement.has("mov") || statement.has("cvta");
      if (moves && statement.operands.size() == 2) moved_.insert(statement.operands[1].text);
    }
    parts_.line = head_.line;
  }

  const Label& label(const std::string& name) const {
    for (const std::size_t brace : llvm::reverse(braces_)) {
      if (const auto found = labels_.find({brace, name}); found != labels_.end()) return found->second;
    }
    throw Malformed(fmt::format("a branch to `{:.100}`, which is no label of its function", name));
  }

  llvm::AllocaInst* add_memory(const Declaration& declared, std::uint64_t alignment) {
    Builder at_start(&function_.front().front());
    at_start.SetCurrentDebugLocation({});
    llvm::AllocaInst* memory = at_start.CreateAlloca(llvm::ArrayType::get(builder_.getInt8Ty(), declared.bytes()));
    memory->setAlignment(llvm::Align(alignment));
    registers_.define(declared.name, memory);
    return memory;
  }

  /// A number whose address nothing takes is kept as a register is.
  void add_parameter(const Statement& directive, const Declaration& declared) {
    constexpr std::uint64_t widest_access = 16;
    const bool is_number = !declared.length && declared.lanes == 1 && declared.bits <= 64;
    if (is_number && directive.has("reg")) return registers_.declare(declared);
    if (is_number && !moved_.contains(declared.name)) return registers_.declare_parameter(declared);
    add_memory(declared, std::max(declared.alignment, widest_access));
  }

  /// The bytes of a parameter or a register.
  std::uint64_t size_of(const std::string& name) {
    const Register found = registers_.find(name);
    const llvm::AllocaInst* storage =
        found.cell != nullptr ? found.cell : llvm::dyn_cast_or_null<llvm::AllocaInst>(found.symbol);
    return storage != nullptr ? function_.getDataLayout().getTypeAllocSize(storage->getAllocatedType()).getFixedValue()
                              : sizeof(std::uint64_t);
  }

  /// What a parameter or a register holds, or for a large one its address.
  Value* pass(const std::string& name, llvm::Type* type) {
    auto* memory = llvm::dyn_cast_or_null<llvm::AllocaInst>(registers_.find(name).symbol);
    if (memory == nullptr) return registers_.read(name, type);
    llvm::Type* own = passed_type(function_.getContext(), size_of(name));
    return registers_.reinterpret(
        own->isPointerTy() ? static_cast<Value*>(memory) : builder_.CreateAlignedLoad(own, memory, llvm::Align()),
        type);
  }

  void receive(const std::string& name, Value* value) {
    Value* memory = registers_.find(name).symbol;
    if (memory == nullptr) return registers_.write(name, value);
    builder_.CreateAlignedStore(value, memory, llvm::Align());
  }

  void bind_parameters() {
    llvm::Argument* argument = function_.arg_begin();
    for (const Statement& result : head_.results) {
      const Declaration declared = declared_by(result);
      add_parameter(result, declared);
      result_ = declared.name;
      if (function_.getReturnType()->isVoidTy()) ++argument;
    }
    for (const Statement& parameter : head_.parameters) {
      const Declaration declared = declared_by(parameter);
      if (declared.bytes() > sizeof(std::uint64_t)) {
        argument->addAttr(llvm::Attribute::getWithByValType(
            function_.getContext(), llvm::ArrayType::get(builder_.getInt8Ty(), declared.bytes())));
        argument->addAttr(llvm::Attribute::getWithAlignment(
            function_.getContext(), llvm::Align(std::max<std::uint64_t>(declared.alignment, 16))));
        registers_.define(declared.name, argument++);
        continue;
      }
      add_parameter(parameter, declared);
      Value* value = registers_.reinterpret(argument++, passed_type(function_.getContext(), declared.bytes()));
      receive(declared.name,
              parameter.has("ptr") && may_be_pointer(declared) ? mark_as_pointer(builder_, value) : value);
    }
  }

  void leave() {
    if (!function_.getReturnType()->isVoidTy()) {
      builder_.CreateRet(pass(result_, function_.getReturnType()));
    } else {
      if (!result_.empty())
        builder_.CreateMemCpy(function_.getArg(0), {}, pass(result_, builder_.getPtrTy()), {}, size_of(result_));
      builder_.CreateRetVoid();
    }
    go_on_in(new_block());
  }

  void take_directive(const Statement& directive) {
    if (directive.has("loc")) return parts_.lines.take(directive);
    if (directive.has("pragma") && !directive.operands.empty()) {
      llvm::StringRef text = llvm::StringRef(directive.operands[0].text).trim('"');
      if (text.consume_front("used_bytes_mask")) text.trim().getAsInteger(0, used_bytes_);
    }
    for (const char* idle : {"pragma", "callprototype", "calltargets", "branchtargets", "file"}) {
      if (directive.has(idle)) return;
    }
    for (const Operand& name : directive.operands) {
      const Declaration declared = declared_by(directive, name);
      if (directive.has("reg")) {
        registers_.declare(declared);
      } else if (directive.has("param")) {
        add_parameter(directive,
                      declared_by({.words = directive.words, .operands = {name}, .alignment = directive.alignment}));
      } else if (directive.has("local")) {
        parts_.lines.describe(*add_memory(declared, declared.alignment), declared);
      } else if (directive.has("shared") || directive.has("global") || directive.has("const")) {
        parts_.symbols.add_variable(parts_.scopes, directive, name);
      } else {
        throw Malformed(fmt::format("the directive `{:.100}` in a function", directive.name()));
      }
    }
  }

  void emit_guarded(const Statement& statement) {
    const bool branches = statement.words.front() == "bra" && statement.operands.size() == 1;
    if (statement.guard.empty() && !branches) return emit(statement);
    BasicBlock* taken = branches ? label(statement.operands[0].text).block : new_block();
    BasicBlock* next = new_block();
    if (statement.guard.empty()) {
      builder_.CreateBr(taken);
    } else {
      builder_.CreateCondBr(registers_.read_predicate(statement.guard), taken, next);
    }
    go_on_in(branches ? next : taken);
    if (branches) return;
    emit(statement);
    continue_in(next);
  }

  /// nvcc widens a load over a gap or past an array's end, and tells which bytes the source reads.
  Statement without_unused_lanes(Statement statement) {
    const std::uint32_t used = std::exchange(used_bytes_, ~0U);
    if (used == ~0U || statement.words.front() != "ld" || statement.operands.empty()) return statement;
    const std::size_t bytes = ValueType::of(statement).bits / 8;
    std::size_t first = 0;
    for (std::string& target : statement.operands[0].parts) {
      if (first < 32 && (used >> first & ((std::uint64_t{1} << bytes) - 1)) == 0) target.assign(1, '_');
      first += bytes;
    }
    return statement;
  }

  void emit(const Statement& written) try {
    const Statement statement = without_unused_lanes(with_lanes(written));
    const std::string& opcode = statement.words.front();
    if (!is_opcode(opcode)) throw Malformed(fmt::format("`{:.100}`, which is no instruction", statement.name()));
    if (opcode == "ret" || (opcode == "exit" && head_.has("entry"))) return leave();
    if (opcode == "call") return call(statement);
    if (opcode == "brx") return branch_by_index(statement);
    // Unlike the same words in inline PTX, this is what `__syncthreads` has become.
    if (statement.name() == "bar.sync" && statement.operands.size() == 1 && statement.operands[0].text == "0")
      return static_cast<void>(builder_.CreateCall(parts_.table.find("barrier0")));
    if (!move_parameter(statement) && !emit_arithmetic(builder_, registers_, statement))
      emit_instruction(builder_, registers_, parts_.table, statement);
  } catch (const Malformed&) {
    throw;
  } catch (const Unsupported& obstacle) {
    defer_refusal(builder_, obstacle.what());
  }

  /// Puts the lanes of a vector register in its place.
  Statement with_lanes(Statement statement) {
    for (Operand& operand : statement.operands) {
      if (operand.kind != Operand::Kind::single || (!statement.has("v2") && !statement.has("v4")) ||
          registers_.find(operand.text + ".x").cell == nullptr)
        continue;
      operand.kind = Operand::Kind::vector;
      operand.parts = {operand.text + ".x", operand.text + ".y", operand.text + ".z", operand.text + ".w"};
      operand.parts.resize(statement.has("v2") ? 2 : 4);
    }
    return statement;
  }

  /// Emits a load or a store of a parameter that is kept as a register. Returns false for any other statement.
  bool move_parameter(const Statement& statement) {
    const bool loads = statement.words.front() == "ld";
    const bool is_of_parameter =
        llvm::any_of(statement.words, [](const std::string& word) { return word.starts_with("param"); });
    if (!is_of_parameter || (!loads && statement.words.front() != "st") || statement.operands.size() != 2) return false;
    const Operand& address = statement.operands[loads ? 1 : 0];
    const Operand& values = statement.operands[loads ? 0 : 1];
    const std::string& name = address.parts.front();
    const Register parameter = registers_.find(name);
    if (address.kind != Operand::Kind::address || !parameter.is_parameter) return false;
    const ValueType type = ValueType::of(statement);
    llvm::Type* whole = parameter.cell->getAllocatedType();
    llvm::Type* part = builder_.getIntNTy(type.bits * values.parts.size());
    std::uint8_t offset = 0;
    if (!address.text.ends_with(']') ||
        (address.parts.size() > 1 && llvm::StringRef(address.parts[1]).getAsInteger(0, offset)) ||
        8U * offset + part->getIntegerBitWidth() > whole->getIntegerBitWidth())
      throw Malformed(fmt::format("an access outside the parameter `{:.100}`", name));
    if (loads) {
      Value* bits = registers_.read(name, whole);
      bits = builder_.CreateTrunc(offset != 0 ? builder_.CreateLShr(bits, 8ULL * offset) : bits, part);
      registers_.write(values, type.kind == 's' && values.parts.size() == 1
                                   ? builder_.CreateSExt(bits, builder_.getInt64Ty())
                                   : bits);
    } else {
      Value* bits = registers_.reinterpret(
          registers_.read(values, values.parts.size() == 1 ? type.in_ir(function_.getContext()) : part), whole);
      if (part != whole) {
        const auto field = llvm::APInt::getLowBitsSet(whole->getIntegerBitWidth(), part->getIntegerBitWidth());
        Value* kept = builder_.CreateAnd(registers_.read(name, whole), ~field.shl(8U * offset));
        bits = builder_.CreateOr(builder_.CreateShl(bits, 8ULL * offset), kept);
      }
      registers_.write(name, bits);
    }
    return true;
  }

  /// `call (result), function, (arguments)`, where the lists may be left out.
  void call(const Statement& statement) {
    std::span<const Operand> operands = statement.operands;
    const auto take_list = [&] {
      std::vector<std::string> names;
      if (operands.empty() || operands[0].kind != Operand::Kind::list) return names;
      names = std::exchange(operands, operands.subspan(1))[0].parts;
      std::erase(names, "");
      return names;
    };
    const std::vector<std::string> results = take_list();
    if (operands.empty() || results.size() > 1) throw Malformed("a call with no function, or with several results");
    const std::string& name = std::exchange(operands, operands.subspan(1))[0].text;
    std::vector<std::string> names = take_list();
    llvm::LLVMContext& context = function_.getContext();
    llvm::Type* result = results.empty() ? builder_.getVoidTy() : passed_type(context, size_of(results[0]));
    if (result->isPointerTy()) names.insert(names.begin(), results[0]), result = builder_.getVoidTy();
    std::vector<llvm::Type*> types;
    types.reserve(names.size());
    for (const std::string& each : names) types.push_back(passed_type(context, size_of(each)));
    auto* direct = llvm::dyn_cast_or_null<llvm::Function>(registers_.find(name).symbol);
    const llvm::FunctionCallee callee = direct != nullptr
                                            ? direct
                                            : llvm::FunctionCallee(llvm::FunctionType::get(result, types, false),
                                                                   registers_.read(name, builder_.getPtrTy()));
    llvm::FunctionType* type = llvm::FunctionCallee(callee).getFunctionType();
    if (type->getNumParams() != names.size() || (type->getReturnType()->isVoidTy() && !result->isVoidTy()))
      throw Malformed(fmt::format("a call that does not fit the declaration of `{:.100}`", name));
    std::vector<Value*> arguments;
    arguments.reserve(names.size());
    for (const std::string& each : names) arguments.push_back(pass(each, type->getParamType(arguments.size())));
    Value* made = builder_.CreateCall(callee, arguments);
    if (!result->isVoidTy()) receive(results[0], registers_.reinterpret(made, result));
  }

  void branch_by_index(const Statement& statement) {
    const Statement* targets = statement.operands.size() == 2 ? label(statement.operands[1].text).next : nullptr;
    if (targets == nullptr || !targets->has("branchtargets")) throw Malformed("a `brx` with no list of targets");
    llvm::SwitchInst* choice =
        builder_.CreateSwitch(registers_.read(statement.operands[0], builder_.getInt32Ty()), new_block());
    for (const Operand& target : targets->operands)
      choice->addCase(builder_.getInt32(choice->getNumCases()), label(target.text).block);
    go_on_in(new_block());
  }

  void promote_registers() {
    llvm::EliminateUnreachableBlocks(function_);
    std::vector<llvm::AllocaInst*> cells = compiler::collect<llvm::AllocaInst>(function_);
    std::erase_if(cells, [](const llvm::AllocaInst* each) { return !each->getAllocatedType()->isIntegerTy(); });
    llvm::DominatorTree dominators(function_);
    llvm::PromoteMemToReg(cells, dominators);
  }

  ModuleParts& parts_;
  llvm::Function& function_;
  const Statement& head_;
  std::span<const Statement> body_;
  Builder builder_;
  Registers registers_;
  std::vector<std::size_t> braces_{0};  // the numbers of those that are open
  std::map<std::pair<std::size_t, std::string>, Label> labels_;
  llvm::StringSet<> moved_;  // the names whose values or addresses are moved to registers
  std::string result_;
  std::uint32_t used_bytes_ = ~0U;  // of the next instruction
};

}  // namespace

void translate_body(ModuleParts& parts, llvm::Function& function, const Statement& head,
                    std::span<const Statement> body) {
  Body(parts, function, head, body).run();
}

}  // namespace simgpu::ptx
