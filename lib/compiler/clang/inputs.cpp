#include "compiler/clang/inputs.hpp"

#include <fmt/format.h>

#include <set>

#include <climits>
#include "compiler/clang/clang.hpp"
#include "module/bundle.hpp"
#include "support/c_lexer.hpp"
#include "support/files.hpp"

namespace simgpu::compiler {
namespace {

namespace fs = std::filesystem;

/// The places where a new file would change what a source includes.
class Candidates {
 public:
  explicit Candidates(const Source& source) : folders_(source.options.include_paths) {
    for (auto flag = source.clang_flags.begin(); flag != source.clang_flags.end(); ++flag) {
      if (*flag == "-isystem" && flag + 1 != source.clang_flags.end()) folders_.emplace_back(flag[1]);
    }
    if (source.language == Language::cuda) system_folders_ = {"/usr/local/include", "/usr/include"};
  }

  /// For the names that the text of one of the user's files has.
  void add_named(std::string_view text, const fs::path& file) {
    const CIncludes includes = includes_in(text);
    are_all_known &= !includes.probes_by_macro;
    if (includes.has_others && !file.empty()) beside_macros_.insert(file.parent_path());
    for (const CToken& header : includes.names) {
      if (!file.empty()) paths.insert(file.parent_path() / header.name());
      for (const auto& folders : {folders_, system_folders_}) {
        for (const fs::path& folder : folders) paths.insert(folder / header.name());
      }
    }
  }

  /// For a header that a macro or a system's header may have named, by any ending of its path.
  void add_included(const fs::path& header) {
    constexpr int longest_system_name = 2;
    const int most_parts = is_library_header(header) ? longest_system_name : INT_MAX;
    fs::path name = header.filename(), rest = header.parent_path();
    for (int parts = 1; parts <= most_parts; ++parts, name = rest.filename() / name, rest = rest.parent_path()) {
      for (const fs::path& folder : folders_) paths.insert(folder / name);
      for (const fs::path& folder : beside_macros_) paths.insert(folder / name);
      if (!rest.has_relative_path()) return;
    }
  }

  std::set<std::string> paths;
  bool are_all_known = true;

 private:
  std::vector<fs::path> folders_, system_folders_;
  std::set<fs::path> beside_macros_;
};

/// A project may have its own copy anywhere, so they are known by the shape of their paths.
bool is_from_cccl(const fs::path& path) {
  const auto has = [normal = "/" + path.string()](const char* part) { return normal.find(part) != std::string::npos; };
  const fs::path extension = path.extension();
  return (has("/thrust/") && (extension == ".h" || extension == ".inl")) || is_from_cub(path) || has("/cuda/std/") ||
         has("/cuda/__") || (extension.empty() && path.parent_path().filename() == "cuda");
}

}  // namespace

bool is_from_cub(const fs::path& path) {
  return path.extension() == ".cuh" && ("/" + path.string()).find("/cub/") != std::string::npos;
}

bool is_library_header(const fs::path& path) {
  const std::string normal = path.lexically_normal();
  return normal.starts_with(std::string(virtual_folder) + "/cuda/") ||
         normal == fmt::format("{}/headers/{}", virtual_folder, kernel_header_name) ||
         normal.starts_with("/usr/include/") || normal.starts_with("/usr/lib/") || normal.starts_with("/usr/lib64/") ||
         normal.find("include/simgpu/") != std::string::npos || path.filename().string().starts_with("__clang_") ||
         is_from_cccl(normal);
}

bool record_inputs(Inputs& inputs, const Source& source, std::span<const std::string> headers,
                   fs::file_time_type start) {
  Candidates candidates(source);
  inputs.files[source.options.name] = source.text;
  candidates.add_named(source.text, source.file);
  for (const auto& [name, text] : source.options.headers) {
    inputs.files[name] = text;
    candidates.add_named(text, {});
  }
  for (const BundledHeader& header : source.bundled) inputs.files[header.shown] = header.text;
  for (const std::string& path : headers) {
    if (is_library_header(path)) continue;
    candidates.add_named(inputs.files[path] = read_file(path).value_or(""), path);
  }
  for (const std::string& path : headers) candidates.add_included(path);
  candidates.paths.insert(headers.begin(), headers.end());
  bool settled = candidates.are_all_known;
  for (const std::string& path : candidates.paths) {
    inputs.dependencies.push_back(Dependency::of(path));
    std::error_code absent;
    const auto written = fs::last_write_time(path, absent);
    // A file from the future has a wrong clock behind it, not a writer.
    if (!absent && written >= start && written <= fs::file_time_type::clock::now()) settled = false;
  }
  return settled;
}

}  // namespace simgpu::compiler
