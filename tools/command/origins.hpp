#pragma once

#include <simgpu/finding.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace simgpu::command {

/// Finds the files that kernels came from as strings, by looking for their lines under the current folder.
class Origins {
 public:
  explicit Origins(const std::vector<Finding>& findings);

  /// The place in a real file, if one stands out, and otherwise `at` itself.
  [[nodiscard]] SourceLocation of(const SourceLocation& at) const;

 private:
  void search(const std::filesystem::path& file);

  std::map<std::string, std::vector<SourceLocation>> matches_;  // by a line's text, without its indentation
};

}  // namespace simgpu::command
