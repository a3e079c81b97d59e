#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace simgpu::command {

/// HTML. Any other text is escaped on its way in, so that nothing of the user's can become markup.
class Markup {
 public:
  Markup() = default;
  template <class... Args>
  explicit Markup(const char* pattern, const Args&... args) {
    add(pattern, args...);
  }

  /// `pattern` is a literal, with `{}` for each argument.
  template <class... Args>
  void add(const char* pattern, const Args&... args) {
    html_ += fmt::format(fmt::runtime(pattern), safe(args)...);
  }

  /// For the page's own style sheet.
  void add_trusted(std::string_view text) { html_ += text; }
  [[nodiscard]] const std::string& html() const { return html_; }

 private:
  static const std::string& safe(const Markup& markup) { return markup.html_; }
  static std::string safe(std::string_view text);
  template <class Number>
    requires std::is_arithmetic_v<Number>
  static Number safe(Number number) {
    return number;
  }

  std::string html_;
};

/// Such as "1,024".
std::string with_commas(std::uint64_t number);

}  // namespace simgpu::command
