#include "module/bundle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>

#include "module/embedded.hpp"
#include "support/c_lexer.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace simgpu {
namespace {

namespace fs = std::filesystem;

/// A header on disk, by its absolute path, or one in memory, by its relative name.
struct Header {
  fs::path path;
  std::string text;
};

class Bundler {
 public:
  explicit Bundler(const Source& source) : source_(source), result_(source) {}

  Source run() {
    result_.text = rewrite(source_.text, source_.file);
    // The list grows as it is walked, so that neither a cycle nor a long chain of headers is a problem.
    for (std::size_t i = 0; i < pending_.size(); ++i) {
      const Header header = std::move(pending_[i]);
      std::string text = rewrite(header.text, header.path);
      result_.bundled.push_back({flat_name(source_.bundled.size() + i), shown(header.path), std::move(text)});
    }
    if (!source_.file.empty()) result_.options.include_paths.push_back(source_.file.parent_path());
    if (!needs_folders_) result_.options.include_paths.clear();
    result_.file.clear();
    return std::move(result_);
  }

 private:
  static std::string flat_name(std::size_t index) { return fmt::format("simgpu_header_{}.h", index); }

  /// From the place where messages say that the source is, so that a module is the same wherever it was built.
  [[nodiscard]] std::string shown(const fs::path& header) const {
    if (header.is_relative() || source_.file.empty()) return header;
    const fs::path from_source = header.lexically_relative(source_.file.parent_path());
    return (fs::path(source_.options.name).parent_path() / from_source).lexically_normal();
  }

  [[nodiscard]] std::optional<Header> open(const fs::path& path) const {
    if (path.is_relative()) {
      for (const auto& [name, text] : source_.options.headers) {
        if (fs::path(name).lexically_normal() == path.lexically_normal()) return Header{name, text};
      }
      return std::nullopt;
    }
    std::error_code absent;
    auto text = fs::is_regular_file(path, absent) ? read_file(path) : std::nullopt;
    if (!text) return std::nullopt;
    return Header{path, std::move(*text)};
  }

  /// Searches as a compiler does.
  [[nodiscard]] std::optional<Header> find(const fs::path& name, bool quoted, const fs::path& includer) const {
    std::vector<fs::path> folders = source_.options.include_paths;
    folders.insert(folders.begin(), fs::path());
    if (quoted) folders.insert(folders.begin(), includer.parent_path());
    for (const fs::path& folder : folders) {
      if (auto header = open(folder / name)) return header;
    }
    return std::nullopt;
  }

  std::optional<std::string> add(std::string_view name, bool quoted, const fs::path& includer) {
    if (name == kernel_header_name) return std::nullopt;
    auto header = find(name, quoted, includer);
    if (!header) return std::nullopt;
    if (header->path.string().starts_with("/usr/include/")) {
      needs_folders_ = true;
      return std::nullopt;
    }
    std::error_code ignored;
    const fs::path identity = header->path.is_relative() ? header->path : fs::canonical(header->path, ignored);
    const auto [known, is_new] = names_.try_emplace(identity, flat_name(source_.bundled.size() + pending_.size()));
    if (is_new) pending_.push_back(std::move(*header));
    return known->second;
  }

  std::string rewrite(std::string_view text, const fs::path& file) {
    text = without_byte_order_mark(text);
    const CIncludes includes = includes_in(text);
    needs_folders_ |= includes.has_others;
    std::string rewritten;
    const char* copied = text.data();
    for (const CToken& header : includes.names) {
      const auto name = add(header.name(), header.text.starts_with('"'), file);
      if (!name) continue;
      rewritten.append(copied, header.text.data() - copied).append('"' + *name + '"');
      copied = header.text.data() + header.text.size();
    }
    return rewritten.append(copied, text.data() + text.size());
  }

  const Source& source_;
  Source result_;
  bool needs_folders_ = false;
  std::vector<Header> pending_;
  std::map<fs::path, std::string> names_;
};

}  // namespace

Source bundle(const Source& source) { return Bundler(source).run(); }

std::map<std::string, std::string> headers_of(const Source& source) {
  std::map<std::string, std::string> headers;
  for (const auto& [name, text] : source.options.headers) headers[name] = with_file_name(name, text);
  for (const auto& [name, shown, text] : source.bundled) headers[name] = with_file_name(shown, text);
  const auto mentions_it = [](const std::string& text) { return text.find(kernel_header_name) != std::string::npos; };
  if (mentions_it(source.text) || std::ranges::any_of(headers | std::views::values, mentions_it)) {
    headers.emplace(kernel_header_name, embedded::kernel_header().front().contents);
  }
  return headers;
}

}  // namespace simgpu
