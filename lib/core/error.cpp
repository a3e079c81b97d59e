#include <simgpu/error.hpp>

#include <ostream>

namespace simgpu {

std::string_view to_string(Errc code) noexcept {
  switch (code) {
    case Errc::invalid_argument: return "invalid_argument";
    case Errc::invalid_launch: return "invalid_launch";
    case Errc::size_mismatch: return "size_mismatch";
    case Errc::not_found: return "not_found";
    case Errc::compile_failed: return "compile_failed";
    case Errc::unsupported: return "unsupported";
    case Errc::unavailable: return "unavailable";
    case Errc::out_of_memory: return "out_of_memory";
    case Errc::fault: return "fault";
    case Errc::internal: return "internal";
    case Errc::device_lost: return "device_lost";
    case Errc::driver_failed: return "driver_failed";
    case Errc::invalid_module: return "invalid_module";
  }
  return "unknown";
}

std::ostream& operator<<(std::ostream& out, Errc code) { return out << to_string(code); }

}  // namespace simgpu
