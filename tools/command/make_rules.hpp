#pragma once

#include <filesystem>
#include <string>

namespace simgpu::command {

inline std::string escaped_for_make(const std::filesystem::path& path) {
  std::string text;
  for (const char c : path.string()) {
    if (c == ' ' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

}  // namespace simgpu::command
