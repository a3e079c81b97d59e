#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/signature.hpp"
#include "core/source.hpp"

namespace simgpu {

/// A file that the compiler read, or that it would have read had it existed.
struct Dependency {
  std::string path;
  std::string digest;  ///< Empty if there was no such file.

  /// The file as it is now.
  static Dependency of(std::string path);
  bool operator==(const Dependency&) const = default;
};

/// What a compilation read.
struct Inputs {
  /// The text of the user's own files, by the name that the debug information gives them.
  std::map<std::string, std::string> files;
  std::vector<Dependency> dependencies;

  /// Whether compiling again would read the same files.
  [[nodiscard]] bool is_current() const;
};

/// A compiled program, as data.
struct Module : Inputs {
  Language language = Language::opencl;
  Interface interface;
  /// LLVM IR for NVPTX with debug information. It has the device library linked in and is not yet optimised.
  std::string bitcode;
};

/// One source that is compiled and not yet linked.
struct TranslationUnit : Inputs {
  Language language = Language::opencl;
  std::string name;
  std::string bitcode;  ///< As Clang made it.
  std::string log;
};

std::string encode(const Module& module);
/// Nothing, if `bytes` are no module.
std::optional<Module> decode_module(std::string_view bytes);

std::string encode(const TranslationUnit& unit);
std::optional<TranslationUnit> decode_unit(std::string_view bytes);

}  // namespace simgpu
