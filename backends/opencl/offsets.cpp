#include "opencl/offsets.hpp"

#include <fmt/format.h>

#include <algorithm>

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

/// The text with spaces in place of its comments, literals and the backslashes that continue lines.
std::string code_of(std::string text) {
  for (std::size_t at = 0, end = 0; at < text.size(); at = std::max(at + 1, end)) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("//")) {
      end = text.find('\n', at);
    } else if (rest.starts_with("/*")) {
      end = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    } else if (rest[0] == '"' || rest[0] == '\'') {
      for (end = at + 1; end < text.size() && text[end] != rest[0] && text[end] != '\n'; ++end)
        end += text[end] == '\\' ? 1 : 0;
      ++end;
    } else {
      end = rest[0] == '\\' ? at + 1 : at;
    }
    end = std::min(end, text.size());
    text.replace(at, end - at, end - at, ' ');
  }
  return text;
}

std::size_t next_token(const std::string& code, std::size_t at) {
  return std::min(code.find_first_not_of(" \t\r\n", at), code.size());
}

/// The place of the parenthesis that closes the one at `open`, or else the end.
std::size_t closing(const std::string& code, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < code.size() && code[open] == '('; ++at) {
    depth += static_cast<int>(code[at] == '(') - static_cast<int>(code[at] == ')');
    if (depth == 0) return at;
  }
  return code.size();
}

/// It adds no line, so that it also works inside a macro.
void edit(std::string& text, const std::string& name, const std::string& parameters, const std::string& statements) {
  constexpr std::string_view attribute = "__attribute__";
  const std::string code = code_of(text);
  for (std::size_t at = code.rfind(name); at != std::string::npos && at != 0; at = code.rfind(name, at - 1)) {
    const std::size_t close = closing(code, next_token(code, at + name.size()));
    if (is_in_identifier(code[at - 1]) || close == code.size()) continue;
    std::size_t after = next_token(code, close + 1);
    while (code.compare(after, attribute.size(), attribute) == 0)
      after = next_token(code, closing(code, next_token(code, after + attribute.size())) + 1);
    const bool is_declared =
        std::string_view(code).substr(0, code.find_last_not_of(" \t\r\n", at - 1) + 1).ends_with("void");
    if (code[after] == '{') text.insert(after + 1, statements);
    if (code[after] == '{' || is_declared) text.insert(close, parameters);
  }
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
