#include <nlohmann/json.hpp>
#include <simgpu/profile.hpp>

#include <algorithm>

#include "support/fail.hpp"
#include "support/limits.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t kib = 1024;
constexpr std::size_t gib = kib * kib * kib;
constexpr unsigned profile_format = 1;

/// As CUDA's driver 580 reports it.
Profile h100() {
  return {{.name = "NVIDIA H100 80GB HBM3",
           .vendor = "NVIDIA",
           .compute_units = 132,
           .global_memory_bytes = 85'017'493'504,
           .max_allocation_bytes = 85'017'493'504,
           .constant_memory_bytes = 64 * kib,
           .local_memory_bytes = 48 * kib,
           .shared_memory_bytes = 227 * kib,
           .private_memory_bytes = 512 * kib,
           .max_group_size = 1024,
           .max_group_shape = {1024, 1024, 64},
           .max_grid_shape = {2147483647, 65535, 65535},
           .resident_items_per_unit = 2048,
           .resident_groups_per_unit = 32,
           .base_alignment = 256,
           .architecture = "sm_90"},
          true};
}

/// The H100's limits under another name, so that no program takes it for NVIDIA's.
Profile usual() {
  Profile profile = h100();
  profile.name = "simgpu simulated GPU";
  profile.vendor = "simgpu";
  profile.global_memory_bytes = profile.max_allocation_bytes = 80 * gib;
  profile.measured = false;
  return profile;
}

/// What OpenCL 1.2's full profile guarantees. That is a group of 1, so the group is one that GPUs have in practice.
Profile portable() {
  return {{.name = "simgpu portable minimum",
           .vendor = "simgpu",
           .compute_units = 1,
           .global_memory_bytes = gib / 2,
           .max_allocation_bytes = gib / 8,
           .constant_memory_bytes = 64 * kib,
           .local_memory_bytes = 32 * kib,
           .shared_memory_bytes = 32 * kib,
           .private_memory_bytes = 16 * kib,
           .max_group_size = 128,
           .max_group_shape = {128, 128, 64},
           .max_grid_shape = {65535, 65535, 65535},
           .resident_items_per_unit = 128,
           .resident_groups_per_unit = 1,
           .base_alignment = 128,
           .has_doubles = false}};
}

Profile radeon(const char* name, std::size_t compute_units, std::size_t memory) {
  return {{.name = name,
           .vendor = "AMD",
           .compute_units = compute_units,
           .global_memory_bytes = memory,
           .max_allocation_bytes = memory / 20 * 17,
           .constant_memory_bytes = 64 * kib,
           .local_memory_bytes = 64 * kib,
           .shared_memory_bytes = 64 * kib,
           .private_memory_bytes = 128 * kib,
           .max_group_size = 256,
           .max_group_shape = {256, 256, 256},
           .max_grid_shape = {2147483647, 65535, 65535},
           .resident_items_per_unit = 1024,
           .resident_groups_per_unit = 16,
           .base_alignment = 128}};
}

constexpr std::array<std::pair<const char*, Profile (*)()>, 5> known_profiles{{
    {"default", usual},
    {"portable", portable},
    {"h100", h100},
    {"rx7900xtx", [] { return radeon("AMD Radeon RX 7900 XTX", 96, 24 * gib); }},
    {"rx6800xt", [] { return radeon("AMD Radeon RX 6800 XT", 72, 16 * gib); }},
}};

using Json = nlohmann::json;

bool is_count(const Json& value) { return value.is_number_unsigned(); }

/// Throws `std::invalid_argument`.
template <class T>
void read_member(const Json& device, const char* key, T& member, bool is_required = true) {
  const auto found = device.find(key);
  if (found == device.end()) {
    if (is_required) throw std::invalid_argument(fmt::format("it has no \"{}\"", key));
    return;
  }
  const auto expect = [&](bool holds, const char* what) {
    if (!holds) throw std::invalid_argument(fmt::format("\"{}\" must be {}", key, what));
  };
  if constexpr (std::is_same_v<T, std::string>) {
    expect(found->is_string(), "a text");
  } else if constexpr (std::is_same_v<T, bool>) {
    expect(found->is_boolean(), "true or false");
  } else if constexpr (std::is_integral_v<T>) {
    expect(is_count(*found), "a whole number that is not negative");
  } else {
    expect(found->is_array() && found->size() == 3 && std::all_of(found->begin(), found->end(), is_count),
           "three whole numbers");
  }
  // An OpenCL driver does not tell these, and they are written as zeros.
  if (is_required || std::is_same_v<T, bool> || found->get<T>() != T{}) member = found->get<T>();
}

Profile profile_from(const Json& device) {
  Profile profile = usual();
  read_member(device, "name", profile.name);
  read_member(device, "vendor", profile.vendor);
  read_member(device, "compute_units", profile.compute_units);
  read_member(device, "global_memory_bytes", profile.global_memory_bytes);
  read_member(device, "max_allocation_bytes", profile.max_allocation_bytes);
  read_member(device, "constant_memory_bytes", profile.constant_memory_bytes);
  read_member(device, "local_memory_bytes", profile.local_memory_bytes);
  read_member(device, "shared_memory_bytes", profile.shared_memory_bytes);
  read_member(device, "max_group_size", profile.max_group_size);
  read_member(device, "max_group_shape", profile.max_group_shape);
  read_member(device, "base_alignment", profile.base_alignment);
  read_member(device, "has_doubles", profile.has_doubles);
  read_member(device, "architecture", profile.architecture);
  read_member(device, "private_memory_bytes", profile.private_memory_bytes, false);
  read_member(device, "max_grid_shape", profile.max_grid_shape, false);
  read_member(device, "resident_items_per_unit", profile.resident_items_per_unit, false);
  read_member(device, "resident_groups_per_unit", profile.resident_groups_per_unit, false);
  std::string backend = "sim";
  read_member(device, "backend", backend, false);
  profile.measured = backend != "sim";
  return profile;
}

const Json& pick_device(const Json& all, std::string_view wanted) {
  unsigned version = profile_format;
  read_member(all, "format", version, false);
  if (version > profile_format) {
    throw std::invalid_argument(
        fmt::format("its format is version {}, and this simgpu reads up to {}", version, profile_format));
  }
  if (!all.contains("devices") || !all["devices"].is_array() || all["devices"].empty())
    throw std::invalid_argument("it has no list of \"devices\"");
  std::vector<std::string> names;
  for (const Json& device : all["devices"]) {
    read_member(device, "device", names.emplace_back(), false);
    if (wanted.empty() ? names.back() != "sim" : names.back() == wanted) return device;
  }
  if (wanted.empty()) return all["devices"].front();
  throw std::invalid_argument(fmt::format("it has no device {}, only {}", wanted, fmt::join(names, ", ")));
}

}  // namespace

Profile Profile::named(std::string_view name) {
  for (const auto& [own, make] : known_profiles) {
    if (own == name) return make();
  }
  fail(Errc::not_found, "there is no profile \"{}\"; the profiles are {}", name, fmt::join(names(), ", "));
}

std::vector<std::string> Profile::names() {
  std::vector<std::string> all(known_profiles.size());
  std::ranges::transform(known_profiles, all.begin(), [](const auto& entry) { return entry.first; });
  return all;
}

Profile Profile::load(const std::filesystem::path& file, std::string_view device) {
  const std::string text = read_users_file(file, "the profile ");
  try {
    return profile_from(pick_device(Json::parse(text, nullptr, true, true), device));
  } catch (const std::exception& error) {
    fail(Errc::invalid_argument, "cannot use the profile {}: {}; write one with `simgpu devices --json`", file.string(),
         error.what());
  }
}

Profile Profile::find(std::string_view text) {
  std::error_code absent;
  if (std::ranges::count(names(), text) != 0) return named(text);
  if (std::filesystem::exists(text, absent)) return load(text);
  if (const std::size_t mark = text.rfind('#'); mark != std::string_view::npos)
    return load(text.substr(0, mark), text.substr(mark + 1));
  fail(Errc::not_found, "the profile \"{}\" is no file, and none of {}", text, fmt::join(names(), ", "));
}

}  // namespace simgpu::sim
