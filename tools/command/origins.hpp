#pragma once

#include <simgpu/finding.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace simgpu::command {

/// Visits the files under the current folder that may hold a kernel's source, with their text.
void for_each_source_file(const std::function<void(const std::filesystem::path&, const std::string&)>& visit);

/// Finds the files that kernels came from as strings, by looking for their lines under the current folder.
class Origins {
 public:
  explicit Origins(const std::vector<Finding>& findings);

  /// The place in a real file, if one stands out, and otherwise `at` itself.
  [[nodiscard]] SourceLocation of(const SourceLocation& at) const;

 private:
  void search(const std::filesystem::path& file, const std::string& text);

  std::map<std::string, std::vector<SourceLocation>> matches_;  // by a line's text, without its indentation
};

}  // namespace simgpu::command
