#include "opencl/offsets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "support/c_lexer.hpp"

namespace simgpu::opencl {
namespace {

const char* space_of(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::global_pointer ? "__global" : "__constant";
}

std::string offset_parameters(const Signature& kernel) {
  std::string text;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (takes_buffer(kernel.parameters[i])) text += fmt::format(", unsigned long simgpu_offset_{}", i);
  }
  return text;
}

/// The index of the token after the parentheses that open at `open`. It is `open` itself if none do.
std::size_t after_parentheses(std::span<const CToken> tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size() && tokens[open].text == "("; ++at) {
    depth += static_cast<int>(tokens[at].text == "(") - static_cast<int>(tokens[at].text == ")");
    if (depth == 0) return at + 1;
  }
  return open;
}

/// It adds no line, so that it also works inside a macro.
void edit(std::string& text, const std::string& name, const std::string& parameters, const std::string& statements) {
  const std::vector<CToken> tokens = lex_c(text);
  const auto is = [&](std::size_t at, std::string_view word) { return at < tokens.size() && tokens[at].text == word; };
  std::map<std::size_t, std::string, std::greater<>> insertions;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const std::size_t end = is(at, name) ? after_parentheses(tokens, at + 1) : at + 1;
    if (end == at + 1) continue;
    std::size_t next = end;
    while (is(next, "__attribute__")) next = after_parentheses(tokens, next + 1);
    if (is(next, "{")) insertions[tokens[next].text.data() + 1 - text.data()] = statements;
    if (is(next, "{") || is(at - 1, "void")) insertions[tokens[end - 1].text.data() - text.data()] = parameters;
  }
  for (const auto& [place, inserted] : insertions) text.insert(place, inserted);
}

}  // namespace

bool takes_buffer(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::global_pointer || parameter.kind == Parameter::Kind::constant_pointer;
}

OffsetKernel wrap_with_offsets(Source source, const Signature& kernel) {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const Parameter& parameter : kernel.parameters) {
    const std::size_t i = parameters.size();
    if (takes_buffer(parameter)) {
      parameters.push_back(fmt::format("{} char* simgpu_{}", space_of(parameter), i));
      arguments.push_back(fmt::format("({0} void*)(simgpu_{1} + simgpu_offset_{1})", space_of(parameter), i));
    } else {
      const bool is_local = parameter.kind == Parameter::Kind::local_pointer;
      parameters.push_back(
          fmt::format("{} simgpu_{}", is_local ? "__local long16*" : parameter.type.name, i));  // the widest alignment
      arguments.push_back(fmt::format("{}simgpu_{}", is_local ? "(__local void*)" : "", i));
    }
  }
  const std::string group = kernel.required_group[0] == 0 ? ""
                                                          : fmt::format("__attribute__((reqd_work_group_size({})))",
                                                                        fmt::join(kernel.required_group, ", "));
  source.text +=
      fmt::format("\n\n__kernel {} void simgpu_wrapper({}{}) {{ {}({}); }}\n", group, fmt::join(parameters, ", "),
                  offset_parameters(kernel), kernel.symbol, fmt::join(arguments, ", "));
  return {std::move(source), "simgpu_wrapper"};
}

OffsetKernel edit_with_offsets(Source source, const Signature& kernel) {
  std::string statements;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const Parameter& parameter = kernel.parameters[i];
    // The pointer itself may be const.
    if (takes_buffer(parameter) && !parameter.name.empty())
      statements += fmt::format(" *({} char**)&{} += simgpu_offset_{};", space_of(parameter), parameter.name, i);
  }
  const std::string parameters = offset_parameters(kernel);
  edit(source.text, kernel.symbol, parameters, statements);
  for (BundledHeader& header : source.bundled) edit(header.text, kernel.symbol, parameters, statements);
  return {std::move(source), kernel.symbol};
}

}  // namespace simgpu::opencl
