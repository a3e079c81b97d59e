#include "compiler/ir.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "compiler/llvm_statics.hpp"
#include "compiler/llvm_version.hpp"
#include "support/fail.hpp"

namespace simgpu::compiler {
namespace {

// It outlives the program's own statics, in a static build too.
[[gnu::init_priority(101)]] const LlvmStatics llvm_statics;

}  // namespace

std::vector<llvm::CallInst*> calls_of(llvm::Module& module, llvm::StringRef name) {
  std::vector<llvm::CallInst*> calls;
  llvm::Function* callee = module.getFunction(name);
  if (callee == nullptr) return calls;
  for (llvm::User* user : callee->users()) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call != nullptr && call->getCalledOperand() == callee) calls.push_back(call);
  }
  return calls;
}

void replace(llvm::Instruction* instruction, llvm::Value* value) {
  if (!instruction->use_empty()) instruction->replaceAllUsesWith(value);
  instruction->eraseFromParent();
}

llvm::Function* with_more_parameters(llvm::Function& old, llvm::ArrayRef<llvm::Type*> added) {
  std::vector<llvm::Type*> types = old.getFunctionType()->params();
  llvm::append_range(types, added);
  auto* function = llvm::Function::Create(llvm::FunctionType::get(old.getReturnType(), types, false), old.getLinkage(),
                                          "", old.getParent());
  function->takeName(&old);
  function->setAttributes(old.getAttributes());
  function->setSubprogram(old.getSubprogram());
  function->splice(function->begin(), &old);
  for (llvm::Argument& parameter : old.args()) parameter.replaceAllUsesWith(function->getArg(parameter.getArgNo()));
  return function;
}

void redirect_calls(llvm::Function& old, llvm::Function& longer, unsigned count) {
  for (llvm::User* user : llvm::make_early_inc_range(old.users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    llvm::SmallVector<llvm::Value*> arguments(call->args());
    for (unsigned left = count; left > 0; --left) arguments.push_back(call->getFunction()->arg_end() - left);
    llvm::CallInst* redirected = llvm::IRBuilder<>(call).CreateCall(&longer, arguments);
    redirected->setAttributes(call->getAttributes());
    replace(call, redirected);
  }
  old.eraseFromParent();
}

void remove_unused(llvm::Module& module) {
  llvm::ModuleAnalysisManager unused;
  llvm::GlobalDCEPass().run(module, unused);
}

void verify(const llvm::Module& module, std::string_view step) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  bool broken_debug_information = false;
  if (llvm::verifyModule(module, &stream, &broken_debug_information)) {
    fail_internally(fmt::format("the IR is malformed after {}:\n{}", step, problems.substr(0, 2000)));
  }
}

std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context) {
  const auto check = [](llvm::Error error) {
    if (!error) return;
    fail(Errc::unavailable, "cannot read Clang's output ({}); simgpu needs Clang {}, so check SIMGPU_CLANG",
         llvm::toString(std::move(error)), llvm_major);
  };
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, "program"), context);
  check(module.takeError());
  for (llvm::Function& function : **module) check(function.materialize());
  check((*module)->materializeMetadata());
  // The last step ends the process if an older Clang's module has what this LLVM forbids, and then upgrades it.
  normalize(**module);
  check((*module)->materializeAll());
  if (llvm_major_of(bitcode) != llvm_major) normalize(**module);
  return std::move(*module);
}

unsigned llvm_major_of(std::string_view bitcode) {
  const std::string producer =
      llvm::expectedToOptional(llvm::getBitcodeProducerString(llvm::MemoryBufferRef(bitcode, "program"))).value_or("");
  llvm::StringRef version = producer;
  unsigned major = 0;
  return version.consume_front("LLVM") && !version.consumeInteger(10, major) ? major : 0;
}

std::string write_bitcode(const llvm::Module& module) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return bitcode;
}

}  // namespace simgpu::compiler
