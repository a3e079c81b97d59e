#pragma once

#include <simgpu/program.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <simgpu/finding.hpp>
#include <string>
#include <vector>

#include "core/signature.hpp"

namespace simgpu {

/// A header that the source includes by `name`, in place of a file.
struct BundledHeader {
  std::string name;
  std::string shown;  ///< What messages call it.
  std::string text;
};

/// What a module holds beside its source.
struct Precompiled {
  Interface interface;
  std::string ptx;
};

/// A program as the user gave it, validated and with the options' defaults filled in.
struct Source {
  Language language = Language::opencl;
  std::string text;
  std::filesystem::path file;  ///< Absolute; empty for source passed as text.
  BuildOptions options;        ///< `name` and `standard` are set, and `include_paths` are absolute.
  std::vector<BundledHeader> bundled{};
  std::shared_ptr<const Precompiled> precompiled{};
  bool has_doubles = true;                 ///< Whether the device has.
  std::vector<std::string> clang_flags{};  ///< What a drop-in's own options add to Clang's command line.
};

/// Throws `Errc::invalid_argument` for an option that no backend could honour.
SIMGPU_API Source make_source(Language language, std::string text, const BuildOptions& options);
/// The same, for the text of a file, whose name tells the language.
SIMGPU_API Source make_source(const std::filesystem::path& file, std::string text, const BuildOptions& options);

/// Whether the text of an OpenCL source is a SPIR-V module.
SIMGPU_API bool is_spirv(std::string_view text);

/// Whether the text of a CUDA source is PTX, which begins with `.version`.
SIMGPU_API bool is_ptx(std::string_view text);
/// For text that must be PTX.
SIMGPU_API Source make_ptx_source(std::string text, BuildOptions options);

/// The number in a name such as "sm_80", or 0 if it is no such name.
SIMGPU_API unsigned architecture_number(std::string_view name);

/// `text` behind a directive that gives it `name` in messages and debug information.
SIMGPU_API std::string with_file_name(std::string_view name, std::string_view text);

/// Takes what follows -D: NAME or NAME=VALUE.
SIMGPU_API void add_define(BuildOptions& options, const std::string& word);

/// Throws unless `name` stays inside the folder that it is put in.
void check_header_name(const std::filesystem::path& name);

/// Throws unless `name` has the form of a C++ name, so that it is safe to paste into source.
void check_name_expression(std::string_view name);

}  // namespace simgpu
