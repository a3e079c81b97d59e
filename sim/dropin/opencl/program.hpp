#pragma once

#include <map>
#include <optional>

#include "dropin/opencl/context.hpp"
#include "module/object_file.hpp"

namespace simgpu::icd {

/// A program that is linked and on the device.
class Executable {
 public:
  explicit Executable(std::shared_ptr<backend::Program> loaded) : loaded_(std::move(loaded)) {}

  [[nodiscard]] const std::vector<Signature>& signatures() const { return loaded_->interface().kernels; }
  [[nodiscard]] const std::vector<DeviceVariable>& variables() const { return loaded_->interface().variables; }
  /// Makes the kernel's code on first use, since a program may have hundreds that it never launches.
  const detail::KernelState& kernel(const Signature& signature);

 private:
  std::shared_ptr<backend::Program> loaded_;
  std::map<const Signature*, detail::KernelState> kernels_;
};

struct Program : ObjectOf<Program, cl_program, CL_INVALID_PROGRAM> {
  explicit Program(std::shared_ptr<Context> owner) : context(std::move(owner)) {}
  [[nodiscard]] std::string description() const override { return "a program"; }

  [[nodiscard]] bool has_text() const { return source || !spirv.empty(); }
  /// Throws unless the program has been built or linked.
  [[nodiscard]] Executable& built() const;

  std::shared_ptr<Context> context;
  std::optional<std::string> source;
  std::string spirv, specialized;  ///< As it was given, and with the constants that have been set since.
  std::optional<ObjectFile> binary;
  std::shared_ptr<Executable> executable;
  cl_build_status status = CL_BUILD_NONE;
  std::string options, log;
  bool is_from_link = false;
  bool has_argument_info = false;
  std::size_t kernel_count = 0;  ///< Of kernel objects.
};

}  // namespace simgpu::icd
