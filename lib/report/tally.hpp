#pragma once

#include <simgpu/finding.hpp>

#include <map>
#include <string>
#include <vector>

namespace simgpu::report {

/// A whole run's findings, with each defect once, whichever launch, buffer or process it showed in.
class SIMGPU_API Tally {
 public:
  /// Returns false if it only adds to the count of an earlier one.
  bool add(const Finding& finding);

  /// In the order in which they first occurred.
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  /// Such as "3 findings (2 data-race, 1 hang)".
  [[nodiscard]] std::string summary() const;

 private:
  std::vector<Finding> findings_;
  std::map<std::string, std::size_t> by_identity_;
};

}  // namespace simgpu::report
