#include "ptx/interface.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#include "ptx/parser.hpp"

namespace simgpu::ptx {
namespace {

/// The name without a function's return type and parameters.
std::string name_of(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  std::string name = text ? text.get() : symbol;
  if (name.starts_with("void ")) name.erase(0, 5);
  for (int depth = name.ends_with(')') ? 0 : -1; depth >= 0 && !name.empty(); name.pop_back()) {
    depth += static_cast<int>(name.back() == ')') - static_cast<int>(name.back() == '(');
    if (depth == 0) depth = -1;
  }
  return without_anonymous_namespaces(std::move(name));
}

std::size_t number_in(const std::string& text, std::size_t from = 0) {
  return std::strtoul(text.c_str() + from, nullptr, 10);
}

/// Of a declaration such as `.param .align 8 .b8 name[24]`.
DataType type_of(const Statement& declaration) {
  const auto is_type = [](const std::string& word) {
    return word.size() > 1 && word[0] != 'v' && std::isdigit(static_cast<unsigned char>(word[1])) != 0;
  };
  const auto type = std::ranges::find_if(declaration.words, is_type);
  if (type == declaration.words.end() || declaration.operands.empty()) return {"0 bytes", 0, {}};
  std::size_t size = number_in(*type, 1) / 8;
  const std::string& name = declaration.operands.front().parts.front();
  const std::size_t bracket = name.find('[');
  if (bracket != std::string::npos) size *= number_in(name, bracket + 1);
  if (type->front() == 'f' && bracket == std::string::npos)
    return {size == 4 ? "float" : "double", size, {ElementType::Kind::floating, size}};
  return {fmt::format("{} bytes", size), size, {}};
}

}  // namespace

Interface read_interface(std::string_view ptx) {
  Interface interface;
  for (const Statement& statement : parse(ptx)) {
    if (statement.kind != Statement::Kind::directive || statement.operands.empty()) continue;
    const std::string& first = statement.operands.front().parts.front();
    if (statement.has("entry")) {
      Signature& kernel = interface.kernels.emplace_back(Signature{name_of(first), first, {}, {}});
      for (const Statement& parameter : statement.parameters)
        kernel.parameters.push_back({"", Parameter::Kind::untyped, type_of(parameter)});
    } else if (statement.has("maxntid") && !interface.kernels.empty()) {
      interface.kernels.back().max_group_size = number_in(first);
    } else if ((statement.has("global") || statement.has("const")) && !statement.has("extern")) {
      const std::string symbol = first.substr(0, first.find('['));
      if (symbol.starts_with('$') || symbol.starts_with("__")) continue;  // the compiler's own
      interface.variables.push_back({name_of(symbol), symbol, type_of(statement).size, {"bytes", 0, {}}, true, true});
    }
  }
  return interface;
}

}  // namespace simgpu::ptx
