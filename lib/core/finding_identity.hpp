#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <string>

namespace simgpu {

/// How far findings are gathered before they are shown.
enum class Among : std::uint8_t {
  one_launch,  ///< Its caller tells the launch's arrays and buffers apart.
  one_wait,    ///< Of one device. Another launch line or another buffer makes another finding.
  one_run,     ///< Of any number of processes, in which the same buffer has different ids.
};

/// Two findings are one defect, to be shown once and counted, if their identities are equal.
SIMGPU_API std::string identity_of(const Finding& finding, Among among);

}  // namespace simgpu
