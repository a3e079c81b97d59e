#include "compiler/from_ptx/table.hpp"

#include <array>

#include <llvm/ADT/StringExtras.h>
#include <algorithm>
#include <vector>
#include "compiler/device_library.hpp"
#include "compiler/passes/passes.hpp"
#include "module/embedded.hpp"

namespace simgpu::ptx {

Table::Table(llvm::Module& module)
    : module_(module), entries_(compiler::open_library(embedded::ptx_table().front().contents, module.getContext())) {}

llvm::Function* Table::find(const llvm::Twine& name) {
  llvm::Function* entry = entries_->getFunction(("__ptx_" + name).str());
  if (entry == nullptr) return nullptr;
  entry->addFnAttr(compiler::instruction_attribute);
  return llvm::cast<llvm::Function>(
      module_.getOrInsertFunction(entry->getName(), entry->getFunctionType()).getCallee());
}

llvm::Function* Table::find_named(std::span<const std::string> words, std::size_t inputs) {
  const std::string name = llvm::join(words, "_");
  for (const std::string& candidate : {name, name + "_of_" + std::to_string(inputs)}) {
    llvm::Function* entry = find(candidate);
    if (entry != nullptr && entry->arg_size() == inputs) return entry;
  }
  return nullptr;
}

llvm::Function* Table::find(std::span<const std::string> words, std::size_t inputs) {
  constexpr std::array<std::string_view, 8> without_effect{"rn",  "approx", "full", "aligned",
                                                           "ftz", "noftz",  "sc",   "acq_rel"};
  std::vector<std::string> kept(words.begin(), words.end());
  std::erase(kept, "ftz");
  if (llvm::Function* entry = find_named(kept, inputs)) return entry;
  std::erase_if(kept, [&](const std::string& word) { return llvm::is_contained(without_effect, word); });
  if (llvm::Function* entry = find_named(kept, inputs); entry != nullptr || kept.empty()) return entry;

  // The modifiers may come in any order, even after the types.
  const auto is_modifier = [](const std::string& word) {
    return word != "pred" && (word.empty() || !llvm::isDigit(word.back()) || word.starts_with("rc"));
  };
  const auto modifiers = kept.begin() + 1;
  auto types = modifiers;
  for (auto word = modifiers; word != kept.end(); ++word) {
    if (is_modifier(*word)) std::rotate(types++, word, word + 1);
  }
  constexpr std::ptrdiff_t most_modifiers = 5;
  if (types - modifiers > most_modifiers) return nullptr;
  std::sort(modifiers, types);
  llvm::Function* entry = find_named(kept, inputs);
  while (entry == nullptr && std::next_permutation(modifiers, types)) entry = find_named(kept, inputs);
  return entry;
}

void Table::link() {
  compiler::link_library(module_, std::move(entries_));
  compiler::link_device_library(module_);
  compiler::pin_floating_point(module_);
}

}  // namespace simgpu::ptx
