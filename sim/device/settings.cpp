#include "device/settings.hpp"

#include <algorithm>
#include <charconv>
#include <thread>

#include "core/environment.hpp"
#include "core/fail.hpp"

namespace simgpu::sim {
namespace {

/// A few seconds of the host's time.
constexpr std::uint64_t default_max_steps = 20'000'000'000;

std::uint64_t number(const std::optional<std::uint64_t>& given, const char* variable, std::uint64_t otherwise) {
  if (given) return *given;
  const auto text = environment(variable);
  if (!text) return otherwise;
  std::uint64_t value = 0;
  const char* end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, value);
  if (error != std::errc() || stop != end) {
    fail(Errc::invalid_argument, "{} is \"{}\"; it must be a whole number from 0 to 2^64 - 1", variable, *text);
  }
  return value;
}

bool is_on(const std::optional<bool>& given, const char* variable) {
  if (given) return *given;
  const std::string text = environment(variable).value_or("0");
  if (text != "0" && text != "1") fail(Errc::invalid_argument, "{} is \"{}\"; it must be 0 or 1", variable, text);
  return text == "1";
}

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
      parsed("SIMGPU_SUPPRESS", "", Suppression::parse), is_on(options.break_on_finding, "SIMGPU_BREAK_ON_FINDING")};
  for (const std::string& rules : options.suppress)
    std::ranges::move(Suppression::parse(rules), std::back_inserter(settings.suppressions));
  return settings;
}

}  // namespace

Settings settle(const Options& options) {
  Settings settings{number(options.seed, "SIMGPU_SEED", 0),
                    number(options.max_steps, "SIMGPU_MAX_STEPS", default_max_steps),
                    number(options.threads, "SIMGPU_THREADS", std::max(1U, std::thread::hardware_concurrency())),
                    is_on(options.debug, "SIMGPU_DEBUG"), report_settings(options)};
  if (settings.max_steps == 0) fail(Errc::invalid_argument, "the limit on steps (SIMGPU_MAX_STEPS) must be at least 1");
  if (settings.threads == 0) fail(Errc::invalid_argument, "the number of threads (SIMGPU_THREADS) must be at least 1");
  return settings;
}

DeviceProperties default_profile() {
  constexpr std::size_t kib = 1024;
  constexpr std::size_t gib = kib * kib * kib;
  return {.name = "simgpu simulated GPU",
          .vendor = "simgpu",
          .compute_units = 132,
          .global_memory_bytes = 80 * gib,
          .max_allocation_bytes = 80 * gib,
          .constant_memory_bytes = 64 * kib,
          .local_memory_bytes = 48 * kib,
          .shared_memory_bytes = 227 * kib,
          .private_memory_bytes = 512 * kib,
          .max_group_size = 1024,
          .max_group_shape = {1024, 1024, 64},
          .max_grid_shape = {2147483647, 65535, 65535},
          .resident_items_per_unit = 2048,
          .resident_groups_per_unit = 32};
}

}  // namespace simgpu::sim
