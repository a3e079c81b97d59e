#include "compiler/from_ptx/table.hpp"

#include <array>

#include "compiler/device_library.hpp"
#include "compiler/passes/passes.hpp"
#include "module/embedded.hpp"

namespace simgpu::ptx {

Table::Table(llvm::Module& module)
    : module_(module), entries_(compiler::open_library(embedded::ptx_table().front().contents, module.getContext())) {}

llvm::Function* Table::find(const llvm::Twine& name) {
  const llvm::Function* entry = entries_->getFunction(("__ptx_" + name).str());
  if (entry == nullptr) return nullptr;
  return llvm::cast<llvm::Function>(
      module_.getOrInsertFunction(entry->getName(), entry->getFunctionType()).getCallee());
}

llvm::Function* Table::find(std::span<const std::string> words, std::size_t inputs) {
  constexpr std::array<std::string_view, 7> without_effect{"rn", "approx", "full", "aligned", "ftz", "sc", "acq_rel"};
  std::string name;
  for (const std::string& word : words) {
    if (!llvm::is_contained(without_effect, word)) name += (name.empty() ? "" : "_") + word;
  }
  for (const std::string& candidate : {name, name + "_of_" + std::to_string(inputs)}) {
    llvm::Function* entry = find(candidate);
    if (entry != nullptr && entry->arg_size() == inputs) return entry;
  }
  return nullptr;
}

void Table::link() {
  compiler::link_library(module_, std::move(entries_));
  compiler::link_device_library(module_);
  compiler::pin_floating_point(module_);
}

}  // namespace simgpu::ptx
