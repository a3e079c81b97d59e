/// Oclgrind's description of a launch: a source, a kernel, the two sizes, and a header with values for each argument.
#pragma once

#include <filesystem>

#include "core/signature.hpp"
#include "words.hpp"

namespace simgpu::command {

/// Each mistake is a `UsageError` that names the line.
class SimFile {
 public:
  explicit SimFile(const std::filesystem::path& file);

  /// A buffer of more than `max_bytes` is refused.
  [[nodiscard]] std::vector<Word> arguments(const Signature& signature, std::size_t max_bytes) const;

  std::string program, kernel;
  Launch shape{1};

  /// A word, or all that is between `<` and `>` with those.
  struct Token {
    std::string text;
    std::size_t line = 0;
  };

 private:
  std::string name_;
  std::vector<Token> tokens_;
};

}  // namespace simgpu::command
