#include "device/settings.hpp"

#include <algorithm>
#include <bit>
#include <thread>

#include "report/measure_files.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/limits.hpp"

namespace simgpu::sim {
namespace {

std::uint64_t number(const std::optional<std::uint64_t>& given, const char* variable, std::uint64_t otherwise) {
  return given ? *given : number_in_environment(variable).value_or(otherwise);
}

bool switched(const std::optional<bool>& given, const char* variable) { return given ? *given : is_on(variable); }

/// Reads the variable, and names it in any error.
template <class Parse>
auto parsed(const char* variable, const char* otherwise, const Parse& parse) {
  try {
    return parse(environment(variable).value_or(otherwise));
  } catch (const Error& error) {
    fail(error.code(), "{} (in {})", error.what(), variable);
  }
}

ReportSettings report_settings(const Options& options) {
  ReportSettings settings{
      options.checks ? Checks::parse(*options.checks) : parsed("SIMGPU_CHECKS", "all", Checks::parse),
      parsed("SIMGPU_SUPPRESS", "", Suppression::parse), switched(options.break_on_finding, "SIMGPU_BREAK_ON_FINDING")};
  for (const std::string& rules : options.suppress)
    std::ranges::move(Suppression::parse(rules), std::back_inserter(settings.suppressions));
  return settings;
}

void change_limits(Profile& profile) {
  const auto change = [](const char* variable, std::size_t& limit) {
    const auto given = number_in_environment(variable);
    if (given == 0) fail(Errc::invalid_argument, "{} must be at least 1", variable);
    limit = given.value_or(limit);
    return given.has_value();
  };
  change("SIMGPU_COMPUTE_UNITS", profile.compute_units);
  change("SIMGPU_CONSTANT_MEM_SIZE", profile.constant_memory_bytes);
  if (change("SIMGPU_MAX_WGSIZE", profile.max_group_size)) profile.max_group_shape.fill(profile.max_group_size);
  if (change("SIMGPU_GLOBAL_MEM_SIZE", profile.global_memory_bytes))
    profile.max_allocation_bytes = profile.global_memory_bytes;
  if (change("SIMGPU_LOCAL_MEM_SIZE", profile.local_memory_bytes))
    profile.shared_memory_bytes = profile.local_memory_bytes;
}

}  // namespace

Settings settle(const Options& options) {
  Settings settings{number(options.seed, "SIMGPU_SEED", 0),
                    limit::steps.value(options.max_steps),
                    number(options.threads, "SIMGPU_THREADS", std::max(1U, std::thread::hardware_concurrency())),
                    switched(options.debug, "SIMGPU_DEBUG"),
                    !is_on("SIMGPU_NO_SPECULATION"),
                    report_settings(options),
                    limit::work_items.value(),
                    limit::print_bytes.value(),
                    limit::findings.value(),
                    is_on("SIMGPU_QUICK"),
                    is_on("SIMGPU_INST_COUNTS"),
                    environment(report::coverage_variable),
                    environment(report::traffic_variable)};
  if (settings.is_quick) {
    settings.speculates = false;
    settings.report.checks.uninit = false;  // most of each buffer is never written
  }
  if (settings.debug) settings.threads = std::min<std::uint64_t>(settings.threads, 1);
  if (settings.threads == 0) fail(Errc::invalid_argument, "the number of threads (SIMGPU_THREADS) must be at least 1");
  return settings;
}

Profile settle_profile(const Options& options) {
  Profile profile = options.profile ? *options.profile : parsed("SIMGPU_PROFILE", "default", Profile::find);
  change_limits(profile);
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds)
      fail(Errc::invalid_argument, "in the profile \"{}\", {}; begin with Profile::named", profile.name, rule);
  };
  const auto are_set = [](const auto& sizes) { return std::ranges::count(sizes, 0U) == 0; };
  require(profile.compute_units != 0 && profile.compute_units >> 20 == 0, "compute_units must be from 1 to a million");
  require(profile.max_group_size != 0 && are_set(profile.max_group_shape),
          "max_group_size and max_group_shape must not be 0");
  require(are_set(profile.max_grid_shape), "max_grid_shape must not be 0");
  require(
      std::has_single_bit(profile.base_alignment) && profile.base_alignment >= 16 && profile.base_alignment >> 24 == 0,
      "base_alignment must be a power of two from 16 to 2^23");
  require(profile.architecture.empty() || architecture_number(profile.architecture) != 0,
          "architecture must be empty, or such as sm_90");
  // Beyond these the simulator cannot follow a device, and it reports the limits that it keeps.
  const auto lower = [](std::size_t& limit, unsigned bits) { limit = std::min(limit, std::size_t{1} << bits); };
  lower(profile.max_group_size, ShadowCell::item_bits);
  lower(profile.max_allocation_bytes, arenas.back().slot_shift - 1);
  for (std::size_t* limit : {&profile.private_memory_bytes, &profile.local_memory_bytes, &profile.shared_memory_bytes})
    lower(*limit, arenas.front().slot_shift - 1);
  for (std::size_t* limit : {&profile.resident_items_per_unit, &profile.resident_groups_per_unit}) lower(*limit, 16);
  for (std::size_t& limit : profile.max_grid_shape) lower(limit, 31);
  return profile;
}

}  // namespace simgpu::sim
