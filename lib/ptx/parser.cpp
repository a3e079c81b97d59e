#include "ptx/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <utility>

#include "support/text.hpp"

namespace simgpu::ptx {
namespace {

using Kind = Statement::Kind;
constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t nowhere = std::string_view::npos;

/// These end with their line, and have no semicolon.
constexpr std::array<std::string_view, 16> line_directives{
    "maxclusterrank",  "blocksareclusters", "version", "target",       "address_size", "file",     "loc",
    "maxntid",         "reqntid",           "maxnreg", "minnctapersm", "maxnctapersm", "noreturn", "section",
    "explicitcluster", "reqnctapercluster"};

/// It also drops the `.loc`s within inline PTX, by which LLVM counts the statement's own lines as the source's.
std::string without_comments(std::string_view text) {
  std::string plain;
  bool is_inline = false;
  text = without_byte_order_mark(text);
  while (!text.empty()) {
    const auto through = [&](std::string_view end, std::size_t from) {
      return std::min(text.find(end, from), text.size() - end.size()) + end.size();
    };
    std::size_t length = 1;
    if (text.starts_with("// begin inline asm") || text.starts_with("// end inline asm")) is_inline = text[3] == 'b';
    if (text.starts_with("//") || text.starts_with("/*") || (is_inline && text.starts_with(".loc\t"))) {
      length = text[1] != '*' ? std::min(text.find_first_of("\r\n"), text.size()) : through("*/", 2);
      plain += ' ';
      plain.append(std::ranges::count(text.substr(0, length), '\n'), '\n');
    } else {
      if (text[0] == '"') length = through("\"", 1);
      plain += text[0] == '\r' && !text.starts_with("\r\n") ? "\n" : text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return plain;
}

std::string_view stripped(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// The place of the first of `ends` that is inside no brackets, or else the text's length.
std::size_t find_outside_brackets(std::string_view text, std::string_view ends) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (depth == 0 && ends.find(text[at]) != nowhere) return at;
    if (std::string_view("([{").find(text[at]) != nowhere) ++depth;
    if (std::string_view(")]}").find(text[at]) != nowhere && depth > 0) --depth;
  }
  return text.size();
}

std::vector<std::string> parts_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (true) {
    const std::size_t end = find_outside_brackets(text, separators);
    parts.emplace_back(stripped(text.substr(0, end)));
    if (end == text.size()) return parts;
    text.remove_prefix(end + 1);
  }
}

Operand parse_operand(std::string_view text) {
  const std::string_view inside = text.size() >= 2 ? text.substr(1, text.size() - 2) : "";
  if (text.starts_with('{')) return {Operand::Kind::vector, parts_of(inside, ","), std::string(text)};
  if (text.starts_with('[')) return {Operand::Kind::address, parts_of(inside, "+"), std::string(text)};
  if (text.starts_with('(')) return {Operand::Kind::list, parts_of(inside, ","), std::string(text)};
  std::vector<std::string> parts = parts_of(text, "|");
  return {parts.size() > 1 ? Operand::Kind::pair : Operand::Kind::single, std::move(parts), std::string(text)};
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(stripped(text)), counted_(text.data()) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    while (!text_.empty()) {
      if (take(';')) continue;
      const char* here = &text_.front();
      line_ += std::count(std::exchange(counted_, here), here, '\n');
      if (take('{')) {
        all.push_back({.kind = Kind::open_scope});
      } else if (take('}')) {
        all.push_back({.kind = Kind::close_scope});
      } else {
        all.push_back(text_.starts_with('.') ? directive() : label_or_instruction());
      }
      all.back().line = line_;
    }
    return all;
  }

 private:
  std::string_view advance(std::size_t length) {
    const std::string_view taken = text_.substr(0, length);
    text_ = stripped(text_.substr(taken.size()));
    return taken;
  }

  bool take(char c) { return text_.starts_with(c) && !advance(1).empty(); }

  /// `$` and `%` may only begin one, since an `asm` statement may have no space before an operand.
  std::string take_word() {
    std::size_t end = text_.starts_with('$') || text_.starts_with('%') ? 1 : 0;
    const bool is_name = end != 0;
    while (end < text_.size()) {
      const char c = text_[end];
      const bool is_qualifier = text_.substr(end, 2) == "::";
      if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_' && !is_qualifier && (!is_name || c != '$'))
        break;
      end += is_qualifier ? 2 : 1;
    }
    return std::string(advance(end));
  }

  std::string_view take_until(std::string_view ends) { return advance(find_outside_brackets(text_, ends)); }

  void take_modifiers(Statement& statement) {
    while (take('.')) {
      statement.words.push_back(take_word());
      if (statement.kind != Kind::directive) continue;
      if (statement.words.back() == "align") statement.alignment = std::strtoull(take_word().c_str(), nullptr, 0);
      if (statement.words.back() != "attribute" || !take('(')) continue;
      if (take_until(")").find(".managed") != nowhere) statement.words.back() = "managed";
      take(')');
    }
  }

  void take_operands(Statement& statement, std::string_view ends) {
    const std::string_view all = stripped(take_until(ends));
    if (all.empty()) return;
    for (const std::string& part : parts_of(all, ",")) {
      const std::size_t end = statement.kind == Kind::directive ? part.find('=') : nowhere;
      statement.operands.push_back(parse_operand(stripped(std::string_view(part).substr(0, end))));
      if (end != nowhere) statement.operands.back().value = stripped(std::string_view(part).substr(end + 1));
    }
  }

  std::vector<Statement> take_parameters() {
    std::vector<Statement> parameters;
    if (!take('(')) return parameters;
    for (const std::string& part : parts_of(take_until(")"), ",")) {
      if (part.empty()) continue;
      Parser inner(part);
      inner.take_modifiers(parameters.emplace_back(Statement{.kind = Kind::directive}));
      inner.take_operands(parameters.back(), "");
    }
    take(')');
    return parameters;
  }

  Statement directive() {
    Statement statement{.kind = Kind::directive};
    const std::string first = Parser(text_.substr(1)).take_word();
    if (std::ranges::count(line_directives, first) != 0) {
      statement.words = {first};
      advance(1), take_word();
      // Those of a function's head have at most numbers, and need no line of their own.
      const bool has_words =
          first == "file" || first == "loc" || first == "section" || first == "target" || first == "version";
      const std::string_view rest = advance(has_words ? text_.find_first_of(first == "file" ? "\r\n" : "\r\n{")
                                                      : text_.find_first_not_of("0123456789, \t"));
      if (first == "file" || first == "loc" || first == "section") {
        statement.operands.push_back({.text = std::string(rest)});
      } else {
        Parser(rest).take_operands(statement, "");
      }
      if (first == "section" && take('{')) statement.operands.back().value = take_until("}"), take('}');
      return statement;
    }
    take_modifiers(statement);
    if (statement.has("entry") || statement.has("func")) {
      statement.results = take_parameters();
      statement.operands.push_back(parse_operand(stripped(advance(text_.find_first_of("(;{ \t\r\n")))));
      statement.parameters = take_parameters();
    } else {
      take_operands(statement, ";}");
    }
    return statement;
  }

  Statement label_or_instruction() {
    const std::string_view first = text_.substr(0, text_.find_first_of(":;.,{[ \t\r\n"));
    const std::string_view after = stripped(text_.substr(first.size()));
    if (after.starts_with(':') && !after.starts_with("::")) {
      text_ = stripped(after.substr(1));
      return {.kind = Kind::label, .words = {std::string(first)}};
    }
    Statement statement;
    if (take('@')) {
      statement.guard = take('!') ? "!" : "";
      statement.guard += take_word();
    }
    statement.words = {take_word()};
    take_modifiers(statement);
    take_operands(statement, ";}");
    return statement;
  }

  std::string_view text_;
  const char* counted_;  // where `line_` is
  unsigned line_ = 1;
};

}  // namespace

bool Statement::has(std::string_view word) const { return std::ranges::find(words, word) != words.end(); }

std::string Statement::name() const {
  return fmt::format("{}{}", kind == Kind::directive ? "." : "", fmt::join(words, "."));
}

std::vector<Statement> parse(std::string_view text) { return Parser(without_comments(text)).statements(); }

}  // namespace simgpu::ptx
