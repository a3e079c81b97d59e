#include "compiler/host_object.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/InterfaceStub/ELFObjHandler.h>
#include <llvm/InterfaceStub/IFSStub.h>

#include "compiler/ir.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace simgpu::compiler {
namespace {

/// As `__managed__` names it in simgpu/qualifiers.h.
constexpr llvm::StringLiteral managed_section = "simgpu_managed";
/// Unused bytes after a managed variable, so that its end is no other's start.
constexpr std::uint64_t managed_padding = 64;

/// The host's stand-in for the variable becomes the variable itself.
void make_managed(llvm::CallInst& registration, llvm::GlobalVariable& stand_in, const llvm::Module& device) {
  llvm::StringRef symbol;
  llvm::getConstantStringInfo(registration.getArgOperand(2), symbol);
  const llvm::GlobalVariable* own = device.getNamedGlobal(symbol);
  if (own == nullptr || !own->hasInitializer() || own->getInitializer()->needsRelocation()) {
    fail(Errc::unsupported,
         "the __managed__ variable `{}` needs a first value that is a constant with no address in it",
         llvm::demangle(symbol));
  }
  llvm::Type* padding = llvm::ArrayType::get(llvm::Type::getInt8Ty(device.getContext()), managed_padding);
  llvm::Constant* value = llvm::ConstantStruct::getAnon(
      {const_cast<llvm::Constant*>(own->getInitializer()), llvm::Constant::getNullValue(padding)});
  auto* variable =
      new llvm::GlobalVariable(*stand_in.getParent(), value->getType(), false, stand_in.getLinkage(), value);
  variable->copyAttributesFrom(&stand_in);
  variable->setComdat(stand_in.getComdat());
  variable->setSection("");
  variable->takeName(&stand_in);
  stand_in.replaceAllUsesWith(variable);
  stand_in.eraseFromParent();
  const unsigned last = registration.arg_size() - 1;
  registration.setArgOperand(last, llvm::ConstantInt::get(registration.getArgOperand(last)->getType(), 1));
}

/// A program's own static constructors may launch kernels.
void register_first(llvm::Module& host) {
  constexpr unsigned first_priority = 100;
  llvm::GlobalVariable* list = host.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return;
  std::vector<llvm::Constant*> entries;
  for (llvm::Value* operand : list->getInitializer()->operands()) {
    auto* entry = llvm::cast<llvm::ConstantStruct>(operand);
    llvm::Constant* priority = entry->getOperand(0);
    if (entry->getOperand(1)->getName() == "__cuda_module_ctor")
      priority = llvm::ConstantInt::get(priority->getType(), first_priority);
    entries.push_back(
        llvm::ConstantStruct::get(entry->getType(), priority, entry->getOperand(1), entry->getOperand(2)));
  }
  list->setInitializer(llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(list->getValueType()), entries));
}

/// Gives the host's linker a symbol for each one that device code defines or needs, so that it takes the members of an
/// archive that only device code uses. Nothing refers to these symbols, so one that stays undefined is no error.
void mirror_symbols(llvm::Module& host, const llvm::Module& device) {
  for (const llvm::GlobalObject& object : device.global_objects()) {
    if (object.hasLocalLinkage() || object.getName().starts_with("llvm.")) continue;
    const std::string name = fmt::format(R"("__simgpu_device_{}")", object.getName().str());
    host.appendModuleInlineAsm(
        object.isDeclaration() ? ".globl " + name
                               : fmt::format(".pushsection .rodata\n.weak {0}\n.hidden {0}\n{0}:\n.popsection", name));
  }
}

}  // namespace

std::string adapt_host_code(std::string_view bitcode, const TranslationUnit& device) {
  llvm::LLVMContext context;
  const auto device_code = read_bitcode(device.bitcode, context);
  const auto host = read_bitcode(bitcode, context);
  for (llvm::Function& function : *host) {
    if (!function.getName().starts_with("__cudaRegisterLinkedBinary")) continue;
    function.setName("__simgpu_register_relocatable");
    mirror_symbols(*host, *device_code);
  }
  for (llvm::CallInst* call : calls_of(*host, "__cudaRegisterVar")) {
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(call->getArgOperand(1));
    if (variable != nullptr && variable->getSection() == managed_section) make_managed(*call, *variable, *device_code);
  }
  register_first(*host);
  return write_bitcode(*host);
}

std::vector<std::string> exported_functions(const std::string& library) {
  const std::string bytes = read_file(library).value_or("");
  auto stub = llvm::ifs::readELFFile({bytes, library});
  if (!stub) fail(Errc::unavailable, "cannot read {}: {}", library, llvm::toString(stub.takeError()));
  std::vector<std::string> names;
  for (const llvm::ifs::IFSSymbol& symbol : (*stub)->Symbols) {
    // An indirect function is of an unknown type.
    using enum llvm::ifs::IFSSymbolType;
    if ((symbol.Type == Func || symbol.Type == Unknown) && !symbol.Undefined && !symbol.Weak)
      names.push_back(symbol.Name);
  }
  return names;
}

}  // namespace simgpu::compiler
