#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <simgpu/finding.hpp>

namespace simgpu::dropin {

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

}  // namespace simgpu::dropin
