/// Which findings the user wants.
#pragma once

#include <simgpu/finding.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu::sim {

struct Checks {
  bool bounds = false, uninit = false, race = false, sync = false, non_finite = false;
  bool leak = false;  ///< Whether a drop-in reports what is left at exit.

  /// Reads a list such as "all,-race". Throws `Errc::invalid_argument`.
  static Checks parse(std::string_view list);

  /// With any check, memory is guarded and no kernel can crash or hang the host.
  [[nodiscard]] bool any() const { return *this != Checks{}; }
  /// A shuffle from an absent lane is followed like an uninitialised value.
  [[nodiscard]] bool follows_values() const { return uninit || sync; }
  [[nodiscard]] bool reports(Finding::Kind kind) const;
  /// The names of those that are on.
  [[nodiscard]] std::string names() const;

  bool operator==(const Checks&) const = default;
};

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
