/// The host's own mistakes, and the lines that they are on.
#pragma once

#include <array>
#include <span>

#include "dropin/cuda/objects/api.hpp"

namespace simgpu::cudart {

/// The calls that are under way. Taking it is cheap, and finding their lines is not.
class StackTrace {
 public:
  static StackTrace here();

  /// Sets the finding's `where` to the innermost line that is the user's, and its `callers` to the next few.
  void place(Finding& finding) const;
  /// That line alone.
  [[nodiscard]] std::optional<SourceLocation> line() const;

 private:
  [[nodiscard]] std::vector<SourceLocation> lines() const;

  std::array<void*, 16> returns_{};
};

/// Reports the finding at the program's line, with the running call's name before its message.
void report_mistake(Finding finding);
/// The same, and refuses the call.
[[noreturn]] void refuse_mistake(Finding finding, cudaError_t code = cudaErrorInvalidValue);

}  // namespace simgpu::cudart
