#pragma once

#include <simgpu/program.hpp>

#include <cstdint>
#include <filesystem>
#include <string>

namespace simgpu {

enum class Language : std::uint8_t { opencl, cuda };

/// A program as the user gave it, validated and with the options' defaults filled in.
struct Source {
  Language language = Language::opencl;
  std::string text;
  std::filesystem::path file;  ///< Absolute; empty for source passed as text.
  BuildOptions options;        ///< `name` and `standard` are set, and `include_paths` are absolute.
};

/// Throws `Errc::invalid_argument` for an option that no backend could honour.
Source make_source(Language language, std::string text, const BuildOptions& options);
Source read_source(const std::filesystem::path& file, const BuildOptions& options);

/// Throws unless `name` has the form of a C++ name, so that it is safe to paste into source.
void check_name_expression(std::string_view name);

}  // namespace simgpu
