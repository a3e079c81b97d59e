#pragma once

#include <simgpu/finding.hpp>

#include <deque>
#include <exception>
#include <map>
#include <vector>

#include "device/chart.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

/// What has gone wrong on a device, from the moment that it is known until a wait throws it. Its user locks it.
///
/// Each finding leaves the process at once, so that no end of that can lose it. A drop-in's is final. The library's is
/// a draft until it is thrown, since a test may be expecting it.
class KeptFindings {
 public:
  KeptFindings(const Settings& settings, const Chart& chart) : settings_(settings), chart_(chart) {}

  /// For a launch that is still running, and needs no lock. Unless it `is_certain`, a later finding may explain it.
  void foresee(const Finding& finding, bool is_certain);
  /// What the launch has found in all.
  void keep(std::vector<Finding> findings);
  /// A finding of no kernel's, unless it is hidden.
  void add(Finding finding);
  void keep(std::exception_ptr error);

  /// Throws what has gone wrong since the last call.
  void raise();
  /// Prints what nobody has waited for to standard error, and has the process fail.
  void print_unraised() noexcept;

  /// Ends `is_drop_in`. What has been kept so far has been sent.
  void serve_library_too();

  bool is_drop_in = false;  ///< Whether only a drop-in uses the device.

  /// Whether one that no wait has thrown yet may have stopped a GPU.
  [[nodiscard]] bool has_crash() const;

 private:
  void keep_one(Finding finding);

  const Settings& settings_;
  const Chart& chart_;
  std::vector<Finding> findings_;
  std::map<std::string, std::size_t> places_;  // by identity
  std::uint64_t dropped_ = 0;
  std::deque<std::exception_ptr> errors_;
};

}  // namespace simgpu::sim
