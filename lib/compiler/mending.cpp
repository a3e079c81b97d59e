#include "compiler/mending.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "support/files.hpp"

namespace simgpu::compiler {

std::vector<std::vector<Diagnostic>> errors_in(std::string_view log) {
  static const llvm::Regex placed("^(.+):([0-9]+):([0-9]+): (error|warning|note): (.*)$");
  std::vector<std::vector<Diagnostic>> errors;
  bool is_of_error = false;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!placed.match(line, &parts)) continue;
    if (parts[4] != "note") is_of_error = parts[4] == "error";
    if (parts[4] == "error") errors.emplace_back();
    if (is_of_error)
      errors.back().push_back({parts[1].str(), std::stoul(parts[2].str()), std::stoul(parts[3].str()), parts[5]});
  }
  return errors;
}

bool edit_at(MendedFiles& files, const Diagnostic& at, llvm::function_ref<void(std::string&, std::size_t)> change) {
  const std::string before = files.contains(at.file) ? files[at.file] : read_file(at.file).value_or("");
  std::size_t start = 0;
  for (std::size_t line = 1; line < at.line && start < before.size(); ++line)
    start = std::min(before.find('\n', start), before.size() - 1) + 1;
  std::string text = before;
  if (start + at.column - 1 < text.size()) change(text, start + at.column - 1);
  if (text == before) return false;
  files[at.file] = std::move(text);
  return true;
}

}  // namespace simgpu::compiler
