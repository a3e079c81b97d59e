#pragma once

#include "compiler/nvcc_dialect.hpp"
#include "core/source.hpp"
#include "flags.hpp"
#include "module/module.hpp"
#include "module/workspace.hpp"

namespace simgpu::command {

/// The files of one compilation that Clang must read in another form. Finding them takes a compilation that fails, so
/// the cache remembers them.
class Mends {
 public:
  /// Compiles the device's side, and adds to the source the flags that this took.
  TranslationUnit compile(Source& source);

  /// Mends what it can of the errors of the host's side, and returns whether there was any.
  bool mend_host_side(std::string_view log) { return compiler::mend_host_side(log, files_); }

  /// With a `source`, they are for the device's side, which has the main file's text from there.
  [[nodiscard]] Words flags(const Source* source = nullptr) const;

 private:
  void recall(const std::string& key);
  void remember(const std::string& key) const;
  [[nodiscard]] std::string copy_of(const std::string& text) const;

  compiler::MendedFiles files_;
  Workspace workspace_;
};

}  // namespace simgpu::command
