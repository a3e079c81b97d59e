#include "jit/host_code.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <algorithm>
#include <mutex>

#include "compiler/llvm_version.hpp"
#include "jit/expect.hpp"
#include "passes/analyses.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

// Checked code neither unrolls nor vectorises well, and a test's wait is mostly compiling, so this is short.
constexpr llvm::StringLiteral brief_pipeline =
    "cgscc(inline,function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
    "loop-mssa(licm,loop-rotate,licm),instcombine<no-verify-fixpoint>,correlated-propagation,loop(indvars),"
    "early-cse<memssa>,dse,adce,simplifycfg)),globaldce";

llvm::orc::JITTargetMachineBuilder host_description() {
  auto host = expect(llvm::orc::JITTargetMachineBuilder::detectHost());
  host.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return host;
}

}  // namespace

void initialize_host_target() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
}

std::string host_identity() {
  const auto host = host_description();
  std::vector<std::string> features = host.getFeatures().getFeatures();
  std::ranges::sort(features);
  return fmt::format("{} {} {} {}", LLVM_VERSION_STRING, host.getTargetTriple().str(), host.getCPU(),
                     fmt::join(features, ","));
}

std::string compile_for_host(llvm::Module& module, Effort effort) {
  initialize_host_target();
  const auto machine = expect(host_description().createTargetMachine());
  if (effort == Effort::none) machine->setOptLevel(llvm::CodeGenOptLevel::None);
  compiler::set_triple(module, machine->getTargetTriple().str());
  module.setDataLayout(machine->createDataLayout());
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (!object.hasLocalLinkage()) {
      object.setDSOLocal(!object.isDeclaration());
    } else {
      // Otherwise a user's own `memcpy` or `fmod` would take the calls that the code generator makes.
      object.setName("kernel." + object.getName().str());
    }
  }
  if (effort != Effort::none) {
    Analyses analyses(machine.get());
    llvm::ModulePassManager passes;
    expect(analyses.builder.parsePassPipeline(
        passes, effort == Effort::full ? llvm::StringLiteral("default<O3>") : brief_pipeline));
    passes.run(module, analyses.modules);
  }
  llvm::SmallVector<char, 0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager generator;
  if (machine->addPassesToEmitFile(generator, stream, nullptr, llvm::CodeGenFileType::ObjectFile)) {
    fail_internally("LLVM cannot make object files for this machine");
  }
  generator.run(module);
  return {object.begin(), object.end()};
}

}  // namespace simgpu::sim
