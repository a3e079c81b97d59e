#pragma once

#include <memory>
#include <string_view>

#include "abi/abi.hpp"

namespace llvm::orc {
class JITDylib;
}  // namespace llvm::orc

namespace simgpu::sim {

/// A kernel's object file, linked into this process for as long as this lives.
class LoadedCode {
 public:
  /// With `debug`, gdb learns of its lines.
  LoadedCode(std::string_view object, bool debug);

  [[nodiscard]] Entry* entry() const { return entry_; }

 private:
  std::unique_ptr<llvm::orc::JITDylib, void (*)(llvm::orc::JITDylib*)> library_;
  Entry* entry_ = nullptr;
};

}  // namespace simgpu::sim
