#include "ptx/interface.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "ptx/declaration.hpp"

namespace simgpu::ptx {
namespace {

std::array<std::size_t, 3> sizes_of(const Statement& directive) {
  std::array<std::size_t, 3> sizes{1, 1, 1};
  for (std::size_t axis = 0; axis < std::min(sizes.size(), directive.operands.size()); ++axis)
    sizes.at(axis) = std::strtoul(directive.operands[axis].text.c_str(), nullptr, 10);
  return sizes;
}

Parameter parameter_of(const Statement& directive) {
  const auto declared = directive.operands.empty() ? std::nullopt : declaration_of(directive, directive.operands[0]);
  if (!declared) return {"", Parameter::Kind::untyped, {"0 bytes", 0, {}}};
  const std::size_t size = declared->bytes();
  Parameter parameter{declared->name.find("_param_") == std::string::npos ? declared->name : "",
                      Parameter::Kind::untyped,
                      {fmt::format("{} bytes", size), size, {}}};
  if (declared->kind == 'f' && !declared->length && size >= sizeof(float))
    parameter.type = {size == 4 ? "float" : "double", size, {ElementType::Kind::floating, size}};
  parameter.alignment = declared->alignment;
  return parameter;
}

void take_limit(Signature& kernel, const Statement& directive) {
  const auto sizes = sizes_of(directive);
  if (directive.has("maxntid") || directive.has("reqntid")) kernel.max_group_size = sizes[0] * sizes[1] * sizes[2];
  if (directive.has("reqntid")) kernel.required_group = sizes;
  if (directive.has("reqnctapercluster")) kernel.required_cluster = sizes;
}

void take_variables(Interface& interface, const Statement& directive) {
  for (const Operand& name : directive.operands) {
    const auto declared = declaration_of(directive, name);
    const auto is_compilers = [&](const char* start) { return declared->name.starts_with(start); };
    if (!declared || std::ranges::any_of(std::array{"$", "__const", "__unnamed", "__cudart"}, is_compilers)) continue;
    interface.variables.push_back({name_of(declared->name),
                                   declared->name,
                                   declared->bytes(),
                                   {"bytes", 0, {}},
                                   true,
                                   true,
                                   directive.has("managed")});
  }
}

}  // namespace

std::string name_of(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  std::string name = text ? text.get() : symbol;
  if (name.starts_with("void ")) name.erase(0, 5);
  for (int depth = name.ends_with(')') ? 0 : -1; depth >= 0 && !name.empty(); name.pop_back()) {
    depth += static_cast<int>(name.back() == ')') - static_cast<int>(name.back() == '(');
    if (depth == 0) depth = -1;
  }
  // Numba puts a long digest of its options in a tag.
  for (std::size_t tag = name.find("[abi:"); tag != std::string::npos; tag = name.find("[abi:", tag))
    name.erase(tag, std::min(name.find(']', tag), name.size()) - tag + 1);
  return without_anonymous_namespaces(std::move(name));
}

Interface read_interface(std::span<const Statement> statements) {
  Interface interface;
  std::optional<Signature> head;  // it is only a declaration unless a body follows
  for (const Statement& statement : statements) {
    if (statement.kind == Statement::Kind::open_scope && head &&
        std::ranges::count(interface.kernels, head->symbol, &Signature::symbol) == 0)
      interface.kernels.push_back(*head);
    if (statement.kind != Statement::Kind::directive || statement.has("func")) head.reset();
    if (statement.kind != Statement::Kind::directive || statement.operands.empty()) continue;
    if (statement.has("entry")) {
      head = {name_of(statement.operands[0].text), statement.operands[0].text, {}, {}};
      for (const Statement& parameter : statement.parameters) head->parameters.push_back(parameter_of(parameter));
    } else if (statement.has("global") || statement.has("const")) {
      if (!statement.has("extern")) take_variables(interface, statement);
    } else if (head) {
      take_limit(*head, statement);
    }
  }
  return interface;
}

}  // namespace simgpu::ptx
