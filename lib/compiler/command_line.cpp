#include "compiler/command_line.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include "support/fail.hpp"

namespace simgpu::compiler {

std::vector<std::string> split_command_line(std::string_view text) {
  std::string line;
  for (std::size_t i = 0; i < text.size(); ++i) {
    line += text[i];
    if (text[i] == '\\' && text.substr(i + 1, 1).find_first_of("\"' ") == std::string_view::npos) line += '\\';
  }
  // LLVM takes an open quote to the end without a word, and then this is no word of its own.
  constexpr llvm::StringLiteral last_word = "end";
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(line + ' ' + last_word.str(), saver, words);
  if (words.pop_back_val() != last_word) fail(Errc::invalid_argument, "a quote is not closed in the options: {}", text);
  return {words.begin(), words.end()};
}

}  // namespace simgpu::compiler
