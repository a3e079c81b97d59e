#pragma once

#include <simgpu/finding.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu::sim {

/// Hides the findings that match all of its parts.
class Suppression {
 public:
  /// Reads rules such as "kind=data-race,file=*.cl,line=12", between semicolons or on lines of their own.
  static std::vector<Suppression> parse(std::string_view rules);

  [[nodiscard]] bool hides(const Finding& finding) const;

 private:
  void set(std::string_view key, const std::string& value, std::string_view rule);
  [[nodiscard]] bool is_at(const SourceLocation& place) const;

  std::optional<Finding::Kind> kind_;
  std::string kernel_ = "*", file_ = "*";
  unsigned line_ = 0;
};

}  // namespace simgpu::sim
