#include "opencl/selection.hpp"

#include <algorithm>
#include <cctype>
#include <mutex>
#include <vector>

#include "opencl/open.hpp"
#include "support/fail.hpp"

namespace simgpu::opencl {
namespace {

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

bool has_type(cl_device_id device, cl_device_type type) {
  return (query<cl_device_type>(cl().GetDeviceInfo, device, CL_DEVICE_TYPE) & type) != 0;
}

std::string name_of(cl_device_id device) { return query<std::string>(cl().GetDeviceInfo, device, CL_DEVICE_NAME); }

/// A platform that fails has no devices, so that one broken driver hides no other.
std::vector<cl_device_id> all_devices() {
  static std::mutex mutex;  // some drivers start up unsafely
  const std::scoped_lock lock(mutex);
  cl_uint count = 0;
  if (cl().GetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  call(cl().GetPlatformIDs, count, platforms.data(), nullptr);
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    if (cl().GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) continue;
    devices.resize(devices.size() + count);
    call(cl().GetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, &devices[devices.size() - count], nullptr);
  }
  const auto is_gpu = [](cl_device_id device) { return has_type(device, CL_DEVICE_TYPE_GPU); };
  std::vector<cl_device_id> ordered;
  std::ranges::copy_if(devices, std::back_inserter(ordered), is_gpu);
  std::ranges::remove_copy_if(devices, std::back_inserter(ordered), is_gpu);
  return ordered;
}

bool matches(cl_device_id device, std::size_t index, const std::string& wanted) {
  if (wanted.find_first_not_of("0123456789") == std::string::npos)
    return wanted.empty() || wanted == std::to_string(index);
  if (wanted == "gpu") return has_type(device, CL_DEVICE_TYPE_GPU);
  if (wanted == "cpu") return has_type(device, CL_DEVICE_TYPE_CPU);
  if (wanted == "accelerator") return has_type(device, CL_DEVICE_TYPE_ACCELERATOR);
  auto* const platform = query<cl_platform_id>(cl().GetDeviceInfo, device, CL_DEVICE_PLATFORM);
  const std::string names =
      fmt::format("{}\n{}\n{}\n{}", name_of(device), query<std::string>(cl().GetDeviceInfo, device, CL_DEVICE_VENDOR),
                  query<std::string>(cl().GetPlatformInfo, platform, CL_PLATFORM_NAME),
                  query<std::string>(cl().GetPlatformInfo, platform, CL_PLATFORM_VENDOR));
  return lower_case(names).find(wanted) != std::string::npos;
}

}  // namespace

cl_device_id select_device(std::string_view which) {
  const std::vector<cl_device_id> devices = all_devices();
  if (devices.empty()) {
    fail(
        Errc::unavailable,
        "OpenCL has no device (CL_DEVICE_NOT_FOUND); install a driver, such as your GPU's or Debian's pocl-opencl-icd");
  }
  std::string listed;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    if (matches(devices[index], index, lower_case(std::string(which)))) return devices[index];
    listed += fmt::format("{}opencl:{} ({})", index == 0 ? "" : ", ", index, name_of(devices[index]));
  }
  fail(Errc::unavailable, "no OpenCL device matches \"{}\"; choose one of {}", which, listed);
}

std::vector<std::string> device_names() {
  std::vector<std::string> names;
  try {
    for (const std::size_t count = all_devices().size(); names.size() < count;)
      names.push_back(fmt::format("opencl:{}", names.size()));
  } catch (const Error&) {
    return {};
  }
  return names;
}

}  // namespace simgpu::opencl
