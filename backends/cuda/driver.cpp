#include "cuda/driver.hpp"

#include <utility>

#include "support/fail.hpp"

namespace simgpu::cuda {
namespace {

std::pair<Errc, std::string_view> meaning_of(int status) {
  switch (status) {
    case 2: return {Errc::out_of_memory, "free some buffers, or stop another program that uses the GPU"};
    case 34: return {Errc::unavailable, "take the CUDA Toolkit's stubs folder off the library path"};
    case 46: return {Errc::unavailable, "another process holds the GPU; see nvidia-smi"};
    case 100:
    case 101: return {Errc::unavailable, "check nvidia-smi and CUDA_VISIBLE_DEVICES"};
    case 36:
    case 221:
    case 222: return {Errc::unavailable, "update NVIDIA's driver"};
    case 802:
    case 803:
    case 804: return {Errc::unavailable, "the driver's parts do not match; install it again or restart the machine"};
    case 209: return {Errc::unsupported, "compile for this GPU's architecture"};
    case 218: return {Errc::compile_failed, "check the kernel's inline PTX, and that this GPU has what it uses"};
    case 701:
      return {Errc::invalid_launch, "the kernel needs too many registers for this group size; use a smaller one"};
    case 702:
      return {Errc::device_lost, "a kernel ran too long for the display's watchdog; split it, and restart the process"};
    case 700:
    case 710:
    case 714:
    case 715:
    case 716:
    case 717:
    case 718:
    case 719:
      return {Errc::device_lost,
              "a kernel crashed, and this process cannot use the GPU again; run it with SIMGPU_BACKEND=sim to find the "
              "line"};
    case 214:
    case 220:
    case 226:
    case 709: return {Errc::device_lost, "restart the process, and check the GPU with nvidia-smi"};
    default: return {Errc::driver_failed, "see the CUDA driver API's documentation of that call"};
  }
}

}  // namespace

void fail_with(int status, std::string_view call, std::string_view details) {
  const char* name = nullptr;
  const char* text = nullptr;
  driver().error_name.attempt(status, &name);
  driver().error_text.attempt(status, &text);
  const auto [code, remedy] = meaning_of(status);
  fail(code, "{} failed with {} ({}); {}{}{}", call, name != nullptr ? name : fmt::format("CUDA error {}", status),
       text != nullptr ? text : "no description", remedy, details.empty() ? "" : "\n", details);
}

// Never destroyed, since a handle in a static variable may be destroyed at any point of the exit.
const Driver& driver() {
  static const Driver& instance = *new Driver;
  return instance;
}

}  // namespace simgpu::cuda
