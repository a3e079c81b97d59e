#include "compile.hpp"

#include <fmt/format.h>
#include <simgpu/algorithms.hpp>

#include <cctype>

#include "support/text.hpp"
#include "usage_error.hpp"
#include "write_output.hpp"

namespace simgpu::command {
namespace {

std::string escaped_for_make(const std::filesystem::path& path) {
  std::string text;
  for (const char c : path.string()) {
    if (c == ' ' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

namespace fs = std::filesystem;

/// `name` as far as C++ allows it, so that a build system can derive it from a file's.
std::string identifier(std::string name) {
  for (char& c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0) c = '_';
  }
  return name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0 ? '_' + name : name;
}

std::string as_header(const std::string& name, std::string_view bytes) {
  constexpr std::size_t bytes_in_a_line = 100;
  std::string literal;
  for (std::size_t i = 0; i < bytes.size(); i += bytes_in_a_line)
    literal += (i == 0 ? "" : "\"\n    \"") + escaped_for_c(bytes.substr(i, bytes_in_a_line));
  return fmt::format(R"(// Written by `simgpu compile`. Load it with simgpu::Program::from_module.
#pragma once

#include <string_view>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
inline constexpr std::string_view {}{{
    "{}",
    {}}};
#pragma GCC diagnostic pop
)",
                     identifier(name), literal, bytes.size());
}

}  // namespace

void compile(const CompileOptions& options) {
  BuildOptions build = options.build.options();
  build.kernels = options.kernels;
  const CompiledModule module = compile_module(options.file, build);
  fmt::print(stderr, "{}", module.log);
  std::string rule = escaped_for_make(options.output) + ':';
  for (const fs::path& input : module.inputs) {
    rule += " \\\n  " + escaped_for_make(input);
    for (const std::string& output : {options.output, options.depfile.value_or("")}) {
      std::error_code absent;
      if (fs::equivalent(input, output, absent))
        throw UsageError(fmt::format("{} is an input; choose another output", output));
    }
  }
  if (options.depfile) write_output(*options.depfile, {rule, "\n"});
  write_output(options.output, {options.embed ? as_header(*options.embed, module.bytes) : module.bytes});
}

void compile_algorithms(const std::string& output) { write_output(output, {detail::precompile_algorithms()}); }

}  // namespace simgpu::command
