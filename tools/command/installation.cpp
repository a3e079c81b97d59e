#include "installation.hpp"

#include <fmt/format.h>

#include "config.hpp"
#include "usage_error.hpp"

namespace simgpu::command {

std::filesystem::path find_dropin(std::string_view name) {
  if (!SIMGPU_HAS_SIM) throw UsageError("this build of simgpu has no simulator (see the Meson option `sim`)");
  const auto own = std::filesystem::canonical("/proc/self/exe").parent_path();
  auto built = own / "sim/dropin" / name;
  auto installed = (own / SIMGPU_LIBDIR_FROM_BINDIR / name).lexically_normal();
  if (std::filesystem::exists(built)) return built;
  if (std::filesystem::exists(installed)) return installed;
  throw UsageError(
      fmt::format("cannot find {} or {}; build or install all of simgpu", built.string(), installed.string()));
}

std::filesystem::path find_cuda_headers() {
  auto installed = find_dropin("libsimgpu_cudart.so").parent_path() / "simgpu/cuda_headers";
  return std::filesystem::exists(installed) ? installed : SIMGPU_SOURCE_CUDA_HEADERS;
}

namespace {

bool is_installed() { return find_cuda_headers() != SIMGPU_SOURCE_CUDA_HEADERS; }

}  // namespace

std::filesystem::path find_stand_ins() {
  return find_dropin("libsimgpu_cudart.so").parent_path() / (is_installed() ? "simgpu/stand_ins" : "cuda/stand_ins");
}

std::filesystem::path find_library_headers() {
  if (!is_installed()) return SIMGPU_SOURCE_HEADERS;
  return (std::filesystem::canonical("/proc/self/exe").parent_path() / SIMGPU_INCLUDEDIR_FROM_BINDIR)
      .lexically_normal();
}

std::filesystem::path find_cccl_package() {
  const auto folder = find_dropin("libsimgpu_cudart.so").parent_path();
  return (is_installed() ? folder / "simgpu" : folder.parent_path().parent_path()) / "cccl";
}

std::filesystem::path find_cccl() { return find_cccl_package() / "nvidia/cu13/include/cccl"; }

std::optional<std::filesystem::path> find_shared_library() {
  if (SIMGPU_IS_STATIC) return std::nullopt;
  const auto folder = find_dropin("libsimgpu_cudart.so").parent_path();
  return (is_installed() ? folder : folder.parent_path().parent_path()) / "libsimgpu.so";
}

}  // namespace simgpu::command
