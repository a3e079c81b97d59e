#include <llvm/Support/Regex.h>

#include <algorithm>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "compiler/mending.hpp"
#include "support/c_lexer.hpp"

namespace simgpu::compiler {
namespace {

/// `name` is where the function's own name begins, after any classes.
void declare_for_both_sides(std::string& text, std::size_t name) {
  static const llvm::Regex classes("([A-Za-z0-9_]+(<[^;{}()<>]*>)?::)+$");
  const std::size_t start = declaration_start(text, name);
  const llvm::StringRef head = llvm::StringRef(text).slice(start, name);
  llvm::SmallVector<llvm::StringRef> parts;
  const std::size_t place = name - (classes.match(head, &parts) ? parts[0].size() : 0);
  if (!head.contains(both_sides)) text.insert(place, both_sides);
}

bool heads_kernel(std::span<const CToken> before) {
  for (; !before.empty() && before.back().text.find_first_of(";{}") != 0; before = before.first(before.size() - 1)) {
    if (before.back().text == "__global__") return true;
  }
  return false;
}

/// Blanks the body of a kernel around the place. Its directives stay, but for the pragmas. No other function's may go,
/// since a lambda's captures and a deduced result must be the same on both sides.
void drop_kernel_body(std::string& text, std::size_t place) {
  const std::vector<CToken> tokens = lex_c(text);
  const auto offset_of = [&](const CToken& token) { return static_cast<std::size_t>(token.text.data() - text.data()); };
  std::span<const CToken> body;
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == "{") open.push_back(i);
    if (tokens[i].text != "}" || open.empty()) continue;
    const std::size_t first = open.back();
    open.pop_back();
    if (offset_of(tokens[first]) < place && place < offset_of(tokens[i]) && heads_kernel({tokens.data(), first}))
      body = {tokens.data() + first + 1, i - first - 1};
  }
  bool stays = false;
  for (const CToken& token : body) {
    if (token.starts_line) stays = token.text == "#" && (&token + 1)->text != "pragma";
    const std::span bytes(text.data() + offset_of(token), token.text.size());
    if (!stays) std::ranges::replace_if(bytes, [](char byte) { return byte != '\n'; }, ' ');
  }
}

}  // namespace

bool mend_host_side(std::string_view log, MendedFiles& files) {
  static const llvm::Regex is_hosts("not viable: call to __host__ function from __(device|global)__ function");
  static const llvm::Regex redeclares("^__host__ .* cannot overload __host__ ");
  const auto errors = errors_in(log);
  // The last comes first, so that no edit moves the place of the next.
  std::set<std::tuple<std::string, std::size_t, std::size_t>, std::greater<>> callees;
  for (const std::vector<Diagnostic>& parts : errors) {
    for (const Diagnostic& part : parts) {
      if (is_hosts.match(part.message) || redeclares.match(parts.front().message))
        callees.emplace(part.file, part.line, part.column);
    }
  }
  bool has_mended = false;
  for (const auto& [file, line, column] : callees)
    has_mended |= edit_at(files, {file, line, column}, declare_for_both_sides);
  if (has_mended) return true;
  const auto is_of_instance = [](const Diagnostic& note) { return note.message.starts_with("in instantiation of"); };
  for (const std::vector<Diagnostic>& parts : errors) {
    if (std::ranges::none_of(parts, is_of_instance)) continue;
    has_mended |= edit_at(files, parts.front(), drop_kernel_body);
    for (const Diagnostic& note : parts) has_mended |= is_of_instance(note) && edit_at(files, note, drop_kernel_body);
  }
  return has_mended;
}

}  // namespace simgpu::compiler
