#include "compiler/host_accesses.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/ir.hpp"
#include "module/host_watch.hpp"

namespace simgpu::compiler {
namespace {

using llvm::Instruction;
using llvm::Value;

/// The linker tells where a section of such a name begins and ends.
constexpr llvm::StringLiteral code_section = "simgpu_host_code";

/// An array that a function of the standard libraries takes. Its size is the product of up to two arguments.
struct ArrayArgument {
  llvm::StringLiteral function;
  HostAccess kind;
  unsigned pointer;
  int size = -1, count = -1;
};

constexpr auto reads = HostAccess::read, writes = HostAccess::write;
constexpr std::array<ArrayArgument, 25> array_arguments{{
    {"memcpy", writes, 0, 2},
    {"memcpy", reads, 1, 2},
    {"memmove", writes, 0, 2},
    {"memmove", reads, 1, 2},
    {"memset", writes, 0, 2},
    {"memcmp", reads, 0, 2},
    {"memcmp", reads, 1, 2},
    {"bcmp", reads, 0, 2},
    {"bcmp", reads, 1, 2},
    {"fwrite", reads, 0, 1, 2},
    {"fread", writes, 0, 1, 2},
    {"write", reads, 1, 2},
    {"read", writes, 1, 2},
    {"pwrite", reads, 1, 2},
    {"pread", writes, 1, 2},
    {"qsort", writes, 0, 1, 2},
    {"strlen", reads, 0},
    {"puts", reads, 0},
    {"fputs", reads, 0},
    {"strcmp", reads, 0},
    {"strcmp", reads, 1},
    {"strcpy", writes, 0},
    {"strcpy", reads, 1},
    {"_ZNSo5writeEPKcl", reads, 1, 2},
    {"_ZNSi4readEPcl", writes, 1, 2},
}};

/// The standard functions that print, sleep, tell the time, allocate or calculate, and the runtime's.
bool is_known_not_to_wait(const llvm::Function& function) {
  static const llvm::StringSet<> names{
      "printf",  "fprintf", "sprintf",       "snprintf",     "__printf_chk",    "__fprintf_chk",
      "puts",    "fputs",   "putchar",       "putc",         "fputc",           "fwrite",
      "fflush",  "sleep",   "usleep",        "nanosleep",    "clock_nanosleep", "sched_yield",
      "time",    "clock",   "clock_gettime", "gettimeofday", "malloc",          "calloc",
      "realloc", "free",    "memcpy",        "memmove",      "memset",          "memcmp",
      "strlen",  "strcmp",  "strcpy",        "rand",         "srand",           "__errno_location"};
  constexpr auto prefixes =
      std::to_array<llvm::StringLiteral>({"llvm.", "__cuda", "__cxa_", "__asan", "__simgpu", "_Zn", "_Zd", "_ZNSo",
                                          "_ZStls", "_ZSt16__ostream", "_ZSt4endl", "_ZNSt6chrono", "_ZNKSt5ctype"});
  const llvm::StringRef name = function.getName();
  llvm::StringRef rest = name;
  return names.contains(name) || (rest.consume_front("cuda") && !rest.empty() && llvm::isUpper(rest.front())) ||
         llvm::any_of(prefixes, [&](llvm::StringRef start) { return name.starts_with(start); }) ||
         (function.getReturnType()->isFloatingPointTy() && function.arg_size() != 0 &&
          llvm::all_of(function.args(),
                       [](const llvm::Argument& each) { return each.getType()->isFloatingPointTy(); }));
}

/// Whether the call may wait for another thread, in code that tells nothing.
bool may_synchronize(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (call.isInlineAsm() || call.isMustTailCall() || call.doesNotReturn() || call.onlyReadsMemory()) return false;
  if (callee == nullptr) return true;
  return callee->isDeclaration() && !is_known_not_to_wait(*callee);
}

/// Whether the value reaches a branch or the caller, perhaps through a variable.
bool decides_branch(llvm::LoadInst& load) {
  llvm::SetVector<llvm::User*> users(load.user_begin(), load.user_end());
  for (std::size_t done = 0; done != users.size();) {
    llvm::User* user = users[done++];
    if (llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst>(user)) return true;
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        store != nullptr && llvm::isa<llvm::AllocaInst>(store->getPointerOperand()))
      user = llvm::cast<llvm::User>(store->getPointerOperand());
    if (!llvm::isa<llvm::CallBase>(user) || llvm::isa<llvm::IntrinsicInst>(user))
      users.insert(user->user_begin(), user->user_end());
  }
  return false;
}

class HostInstrumenter {
 public:
  explicit HostInstrumenter(llvm::Module& module) : module_(module), builder_(module.getContext()) {}

  void run() {
    std::vector<Instruction*> instructions;
    for (llvm::Function& function : module_) {
      if (function.isDeclarationForLinker() || function.hasFnAttribute(llvm::Attribute::Naked)) continue;
      if (!function.hasSection() || function.getSection().starts_with(".text")) function.setSection(code_section);
      llvm::append_range(instructions, collect<Instruction>(function));
    }
    if (instructions.empty()) return;
    add_watch();
    for (Instruction* instruction : instructions) survey(*instruction);
    for (const Told& access : told_) tell(access);
  }

 private:
  struct Told {
    Instruction* at;
    HostAccess kind;
    Value *pointer = nullptr, *size = nullptr, *count = nullptr;
  };

  template <class Global>
  Global* shared_by_objects(Global* global) {
    global->setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
    global->setVisibility(llvm::GlobalValue::HiddenVisibility);
    global->setComdat(module_.getOrInsertComdat(global->getName()));
    return global;
  }

  llvm::GlobalVariable* variable(const llvm::Twine& name, llvm::Type* type, llvm::Constant* value) {
    return new llvm::GlobalVariable(module_, type, false, llvm::GlobalValue::ExternalWeakLinkage, value, name);
  }

  /// The pointer to the `HostWatch`, which stays at an idle one in a program that has no runtime.
  void add_watch() {
    llvm::Type* pointer = builder_.getPtrTy();
    llvm::Constant* zero = builder_.getInt8(0);
    llvm::Constant* idle = shared_by_objects(variable("__simgpu_idle_watch", zero->getType(), zero));
    watch_ = shared_by_objects(variable("__simgpu_host_watch", pointer, idle));
    auto* announce = llvm::Function::Create(llvm::FunctionType::get(pointer, {pointer, pointer}, false),
                                            llvm::GlobalValue::ExternalWeakLinkage, watch_host_symbol, module_);
    auto* start =
        shared_by_objects(llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                                                 llvm::GlobalValue::ExternalLinkage, "__simgpu_start_watch", module_));
    builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", start));
    Value* has_runtime =
        builder_.Insert(new llvm::ICmpInst(llvm::CmpInst::ICMP_NE, announce, llvm::Constant::getNullValue(pointer)));
    builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(has_runtime, builder_.CreateRetVoid(), false));
    const auto edge = [&](const char* which) {
      llvm::GlobalVariable* symbol = variable(which + code_section, zero->getType(), nullptr);
      symbol->setVisibility(llvm::GlobalValue::HiddenVisibility);
      return symbol;
    };
    builder_.CreateStore(builder_.CreateCall(announce, {edge("__start_"), edge("__stop_")}), watch_);
    constexpr int first_priority = 100;
    llvm::appendToGlobalCtors(module_, start, first_priority, start);
  }

  /// Whether the runtime can have been given the memory.
  bool may_be_shared(const Value* pointer) {
    const Value* object = llvm::getUnderlyingObject(pointer);
    if (pointer->getType()->getPointerAddressSpace() != 0) return false;
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object)) return !global->isConstant();
    if (!llvm::isa<llvm::AllocaInst>(object)) return true;
    const auto [known, is_new] = escapes_.try_emplace(object);
    if (is_new) known->second = llvm::PointerMayBeCaptured(object, true, true);
    return known->second;
  }

  void note(const Told& access) {
    if (access.pointer == nullptr || may_be_shared(access.pointer)) told_.push_back(access);
  }

  void note_value(Instruction& at, HostAccess kind, Value* pointer, llvm::Type* type) {
    if (!may_be_shared(pointer) || at.hasMetadata(llvm::LLVMContext::MD_nosanitize)) return;
    note({&at, kind, pointer, builder_.getInt64(module_.getDataLayout().getTypeStoreSize(type).getKnownMinValue())});
    if (kind == HostAccess::poll) note({&at, HostAccess::synchronize});
  }

  void survey_call(llvm::CallBase& call) {
    if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
      if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block))
        note({&call, reads, copy->getRawSource(), copy->getLength()});
      return note({&call, writes, block->getRawDest(), block->getLength()});
    }
    const auto number = [&](int index) -> Value* {
      const bool is_number = index >= 0 && static_cast<unsigned>(index) < call.arg_size() &&
                             call.getArgOperand(index)->getType()->isIntegerTy();
      return is_number ? call.getArgOperand(index) : nullptr;
    };
    for (const auto& [function, kind, pointer, size, count] : array_arguments) {
      if (call.getCalledOperand()->getName() == function && pointer < call.arg_size() &&
          call.getArgOperand(pointer)->getType()->isPointerTy())
        note({&call, kind, call.getArgOperand(pointer), number(size), number(count)});
    }
    if (may_synchronize(call)) note({&call, HostAccess::synchronize});
  }

  void survey(Instruction& instruction) {
    const bool is_relaxed = instruction.isAtomic() || instruction.isVolatile();
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      const bool polls = load->isAtomic() || (load->isVolatile() && decides_branch(*load));
      const HostAccess data = is_relaxed ? HostAccess::relaxed_read : reads;
      note_value(*load, polls ? HostAccess::poll : data, load->getPointerOperand(), load->getType());
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      note_value(*store, is_relaxed ? HostAccess::relaxed_write : writes, store->getPointerOperand(),
                 store->getValueOperand()->getType());
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      note_value(instruction, HostAccess::poll, instruction.getOperand(0), instruction.getOperand(1)->getType());
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      survey_call(*call);
    }
  }

  static Instruction* place_after(Instruction& instruction) {
    auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&instruction);
    return invoke != nullptr ? &*invoke->getNormalDest()->getFirstInsertionPt() : instruction.getNextNode();
  }

  void tell(const Told& access) {
    Instruction* before = access.kind == HostAccess::synchronize ? place_after(*access.at) : access.at;
    builder_.SetInsertPoint(before);
    llvm::Type* word = builder_.getInt64Ty();
    Value* watch = builder_.CreateLoad(builder_.getPtrTy(), watch_);
    Value* is_active = builder_.CreateLoad(builder_.getInt8Ty(), watch, true);
    builder_.SetInsertPoint(
        llvm::SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(is_active), before, false,
                                        llvm::MDBuilder(module_.getContext()).createUnlikelyBranchWeights()));
    builder_.SetCurrentDebugLocation(access.at->getDebugLoc());
    Value* size = builder_.getInt64(access.pointer != nullptr ? 1 : 0);
    for (Value* factor : {access.size, access.count}) {
      if (factor != nullptr) size = builder_.CreateMul(size, builder_.CreateZExtOrTrunc(factor, word));
    }
    Value* hook = builder_.CreateLoad(builder_.getPtrTy(),
                                      builder_.CreatePtrAdd(watch, builder_.getInt64(offsetof(HostWatch, access))));
    llvm::CallInst* call = builder_.CreateCall(
        llvm::FunctionType::get(builder_.getVoidTy(), {word, word, builder_.getInt32Ty()}, false), hook,
        {access.pointer != nullptr ? builder_.CreatePtrToInt(access.pointer, word) : builder_.getInt64(0), size,
         builder_.getInt32(static_cast<std::uint32_t>(access.kind))});
    call->setDoesNotThrow();
    call->addFnAttr(llvm::Attribute::NoMerge);  // each keeps its line
  }

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::GlobalVariable* watch_ = nullptr;
  llvm::DenseMap<const Value*, bool> escapes_;
  std::vector<Told> told_;
};

}  // namespace

// This attribute does no more than that, unless ThreadSanitizer's pass is asked for.
std::string forbid_speculation(std::string_view bitcode) {
  llvm::LLVMContext context;
  const auto module = read_bitcode(bitcode, context);
  for (llvm::Function& function : *module) {
    if (!function.isDeclaration()) function.addFnAttr(llvm::Attribute::SanitizeThread);
  }
  return write_bitcode(*module);
}

std::string instrument_host_accesses(std::string_view bitcode) {
  llvm::LLVMContext context;
  const auto module = read_bitcode(bitcode, context);
  HostInstrumenter(*module).run();
  return write_bitcode(*module);
}

}  // namespace simgpu::compiler
