#include "compiler/clang/inputs.hpp"

#include <fmt/format.h>

#include <set>

#include "compiler/clang/clang.hpp"
#include "module/bundle.hpp"
#include "support/c_lexer.hpp"
#include "support/files.hpp"

namespace simgpu::compiler {
namespace {

namespace fs = std::filesystem;

/// Adds each place where a new file would change what `text` includes.
void add_candidates(std::set<std::string>& paths, std::string_view text, const fs::path& file, const Source& source) {
  for (const CToken& header : includes_in(text).names) {
    if (!file.empty()) paths.insert(file.parent_path() / header.name());
    for (const fs::path& folder : source.options.include_paths) paths.insert(folder / header.name());
  }
}

}  // namespace

bool is_library_header(const fs::path& path) {
  const std::string normal = path.lexically_normal();
  return normal.starts_with(std::string(virtual_folder) + "/cuda/") ||
         normal == fmt::format("{}/headers/{}", virtual_folder, kernel_header_name) ||
         normal.starts_with("/usr/include/") || normal.starts_with("/usr/lib/") || normal.starts_with("/usr/lib64/") ||
         path.filename().string().starts_with("__clang_");
}

bool record_inputs(Inputs& inputs, const Source& source, std::span<const std::string> headers,
                   fs::file_time_type start) {
  std::set<std::string> paths(headers.begin(), headers.end());
  inputs.files[source.options.name] = source.text;
  add_candidates(paths, source.text, source.file, source);
  for (const auto& [name, text] : source.options.headers) {
    inputs.files[name] = text;
    add_candidates(paths, text, {}, source);
  }
  for (const BundledHeader& header : source.bundled) inputs.files[header.shown] = header.text;
  for (const std::string& path : headers) {
    if (is_library_header(path)) continue;
    add_candidates(paths, inputs.files[path] = read_file(path).value_or(""), path, source);
  }
  bool settled = true;
  for (const std::string& path : paths) {
    inputs.dependencies.push_back(Dependency::of(path));
    std::error_code absent;
    const auto written = fs::last_write_time(path, absent);
    // A file from the future has a wrong clock behind it, not a writer.
    if (!absent && written >= start && written <= fs::file_time_type::clock::now()) settled = false;
  }
  return settled;
}

}  // namespace simgpu::compiler
