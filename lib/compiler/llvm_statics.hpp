#pragma once

namespace simgpu::compiler {

/// Lets kernels be compiled while the process exits, as they are for a launch that nobody has waited for.
///
/// LLVM makes some of its tables on first use, so `exit` would destroy them before anything that the program had made
/// by then. While this lives, libLLVM registers their destructors here, and they run when this is destroyed.
class LlvmStatics {
 public:
  LlvmStatics() noexcept;
  LlvmStatics(const LlvmStatics&) = delete;
  LlvmStatics& operator=(const LlvmStatics&) = delete;
  ~LlvmStatics();

 private:
  void** slot_ = nullptr;  // of `__cxa_atexit`, in libLLVM's global offset table
  void* original_ = nullptr;
};

}  // namespace simgpu::compiler
