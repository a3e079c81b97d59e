#pragma once

#include "dropin/opencl/context.hpp"

namespace simgpu::icd {

struct Sampler : ObjectOf<Sampler, cl_sampler, CL_INVALID_SAMPLER> {
  explicit Sampler(std::shared_ptr<Context> owner) : context(std::move(owner)) {}
  [[nodiscard]] std::string description() const override { return "a sampler"; }

  /// As OpenCL C's constants, such as `CLK_FILTER_LINEAR`, make them up.
  [[nodiscard]] std::uint64_t flags() const {
    return is_normalized | (addressing - CL_ADDRESS_NONE) << 1 | (filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
  }

  std::shared_ptr<Context> context;
  Properties<cl_sampler_properties> properties;
  cl_bool is_normalized = CL_TRUE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

}  // namespace simgpu::icd
