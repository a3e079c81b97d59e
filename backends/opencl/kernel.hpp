#pragma once

#include <bit>
#include <functional>
#include <mutex>

#include "core/backend.hpp"
#include "opencl/loader.hpp"

namespace simgpu::opencl {

class Kernel : public backend::Kernel {
 public:
  /// `whole` is the program's bundled source, and `build` builds another form of it when a launch first needs that.
  Kernel(cl_program program, cl_device_id device, Signature signature, std::shared_ptr<const Source> whole,
         std::function<Owned<cl_program>(const Source&)> build);

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(kernel_.get()); }
  [[nodiscard]] std::size_t static_local_bytes() const override { return static_local_bytes_; }
  [[nodiscard]] std::size_t safe_group_size() const override { return safe_group_size_; }

  void launch(const backend::Launch& launch, cl_command_queue queue);

 private:
  [[nodiscard]] Owned<cl_kernel> build_with_offsets() const;
  cl_kernel with_offsets_of(std::span<const backend::Argument> arguments);
  void set_argument(cl_kernel kernel, cl_uint index, const backend::Argument& argument) const;

  Signature signature_;
  std::shared_ptr<const Source> whole_;
  std::function<Owned<cl_program>(const Source&)> build_;
  Owned<cl_kernel> kernel_, with_offsets_;
  std::size_t static_local_bytes_;
  std::size_t safe_group_size_;
  std::mutex mutex_;  // a cl_kernel holds its arguments
};

}  // namespace simgpu::opencl
