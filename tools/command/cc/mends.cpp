#include "mends.hpp"

#include <nlohmann/json.hpp>

#include "compiler/compiler.hpp"
#include "config.hpp"
#include "module/cache.hpp"
#include "module/digest.hpp"
#include "support/files.hpp"

namespace simgpu::command {
namespace {

/// Each file's name, the digest of its own text, and the mended text.
using MendList = std::vector<std::array<std::string, 3>>;

std::string digest_of_file(const std::string& file) { return digest(read_file(file).value_or("")); }

}  // namespace

TranslationUnit Mends::compile(Source& source) {
  const Words plain = source.clang_flags;
  const std::string key =
      digest_parts(Words{"mends", SIMGPU_VERSION, std::filesystem::current_path(), source.options.name, source.text} +
                   plain + Words{source.options.include_paths.begin(), source.options.include_paths.end()});
  recall(key);
  for (bool is_new = false;; is_new = true) {
    source.clang_flags = plain + flags(&source);
    try {
      TranslationUnit unit = compiler::compile_unit(source);
      if (is_new) remember(key);
      return unit;
    } catch (const Error& error) {
      if (error.code() != Errc::compile_failed || !compiler::mend_nvcc_dialect(error.what(), files_)) throw;
    }
  }
}

Words Mends::flags(const Source* source) const {
  Words words;
  for (const auto& [file, text] : files_) {
    const bool is_main = source != nullptr && file == source->options.name;
    words = words + Words{"-Xclang", "-remap-file", "-Xclang",
                          (is_main ? source->file.string() : file) + ';' +
                              copy_of(is_main ? with_file_name(file, text) : text)};
  }
  return words;
}

void Mends::recall(const std::string& key) {
  const auto entry = cache::load(key);
  if (!entry) return;
  for (const auto& [file, own, text] : nlohmann::json::from_cbor(*entry).get<MendList>()) {
    if (digest_of_file(file) == own) files_[file] = text;
  }
}

void Mends::remember(const std::string& key) const {
  MendList list;
  for (const auto& [file, text] : files_) list.push_back({file, digest_of_file(file), text});
  std::string entry;
  nlohmann::json::to_cbor(list, entry);
  cache::store(key, entry);
}

/// Its path is among the flags, and so must be the same in each run for the cache to know the compilation again.
std::string Mends::copy_of(const std::string& text) const {
  const std::string name = "mended-" + digest(text);
  const auto folder = cache::private_folder();
  if (folder && (read_file(*folder / name) == text || replace_file(*folder / name, {text}, 0600)))
    return *folder / name;
  workspace_.write(name, text);
  return workspace_.path(name);
}

}  // namespace simgpu::command
