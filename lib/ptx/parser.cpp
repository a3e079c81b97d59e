#include "ptx/parser.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace simgpu::sim::ptx {
namespace {

constexpr llvm::StringLiteral blanks = " \t\r\n";

/// The text without comments, and with each operand in its short form.
std::string simplified(llvm::StringRef text) {
  std::string plain;
  while (!text.empty()) {
    if (text.consume_front("//")) {
      text = text.split('\n').second;
      plain += ' ';
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
      plain += ' ';
    } else if (text.consume_front("${")) {
      const auto [inside, rest] = text.split('}');
      plain += '$' + inside.split(':').first.str();
      text = rest;
    } else {
      plain += text.front();
      text = text.drop_front();
    }
  }
  return plain;
}

std::vector<std::string> split_trimmed(llvm::StringRef text, char separator) {
  llvm::SmallVector<llvm::StringRef> pieces;
  text.split(pieces, separator);
  std::vector<std::string> parts;
  for (const llvm::StringRef piece : pieces) parts.push_back(piece.trim().str());
  return parts;
}

llvm::StringRef take_word(llvm::StringRef& text) {
  const llvm::StringRef word = text.substr(0, text.find_first_of(" \t\r\n{[$%"));
  text = text.drop_front(word.size()).ltrim();
  return word;
}

Operand take_operand(llvm::StringRef& text) {
  Operand operand;
  const bool is_vector = text.consume_front("{");
  if (is_vector || text.consume_front("[")) {
    const auto [inside, rest] = text.split(is_vector ? '}' : ']');
    operand = {is_vector ? Operand::Kind::vector : Operand::Kind::address,
               split_trimmed(inside, is_vector ? ',' : '+')};
    text = rest.split(',').second.ltrim();
    return operand;
  }
  const auto [inside, rest] = text.split(',');
  operand.parts = split_trimmed(inside, '|');
  if (operand.parts.size() > 1) operand.kind = Operand::Kind::pair;
  text = rest.ltrim();
  return operand;
}

Statement parse_statement(llvm::StringRef text) {
  Statement statement;
  if (text.consume_front("@")) {
    statement.guard = text.substr(0, text.find_first_of(blanks)).str();
    text = text.drop_front(statement.guard.size()).ltrim();
  }
  std::string name = take_word(text).str();
  if (name.ends_with(':')) throw Unsupported(fmt::format("the label `{}` in inline PTX", name));
  while (text.starts_with(".")) name += take_word(text);
  statement.words = split_trimmed(name, '.');
  while (!text.empty()) statement.operands.push_back(take_operand(text));
  return statement;
}

}  // namespace

bool Statement::has(std::string_view modifier) const { return std::ranges::find(words, modifier) != words.end(); }

std::string Statement::name() const { return fmt::to_string(fmt::join(words, ".")); }

std::vector<Statement> parse(std::string_view text) {
  std::vector<Statement> statements;
  for (const std::string& piece : split_trimmed(simplified(text), ';')) {
    // Braces around statements only scope names, and a declaration makes its names anew.
    const llvm::StringRef bare = llvm::StringRef(piece).ltrim("{} \t\r\n");
    if (!bare.empty()) statements.push_back(parse_statement(bare));
  }
  return statements;
}

}  // namespace simgpu::sim::ptx
