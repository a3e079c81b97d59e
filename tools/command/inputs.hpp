#pragma once

#include <filesystem>

#include "compare.hpp"
#include "words.hpp"

namespace simgpu::command {

/// The arguments of `simgpu run`, and the buffers behind them.
class Inputs {
 public:
  Inputs(const Device& device, std::vector<Word> words);

  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }

  /// Gives each buffer its first contents.
  void restore();
  /// What a kernel leaves unwritten must compare equal, so each buffer starts as one that is new on `simulator`.
  void start_as_on(const Device& simulator);
  void save(const std::filesystem::path& folder) const;
  /// Prints the buffers that ask for it.
  void dump() const;
  [[nodiscard]] std::vector<Difference> differences_from(const Inputs& other) const;

 private:
  struct Entry {
    std::size_t position;
    BufferWord word;
    Buffer<std::byte> buffer;

    [[nodiscard]] Array result() const { return {word.contents.type, word.contents.shape, buffer.to_vector()}; }
  };

  std::vector<Argument> arguments_;
  std::vector<Entry> buffers_;
};

}  // namespace simgpu::command
