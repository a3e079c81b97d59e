#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LLVMContext.h>

#include "compiler/clang/clang.hpp"
#include "compiler/compiler.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/to_ptx/passes.hpp"
#include "module/cache.hpp"
#include "module/digest.hpp"

namespace simgpu::compiler {
namespace {

/// The program and the libraries were each compiled with settings of their own, which would keep them from inlining.
void retarget(llvm::Module& module) {
  llvm::StripDebugInfo(module);
  set_nvptx_target(module, ptx_triple);
  for (llvm::Function& function : module) {
    for (const char* name : {"target-cpu", "target-features", "frame-pointer", "no-builtins"})
      function.removeFnAttr(name);
    // Kernels read one type as another all the time.
    for (llvm::Instruction& instruction : llvm::instructions(function)) instruction.setAAMetadata(llvm::AAMDNodes());
  }
}

std::string run_step(IrStep step, llvm::Module& module, const std::string& architecture) {
  expose_kernels(module);
  return run_clang_on_ir(step, write_bitcode(module), architecture);
}

std::string lower(const Module& module, const std::string& architecture) {
  const bool opencl = module.language == Language::opencl;
  llvm::LLVMContext context;
  auto ir = read_bitcode(module.bitcode, context);
  retarget(*ir);
  drop_view_checks(*ir);
  lower_synchronization(*ir);
  if (opencl) {
    wrap_kernels(*ir, module.interface);
    verify(*ir, "wrapping the kernels");
  }
  ir = read_bitcode(run_step(IrStep::optimize, *ir, architecture), context);
  skip_subnormal_scaling(*ir);
  const std::string refusals = refuse_undefined(*ir, module.interface);
  if (opencl) {
    move_constants(*ir);
    verify(*ir, "moving the constants");
  }
  return refusals + run_step(IrStep::emit_ptx, *ir, architecture);
}

}  // namespace

std::string make_ptx(const Module& module, const std::string& architecture) {
  const std::string key = digest_parts({"ptx", std::string(build_fingerprint()), module.bitcode, architecture});
  if (auto known = cache::load(key)) return std::move(*known);
  std::string ptx = lower(module, architecture);
  cache::store(key, ptx);
  return ptx;
}

}  // namespace simgpu::compiler
