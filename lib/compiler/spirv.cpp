#include "compiler/spirv.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Triple.h>

#include "compiler/clang/execute.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"

namespace simgpu::compiler {
namespace {

constexpr std::string_view translator_hint =
    "install it (Debian: apt install llvm-spirv-15) or set SIMGPU_LLVM_SPIRV to its path";

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

/// SPIR has generic memory in space 4 and constant memory in 2, where NVPTX has them in 0 and 4. The numbers are part
/// of every pointer's type and of the built-in functions' names, and only in text can all of those change at once.
std::string renumber_spaces(const llvm::Module& module) {
  static const llvm::Regex idle_cast("= addrspacecast (ptr [^ ]+ to ptr(,|$))");
  std::string printed;
  llvm::raw_string_ostream(printed) << module;
  std::string text;
  for (const llvm::StringRef line : llvm::split(printed, '\n')) {
    const std::size_t quoted = line.starts_with("@") ? std::min(line.find(" c\""), line.size()) : line.size();
    std::string own = line.take_front(quoted).str();
    for (const auto& [from, to] :
         std::initializer_list<std::pair<std::string_view, std::string_view>>{{" addrspace(4)", ""},
                                                                              {"addrspace(2)", "addrspace(4)"},
                                                                              {"U3AS4", ""},
                                                                              {"U3AS2", "U3AS4"},
                                                                              {".p4", ".p0"},
                                                                              {".p2", ".p4"},
                                                                              {"spir_func ", ""}}) {
      replace_all(own, from, to);
    }
    text += idle_cast.sub("= bitcast \\1", own) + line.drop_front(quoted).str() + '\n';
  }
  return text;
}

void mark_kernels(llvm::Module& module) {
  for (llvm::Function& function : module) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    if (function.getCallingConv() != llvm::CallingConv::SPIR_KERNEL && !is_kernel(function)) continue;
    function.setCallingConv(llvm::CallingConv::C);
    for (llvm::CallInst* call : calls_of(module, function.getName())) call->setCallingConv(llvm::CallingConv::C);
    function.addFnAttr("uniform-work-group-size", "false");
    mark_kernel(function);
  }
}

}  // namespace

std::optional<std::string> find_spirv_translator() {
  if (auto chosen = environment("SIMGPU_LLVM_SPIRV")) return chosen;
  for (const char* name : {"llvm-spirv-19", "llvm-spirv-18", "llvm-spirv-15"}) {
    if (const auto found = llvm::sys::findProgramByName(name)) return *found;
  }
  return std::nullopt;
}

std::string missing_spirv_translator() {
  return fmt::format("cannot find llvm-spirv, which reads SPIR-V; {}", translator_hint);
}

ClangOutput translate_spirv(const Source& source) {
  const auto translator = find_spirv_translator();
  if (!translator) fail(Errc::unavailable, "{}", missing_spirv_translator());
  const Workspace workspace;
  workspace.write("input", source.text);
  const int status = execute({*translator, "-r", "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md",
                              workspace.path("input"), "-o", workspace.path("output")},
                             workspace, translator_hint);
  if (status != 0) {
    fail(Errc::compile_failed, "cannot compile {}: it is no SPIR-V for OpenCL that {} reads\n{}", source.options.name,
         *translator, llvm::StringRef(workspace.read("log")).split("PLEASE submit").first.take_front(2000).str());
  }
  llvm::LLVMContext context;
  const auto spir = read_bitcode(workspace.read("output"), context);
  if (llvm::Triple(spir->getTargetTriple()).getArch() != llvm::Triple::spir64)
    fail(Errc::compile_failed, "cannot compile {}: the device has addresses of 64 bits, and it does not",
         source.options.name);
  llvm::LLVMContext own;
  llvm::SMDiagnostic error;
  const auto module = llvm::parseAssemblyString(renumber_spaces(*spir), error, own);
  if (!module) fail(Errc::unsupported, "cannot use {}: {}", source.options.name, error.getMessage().str());
  set_nvptx_target(*module, "nvptx64-unknown-nvidiacl");
  mark_kernels(*module);
  return {write_bitcode(*module), {}, {}};
}

}  // namespace simgpu::compiler
