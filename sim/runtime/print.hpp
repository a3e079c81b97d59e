#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace simgpu::sim {

/// How `printf` reaches the kernel's memory.
struct PrintSource {
  /// The next argument, of 4 or 8 bytes.
  std::function<std::uint64_t(std::size_t bytes)> next_value;
  /// The text at an address, up to its end or to `limit` characters.
  std::function<std::string(std::uint64_t address, std::size_t limit)> text_at;
};

/// Formats as a GPU's `printf` does. A conversion that it does not know is printed as it stands.
std::string format_print(std::string_view format, const PrintSource& source);

/// Passes one launch's text to standard output, up to a limit that keeps an endless loop from filling a disk.
class PrintOutput {
 public:
  explicit PrintOutput(std::uint64_t most_bytes) : most_bytes_(most_bytes) {}
  PrintOutput(const PrintOutput&) = delete;
  PrintOutput& operator=(const PrintOutput&) = delete;
  ~PrintOutput();

  void write(std::string_view text);
  [[nodiscard]] bool is_full() const;

 private:
  std::uint64_t most_bytes_, bytes_ = 0;
};

}  // namespace simgpu::sim
