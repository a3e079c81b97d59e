#include "support/limits.hpp"

#include <charconv>

#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace simgpu {

std::optional<std::uint64_t> number_in_environment(const char* variable) {
  const auto text = environment(variable);
  if (!text) return std::nullopt;
  std::uint64_t value = 0;
  const char* end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, value);
  if (error != std::errc() || stop != end) {
    fail(Errc::invalid_argument, "{} is \"{}\"; it must be a whole number from 0 to 2^64 - 1", variable, *text);
  }
  return value;
}

std::uint64_t Limit::value(std::optional<std::uint64_t> given) const {
  const std::uint64_t number = given ? *given : number_in_environment(variable).value_or(usual);
  if (number == 0) fail(Errc::invalid_argument, "the limit on {} ({}) must be at least 1", unit, variable);
  return number;
}

std::string Limit::description() const { return fmt::format("the limit of {} {} ({})", value(), unit, variable); }

bool is_on(const char* variable) {
  const std::string text = environment(variable).value_or("0");
  if (text != "0" && text != "1") fail(Errc::invalid_argument, "{} is \"{}\"; it must be 0 or 1", variable, text);
  return text == "1";
}

std::string read_users_file(const std::filesystem::path& file, std::string_view what) {
  const std::uint64_t most = limit::source_bytes.value();
  auto text = read_file(file, most);
  if (!text) fail(Errc::not_found, "cannot read {}{}: {}", what, file.string(), last_system_error());
  if (text->size() > most)
    fail(Errc::unsupported, "{}{} exceeds {}", what, file.string(), limit::source_bytes.description());
  return std::move(*text);
}

}  // namespace simgpu
