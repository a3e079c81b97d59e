#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

#include "compiler/ir.hpp"
#include "compiler/to_ptx/passes.hpp"

namespace simgpu::compiler {
namespace {

/// A sum that nearly cancels is a multiple of its terms' last places, which for a product are 2^-47 of its size.
bool is_never_subnormal(llvm::Value* value) {
  using namespace llvm::PatternMatch;
  const llvm::APFloat* constant = nullptr;
  return (match(value, m_FAdd(m_Value(), m_APFloat(constant))) ||
          match(value, m_Intrinsic<llvm::Intrinsic::fma>(m_Value(), m_Value(), m_APFloat(constant)))) &&
         std::abs(constant->convertToFloat()) >= 0x1p-70F;
}

}  // namespace

void skip_subnormal_scaling(llvm::Module& module) {
  for (auto* call : collect<llvm::CallInst>(module)) {
    if (call->getIntrinsicID() != llvm::Intrinsic::nvvm_rsqrt_approx_f || !is_never_subnormal(call->getArgOperand(0)))
      continue;
    replace(call, llvm::IRBuilder<>(call).CreateIntrinsic(llvm::Intrinsic::nvvm_rsqrt_approx_ftz_f, {},
                                                          {call->getArgOperand(0)}));
  }
}

}  // namespace simgpu::compiler
