#include "compiler/host_instructions.hpp"

#include <llvm-c/Disassembler.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <array>
#include <cstdint>

namespace simgpu::compiler {

std::optional<HostInstruction> disassemble(const void* code) {
  constexpr std::uint64_t longest_instruction = 15;
  static auto* const disassembler = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetDisassembler();
    auto* made = LLVMCreateDisasm(llvm::sys::getProcessTriple().c_str(), nullptr, 0, nullptr, nullptr);
    LLVMSetDisasmOptions(made, LLVMDisassembler_Option_AsmPrinterVariant);
    return made;
  }();
  std::array<char, 256> text{};
  const std::size_t bytes = LLVMDisasmInstruction(disassembler, static_cast<std::uint8_t*>(const_cast<void*>(code)),
                                                  longest_instruction, 0, text.data(), text.size());
  return bytes != 0 ? std::optional(HostInstruction{text.data(), bytes}) : std::nullopt;
}

}  // namespace simgpu::compiler
