/// The recent past of a device's queues, for a picture. A column stands for an order, and for no time.
#pragma once

#include <simgpu/finding.hpp>

#include <deque>
#include <optional>
#include <vector>

namespace simgpu::sim {

class Chart {
 public:
  /// How far one queue has come.
  struct Row {
    std::uint64_t last = 0;                               ///< The column of its last command.
    std::uint64_t reached = 0;                            ///< That, or the column of something later that it waits for.
    std::vector<std::array<std::uint64_t, 2>> awaited{};  ///< By its next command.
  };
  /// What an event, or a wait for a queue, stands for.
  struct Mark {
    std::uint64_t queue = 0, last = 0, reached = 0;
  };

  /// Returns its column.
  std::uint64_t add_command(std::uint64_t queue, Row& row, const std::string& name);
  static void add_event_wait(std::uint64_t queue, Row& row, const Mark& awaited);
  /// With nothing `awaited`, it is for the whole device.
  void add_host_wait(const std::optional<Mark>& awaited);

  /// Adds the steps around the parties that a finding's timeline has. One party alone has the host for the other.
  void surround(std::vector<Finding::Step>& timeline) const;

 private:
  void add(Finding::Step step);

  std::deque<Finding::Step> recent_;
  std::vector<Finding::Step> opening_;
  std::uint64_t host_ = 0, furthest_ = 0;
  bool has_news_ = false;  // since the host's last wait for everything
};

}  // namespace simgpu::sim
