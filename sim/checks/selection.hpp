/// Which checks the user wants.
#pragma once

#include <simgpu/finding.hpp>

#include <string>
#include <string_view>

namespace simgpu::sim {

struct Checks {
  bool bounds = false, uninit = false, race = false, sync = false, non_finite = false;
  bool uniform_writes = false;  ///< Whether stores of one value race too.
  bool leak = false;            ///< Whether a drop-in reports what is left at exit.

  /// Reads a list such as "all,-race". Throws `Errc::invalid_argument`.
  static Checks parse(std::string_view list);

  /// With any check, memory is guarded and no kernel can crash or hang the host.
  [[nodiscard]] bool any() const { return *this != Checks{}; }
  /// A shuffle from an absent lane is followed like an uninitialised value.
  [[nodiscard]] bool propagates_shadows() const { return uninit || sync; }
  [[nodiscard]] bool reports(Finding::Kind kind) const;
  /// The names of those that are on.
  [[nodiscard]] std::string names() const;

  bool operator==(const Checks&) const = default;
};

/// These end the launch, so hiding one would leave wrong results without a word.
inline bool is_fatal(Finding::Kind kind) { return kind == Finding::Kind::assertion || kind == Finding::Kind::hang; }

}  // namespace simgpu::sim
