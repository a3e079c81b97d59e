#pragma once

#include <simgpu/export.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace simgpu {

/// A private temporary folder for one run of a compiler.
class SIMGPU_API Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] std::string path(std::string_view name) const { return folder_ / name; }
  void write(std::string_view name, std::string_view contents) const;
  /// Empty if there is no such file.
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace simgpu
