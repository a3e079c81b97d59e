#pragma once

#include <bit>
#include <functional>
#include <mutex>

#include "core/backend.hpp"
#include "opencl/loader.hpp"

namespace simgpu::opencl {

/// The source of a kernel that takes an offset for each of this one's buffers, adds them, and calls it. A sub-buffer
/// could not begin at just any element. It is empty where the parameters are not known.
std::string offset_wrapper(const Signature& kernel);

class Kernel : public backend::Kernel {
 public:
  /// `with_offsets` gives the program with its wrappers, when a launch first needs one.
  Kernel(cl_program program, cl_device_id device, Signature signature, std::function<cl_program()> with_offsets);

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(kernel_.get()); }
  [[nodiscard]] std::size_t static_local_bytes() const override { return static_local_bytes_; }
  [[nodiscard]] std::size_t safe_group_size() const override { return safe_group_size_; }

  void launch(const backend::Launch& launch, cl_command_queue queue);

 private:
  cl_kernel wrapper_for(std::span<const backend::Argument> arguments);
  void set_argument(cl_kernel kernel, cl_uint index, const backend::Argument& argument) const;

  Signature signature_;
  std::function<cl_program()> with_offsets_;
  Owned<cl_kernel> kernel_, wrapper_;
  std::size_t static_local_bytes_;
  std::size_t safe_group_size_;
  std::mutex mutex_;  // a cl_kernel holds its arguments
};

}  // namespace simgpu::opencl
