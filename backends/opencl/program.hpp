#pragma once

#include <bit>
#include <memory>
#include <mutex>

#include "core/backend.hpp"
#include "opencl/loader.hpp"

namespace simgpu::opencl {

/// Builds with the vendor's compiler.
std::shared_ptr<backend::Program> build_program(cl_context context, cl_device_id device, const Source& source);

class Kernel : public backend::Kernel {
 public:
  Kernel(cl_program program, cl_device_id device, const std::string& name);

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(kernel_.get()); }
  [[nodiscard]] std::size_t static_local_bytes() const override { return static_local_bytes_; }
  [[nodiscard]] std::size_t safe_group_size() const override { return safe_group_size_; }

  void launch(const backend::Launch& launch, cl_command_queue queue);

 private:
  [[nodiscard]] cl_int set_argument(cl_uint index, const backend::Argument& argument) const;

  std::string name_;
  Owned<cl_kernel> kernel_;
  std::size_t static_local_bytes_;
  std::size_t safe_group_size_;
  std::mutex mutex_;  // a cl_kernel holds its arguments
};

}  // namespace simgpu::opencl
