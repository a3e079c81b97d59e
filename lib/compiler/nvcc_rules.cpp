#include "compiler/nvcc_rules.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <set>

#include <llvm/ADT/MapVector.h>
#include <llvm/Demangle/Demangle.h>
#include <regex>
#include "compiler/clang/inputs.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace simgpu::compiler {
namespace {

constexpr std::uint64_t most_constant_bytes = 64 << 10, most_static_shared_bytes = 48 << 10;

struct NewerPtx {
  const char* pattern;
  unsigned architecture;
};
constexpr std::array newer_ptx{
    NewerPtx{R"(\b(redux|cp\.async|mbarrier|createpolicy)\.|\.(bf16|bf16x2|tf32|NaN|relu)\b)", 80},
    NewerPtx{R"(\.(e4m3|e5m2))", 89}, NewerPtx{R"(\b(elect|griddepcontrol|stmatrix)\.|\.cluster\b)", 90}};

const llvm::DIGlobalVariable* declaration_of(const llvm::GlobalVariable& variable) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> all;
  variable.getDebugInfo(all);
  return all.empty() ? nullptr : all.front()->getVariable();
}

/// The instruction that indexes the value with what is not a constant, or that passes a number's address, if any does.
const llvm::Instruction* indexing_of(const llvm::Value& array, bool is_number) {
  for (const llvm::User* user : array.users()) {
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(user); call != nullptr && is_number) return call;
    const auto* step = llvm::dyn_cast<llvm::GEPOperator>(user);
    if (step != nullptr && !step->hasAllConstantIndices()) return llvm::dyn_cast<llvm::Instruction>(user);
    const auto* found =
        step != nullptr || llvm::isa<llvm::AddrSpaceCastOperator>(user) ? indexing_of(*user, is_number) : nullptr;
    if (found != nullptr) return found;
  }
  return nullptr;
}

class NvccRules {
 public:
  NvccRules(const TranslationUnit& unit, const std::function<TranslationUnit()>& marked)
      : unit_(unit), marked_(marked), module_(read_bitcode(unit.bitcode, context_)) {
    for (llvm::Function& function : *module_) {
      if (is_kernel(function)) kernels_.insert(&function);
    }
  }

  void check_host_arrays() {
    for (const llvm::GlobalVariable& variable : module_->globals()) {
      // Clang indexes a copy of a `constexpr` array, with a suffix to its name.
      llvm::StringRef symbol = variable.getName();
      const bool is_copy =
          symbol.consume_back(".const") && std::regex_search(symbol.str(), std::regex(R"(^_Z(N\w*)?L\d)"));
      const llvm::DIGlobalVariable* declared = declaration_of(variable);
      if (!is_copy && (declared == nullptr || declared->getName().empty() || symbol.starts_with("_ZZ"))) continue;
      const llvm::Instruction* use =
          variable.isConstant() ? indexing_of(variable, !variable.getValueType()->isAggregateType()) : nullptr;
      const llvm::DILocation* at = use != nullptr ? use->getDebugLoc().get() : nullptr;
      if (at == nullptr || line_at(at->getFilename(), at->getLine()).empty()) continue;
      if ((!is_copy && says_device(*declared)) || is_marked(symbol)) continue;
      // nvcc says nothing of a function that is only `constexpr`.
      const llvm::Function& user = *use->getFunction();
      if (!kernels_.contains(&user) && !says_device(*user.getSubprogram()) && !is_marked(user.getName())) continue;
      refuse(at->getFilename(), at->getLine(),
             fmt::format("`{}` is the host's variable, which device code cannot index or bind a reference to; declare "
                         "it __device__ or __constant__",
                         llvm::demangle(symbol)));
    }
  }

  void check_host_closures() {
    for (const llvm::Function& function : *module_) {
      const llvm::DISubprogram* own = function.getSubprogram();
      const auto* closure = own != nullptr && own->getName().starts_with("operator()")
                                ? llvm::dyn_cast<llvm::DICompositeType>(own->getScope())
                                : nullptr;
      if (closure == nullptr || !closure->getName().empty() || !is_passed_to_kernel(*closure)) continue;
      if (!says_device(*own) && !is_marked(function.getName()))
        refuse(own->getFilename(), own->getLine(),
               "this lambda is the host's, so a kernel cannot take it; mark it __device__");
    }
  }

  void check_constant_memory() const {
    std::uint64_t total = 0;
    for (const llvm::GlobalVariable& variable : module_->globals()) {
      const llvm::DIGlobalVariable* declared = declaration_of(variable);
      if (declared == nullptr || variable.getAddressSpace() != constant_space) continue;
      // Clang puts every constant there.
      if (variable.isConstant() && !line_at(declared->getFilename(), declared->getLine()).contains("__constant__"))
        continue;
      total += size_of(variable);
      if (total > most_constant_bytes) {
        refuse(declared->getFilename(), declared->getLine(),
               fmt::format("with `{}` the file has {} bytes of constant memory, and a GPU has {}",
                           declared->getName().str(), total, most_constant_bytes));
      }
    }
  }

  void check_shared_memory() const {
    llvm::MapVector<const llvm::Function*, std::uint64_t> totals;
    for (const llvm::GlobalVariable& variable : module_->globals()) {
      if (variable.getAddressSpace() != local_space) continue;
      llvm::SetVector<const llvm::User*> users(variable.user_begin(), variable.user_end());
      for (std::size_t done = 0; done != users.size();) {
        const llvm::User* user = users[done++];
        if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user)) {
          users.insert(instruction->getFunction());
        } else if (const auto* kernel = llvm::dyn_cast<llvm::Function>(user); kernels_.contains(kernel)) {
          totals[kernel] += size_of(variable);
        } else {
          users.insert(user->user_begin(), user->user_end());
        }
      }
    }
    for (const auto& [kernel, total] : totals) {
      const llvm::DISubprogram* own = kernel->getSubprogram();
      if (total <= most_static_shared_bytes || own == nullptr) continue;
      refuse(own->getFilename(), own->getLine(),
             fmt::format("kernel {} declares {} bytes of shared memory, and more than {} must be dynamic",
                         own->getName().str(), total, most_static_shared_bytes));
    }
  }

  void check_architecture(unsigned architecture) const {
    for (const llvm::CallInst* call : collect<llvm::CallInst>(*module_)) {
      const auto* code = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
      const llvm::DILocation* at = call->getDebugLoc();
      if (code == nullptr || at == nullptr || is_library_header("/" + at->getFilename().str())) continue;
      const std::string text(code->getAsmString());
      for (const auto& [pattern, least] : newer_ptx) {
        std::smatch found;
        if (architecture < least && std::regex_search(text, found, std::regex(pattern)))
          refuse(at->getFilename(), at->getLine(),
                 fmt::format("PTX's `{}` needs -arch=sm_{} or later", found.str(), least));
      }
    }
  }

 private:
  [[noreturn]] void refuse(llvm::StringRef file, unsigned line, const std::string& cause) const {
    fail(Errc::compile_failed, "cannot compile {}:\n{}:{}: error: {}\n{:5} | {}", unit_.name, file.str(), line, cause,
         line, line_at(file, line).rtrim().str());
  }

  [[nodiscard]] llvm::StringRef line_at(llvm::StringRef file, unsigned line) const {
    auto text = unit_.files.find(file.str());
    if (text == unit_.files.end()) text = unit_.files.find("/" + file.str());
    const auto lines = text != unit_.files.end() ? lines_of(text->second) : std::vector<std::string_view>();
    return line - 1 < lines.size() ? lines[line - 1] : "";
  }

  [[nodiscard]] std::uint64_t size_of(const llvm::GlobalVariable& variable) const {
    return module_->getDataLayout().getTypeAllocSize(variable.getValueType());
  }

  [[nodiscard]] bool is_passed_to_kernel(const llvm::DIType& closure) const {
    return llvm::any_of(kernels_, [&](const llvm::Function* kernel) {
      const llvm::DISubprogram* own = kernel->getSubprogram();
      return own != nullptr && llvm::any_of(own->getTemplateParams(), [&](const llvm::DITemplateParameter* parameter) {
               return parameter->getType() == &closure;
             });
    });
  }

  /// Whether the declaration's own line shows that it is the device's, or is not the user's.
  [[nodiscard]] bool says_device(const auto& declaration) const {
    const llvm::StringRef text = line_at(declaration.getFilename(), declaration.getLine());
    return text.empty() || text.contains("__device__") || text.contains("__constant__");
  }

  /// Clang gives the device the host's constants and lambdas too, and its usual IR does not tell them from the
  /// device's.
  bool is_marked(llvm::StringRef symbol) {
    if (!marks_) {
      marks_.emplace();
      llvm::LLVMContext context;
      const auto marked = read_bitcode(marked_().bitcode, context);
      if (const llvm::GlobalVariable* list = marked->getNamedGlobal("llvm.global.annotations")) {
        for (const llvm::Value* entry : list->getInitializer()->operands())
          marks_->insert(llvm::cast<llvm::User>(entry)->getOperand(0)->stripPointerCasts()->getName().str());
      }
    }
    return marks_->contains(symbol.str());
  }

  const TranslationUnit& unit_;
  const std::function<TranslationUnit()>& marked_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  llvm::SetVector<const llvm::Function*> kernels_;
  std::optional<std::set<std::string>> marks_;
};

}  // namespace

void apply_nvcc_rules(const TranslationUnit& unit, unsigned architecture,
                      const std::function<TranslationUnit()>& marked) {
  NvccRules rules(unit, marked);
  rules.check_host_arrays();
  rules.check_host_closures();
  rules.check_constant_memory();
  rules.check_shared_memory();
  rules.check_architecture(architecture);
}

}  // namespace simgpu::compiler
