#include "markup.hpp"

namespace simgpu::command {

std::string Markup::safe(std::string_view text) {
  std::string escaped;
  for (const char next : text) {
    switch (next) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\t':
      case '\n': escaped += next; break;
      default:
        escaped += static_cast<unsigned char>(next) < ' ' ? std::string_view("&#xFFFD;") : std::string_view(&next, 1);
    }
  }
  return escaped;
}

std::string with_commas(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

}  // namespace simgpu::command
