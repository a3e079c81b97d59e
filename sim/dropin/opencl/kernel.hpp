#pragma once

#include "dropin/opencl/buffer.hpp"
#include "dropin/opencl/program.hpp"

namespace simgpu::icd {

struct Kernel : ObjectOf<Kernel, cl_kernel, CL_INVALID_KERNEL> {
  struct Argument {
    bool is_set = false;
    std::string value{};
    std::size_t local_bytes = 0;
    std::weak_ptr<Buffer> buffer{};  ///< The specification does not let a kernel keep it alive.
    std::uint64_t buffer_id = 0;     ///< 0 unless a buffer was given.
  };

  Kernel(std::shared_ptr<Program> owner, const Signature& own)
      : program(std::move(owner)), signature(own), arguments(own.parameters.size()) {
    ++program->kernel_count;
  }
  ~Kernel() override { --program->kernel_count; }
  [[nodiscard]] std::string description() const override { return "kernel " + signature.name; }

  /// Throws if it has no such one.
  [[nodiscard]] const Parameter& parameter(cl_uint index) const;
  [[nodiscard]] const detail::KernelState& state() const { return program->built().kernel(signature); }

  std::shared_ptr<Program> program;
  const Signature& signature;
  std::vector<Argument> arguments;
};

}  // namespace simgpu::icd
