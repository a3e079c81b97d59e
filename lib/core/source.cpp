#include "core/source.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <vector>

#include "support/c_lexer.hpp"
#include "support/fail.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace simgpu {
namespace {

namespace fs = std::filesystem;

void settle_standard(Language language, std::string& standard) {
  const bool cuda = language == Language::cuda;
  if (standard.empty()) standard = cuda ? "c++17" : "CL1.2";
  using Names = std::vector<std::string_view>;
  const Names known = cuda ? Names{"c++11", "c++14", "c++17", "c++20"} : Names{"CL1.1", "CL1.2", "CL2.0", "CL3.0"};
  if (std::ranges::find(known, standard) == known.end()) {
    fail(Errc::invalid_argument, "\"{}\" is not a supported standard of {}; choose one of {}", standard,
         cuda ? "CUDA C++" : "OpenCL C", fmt::join(known, ", "));
  }
}

void check_define(const std::string& name, const std::string& value) {
  if (!is_identifier(std::string_view(name).substr(0, name.find('(')))) {
    fail(Errc::invalid_argument, "\"{}\" cannot be the name of a macro", name);
  }
  if (value.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos) {
    fail(Errc::invalid_argument, "the value of macro {} must be one line; put longer text in a header", name);
  }
}

fs::path made_absolute(const fs::path& path) {
  std::error_code error;
  auto result = fs::absolute(path.empty() ? "." : path, error);
  if (error) fail(Errc::not_found, "cannot locate {}: {}", path.string(), error.message());
  return result;
}

}  // namespace

bool is_spirv(std::string_view text) {
  constexpr std::size_t header_bytes = 20;
  return text.starts_with("\x03\x02\x23\x07") && text.size() >= header_bytes && text.size() % 4 == 0;
}

bool is_ptx(std::string_view text) {
  for (text = without_byte_order_mark(text);;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    const std::size_t end = text.starts_with("//")   ? text.find_first_of("\r\n")
                            : text.starts_with("/*") ? text.find("*/", 2)
                                                     : std::string_view::npos;
    if (end == std::string_view::npos) return text.starts_with(".version");
    text.remove_prefix(end + (text[1] == '*' ? 2 : 1));
  }
}

Source make_ptx_source(std::string text, BuildOptions options) {
  if (options.name.empty()) options.name = "program.ptx";
  if (!is_ptx(text)) {
    fail(Errc::compile_failed, "{}:1: {}", options.name,
         text.starts_with("\x7f"
                          "ELF")
             ? "it is machine code, and no PTX"
             : "PTX begins with .version, in ASCII or UTF-8, and this does not");
  }
  return make_source(Language::cuda, std::move(text), options);
}

unsigned architecture_number(std::string_view name) {
  if (!name.starts_with("sm_")) return 0;
  if (name.ends_with('a') || name.ends_with('f')) name.remove_suffix(1);
  unsigned number = 0;
  return std::from_chars(name.begin() + 3, name.end(), number).ptr == name.end() ? number : 0;
}

std::string with_file_name(std::string_view name, std::string_view text) {
  return fmt::format("#line 1 \"{}\"\n{}", escaped_for_c(name), without_byte_order_mark(text));
}

void add_define(BuildOptions& options, const std::string& word) {
  const std::size_t equals = word.find('=');
  options.defines[word.substr(0, equals)] = equals == std::string::npos ? "1" : word.substr(equals + 1);
}

void check_header_name(const fs::path& name) {
  if (!name.has_filename() || name.is_absolute() || std::ranges::count(name, fs::path("..")) != 0) {
    fail(Errc::invalid_argument, "the in-memory header \"{}\" needs a relative file name without \"..\"",
         name.string());
  }
}

void check_name_expression(std::string_view name) {
  if (name.empty() || name.find_first_of(std::string_view(";#\"\\\n\r\0", 7)) != std::string_view::npos) {
    fail(Errc::invalid_argument, "\"{}\" is not a kernel's name; write it as in C++, such as reduce<float, 128>", name);
  }
}

Source make_source(Language language, std::string text, const BuildOptions& options) {
  Source source{language, std::move(text), {}, options};
  settle_standard(language, source.options.standard);
  if (options.name.empty()) source.options.name = language == Language::cuda ? "program.cu" : "program.cl";
  if (source.text.size() > limit::source_bytes.value())
    fail(Errc::unsupported, "{} exceeds {}", source.options.name, limit::source_bytes.description());
  if (!options.architecture.empty() && architecture_number(options.architecture) < 50) {
    fail(Errc::invalid_argument, "\"{}\" is not an architecture; write sm_50 or a later one", options.architecture);
  }
  for (const auto& [name, value] : options.defines) check_define(name, value);
  for (const auto& header : options.headers) check_header_name(header.first);
  for (const auto& name : options.kernels) check_name_expression(name);
  for (auto& folder : source.options.include_paths) folder = made_absolute(folder);
  return source;
}

Source make_source(const fs::path& file, std::string text, const BuildOptions& options) {
  const auto extension = file.extension();
  if (extension == ".ptx") {
    BuildOptions named = options;
    if (named.name.empty()) named.name = file.string();
    Source source = make_ptx_source(std::move(text), std::move(named));
    source.file = made_absolute(file);
    return source;
  }
  const bool cuda = extension == ".cu" || extension == ".cuh";
  if (!cuda && extension != ".cl" && extension != ".spv") {
    fail(Errc::invalid_argument,
         "cannot tell the language of {}: name it *.cl for OpenCL C or *.cu for CUDA C++, or *.ptx or *.spv",
         file.string());
  }
  if (extension == ".spv" && !is_spirv(text))
    fail(Errc::invalid_argument, "{} is no SPIR-V module: it does not begin with that format's number, or is cut short",
         file.string());
  Source source = make_source(cuda ? Language::cuda : Language::opencl, std::move(text), options);
  source.file = made_absolute(file);
  if (options.name.empty()) source.options.name = file.string();
  return source;
}

}  // namespace simgpu
