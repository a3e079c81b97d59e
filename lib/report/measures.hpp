/// The coverage and the memory traffic of a whole run, by source line.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "module/measure_map.hpp"
#include "report/finding_json.hpp"

namespace simgpu::report {

/// Programs may give one name to different texts.
struct SourceFile {
  std::string name, text;

  auto operator<=>(const SourceFile&) const = default;
};

/// The accesses of one kind that a kernel has on one line.
struct AccessKey {
  unsigned line = 0;
  std::string kernel;
  bool is_local = false, is_store = false;
  unsigned bytes = 0;

  auto operator<=>(const AccessKey&) const = default;
};

struct FileMeasures {
  std::map<unsigned, std::uint64_t> lines;  ///< How many work-items ran each, and how often.
  /// How often each arm was taken, by the branch's line, ordinal and column.
  std::map<std::array<unsigned, 3>, std::vector<std::uint64_t>> branches;
  std::map<std::pair<unsigned, std::string>, std::uint64_t> functions;  ///< By line and symbol.
  std::map<AccessKey, Traffic> traffic;

  void add_branch(const std::array<unsigned, 3>& place, const std::vector<std::uint64_t>& arms);
};

struct SIMGPU_API Measures {
  bool has_coverage = false, has_traffic = false;
  std::map<SourceFile, FileMeasures> files{};
  std::set<std::string> uncounted{};  ///< Each says of a kernel why its traffic is missing.

  [[nodiscard]] sim::Cost total() const;

  /// Adds its keys to a report.
  void write_to(Json& report) const;
  /// Adds the measures that a report has. Throws one of `Json`'s exceptions if they are damaged.
  void add_from(const Json& report);
};

}  // namespace simgpu::report
