// The list of backends: the only file in core that knows what lies below.
#include <simgpu/opencl.hpp>
#include <simgpu/sim.hpp>

#include <algorithm>
#include <array>

#include "config.hpp"
#include "core/cuda_runtime.hpp"
#include "core/wording.hpp"
#include "cuda/open.hpp"
#include "opencl/open.hpp"
#include "queries/open.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"

namespace simgpu {
namespace {

struct Entry {
  Backend backend;
  /// Null if the backend is not built. `which` is what follows the colon in a device's name.
  Device (*open)(std::string_view which) = nullptr;
  std::vector<std::string> (*available)() = nullptr;
};

Device open_simulator(std::string_view which) {
  if (!which.empty()) fail(Errc::unavailable, "there is no device \"sim:{}\"; the simulator is \"sim\"", which);
  return sim::open();
}

constexpr std::array entries{
    SIMGPU_HAS_SIM ? Entry{Backend::sim, open_simulator, [] { return std::vector<std::string>{"sim"}; }}
                   : Entry{Backend::sim},
    SIMGPU_HAS_OPENCL ? Entry{Backend::opencl, opencl::open_device, opencl::device_names} : Entry{Backend::opencl},
    SIMGPU_HAS_CUDA ? Entry{Backend::cuda, cuda::open_device, cuda::device_names} : Entry{Backend::cuda},
};

[[noreturn]] void fail_not_built(Backend backend) {
  const auto names = Device::available();
  fail(Errc::unavailable, "this build of simgpu has no {} backend (see the Meson option `{}`); its devices are: {}",
       to_string(backend), to_string(backend), names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")));
}

}  // namespace

#if !SIMGPU_HAS_SIM
Device sim::open(const Options& /*options*/) { fail_not_built(Backend::sim); }
#endif

#if !SIMGPU_HAS_OPENCL
Device opencl::adopt(_cl_context* /*context*/, _cl_device_id* /*device*/) { fail_not_built(Backend::opencl); }
_cl_device_id* opencl::device_id(const Device& /*device*/) { fail_not_built(Backend::opencl); }
#endif

std::size_t detail::OpenclQuery::length() const {
  if constexpr (SIMGPU_HAS_SIM) {
    if (device.backend() == Backend::sim) return sim::answer_query(*this).size();
  }
  if constexpr (SIMGPU_HAS_OPENCL) return opencl::query_length(*this);
  fail_not_built(Backend::opencl);
}

void detail::OpenclQuery::read(std::span<std::byte> room, bool measured) const {
  if constexpr (SIMGPU_HAS_SIM) {
    if (device.backend() == Backend::sim) {
      const std::vector<std::byte> bytes = sim::answer_query(*this);
      if (bytes.size() != room.size())
        fail(Errc::size_mismatch, "the OpenCL parameter {:#x} has {} bytes, not {}", parameter, bytes.size(),
             room.size());
      std::ranges::copy(bytes, room.begin());
      return;
    }
  }
  if constexpr (SIMGPU_HAS_OPENCL) return opencl::read_query(*this, room, measured);
  fail_not_built(Backend::opencl);
}

backend::CudaRuntime*& backend::cuda_runtime() {
  static CudaRuntime* runtime = nullptr;
  return runtime;
}

std::string backend::default_device_name() { return environment("SIMGPU_BACKEND").value_or(SIMGPU_DEFAULT_BACKEND); }

Device Device::open() try {
  const std::string name = backend::default_device_name();
  auto shared = backend::cuda_runtime() != nullptr ? backend::cuda_runtime()->share_device(name) : std::nullopt;
  return shared ? std::move(*shared) : backend::open_apart(name);
} catch (const Error& error) {
  if (!environment("SIMGPU_BACKEND")) throw;
  fail(error.code(), "{} (SIMGPU_BACKEND is \"{}\")", error.what(), backend::default_device_name());
}

// A GPU is one device under any handle, and a simulator that is named is a new one.
Device Device::open(std::string_view name) {
  return name.starts_with("cuda") && name == backend::default_device_name() ? open() : backend::open_apart(name);
}

Device backend::open_apart(std::string_view name) {
  const auto colon = std::min(name.find(':'), name.size());
  for (const Entry& entry : entries) {
    if (to_string(entry.backend) != name.substr(0, colon)) continue;
    if (entry.open == nullptr) fail_not_built(entry.backend);
    return entry.open(name.substr(std::min(colon + 1, name.size())));
  }
  fail(Errc::invalid_argument, "\"{}\" is not a backend; the backends are {}", name,
       listed(entries, [](const Entry& entry) { return to_string(entry.backend); }));
}

std::vector<std::string> Device::available() {
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    if (entry.available != nullptr) std::ranges::move(entry.available(), std::back_inserter(names));
  }
  return names;
}

}  // namespace simgpu
