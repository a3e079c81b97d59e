#pragma once

#include "dropin/opencl/object.hpp"
#include "dropin/opencl/properties.hpp"

namespace simgpu::icd {

/// All contexts share the one simulated device.
struct Context : ObjectOf<Context, cl_context, CL_INVALID_CONTEXT> {
  explicit Context(Properties<cl_context_properties> given) : properties(std::move(given)) {}
  [[nodiscard]] std::string description() const override { return "a context"; }

  /// Throws unless `other` is this one.
  void require_same(const std::shared_ptr<Context>& other) const {
    require(other.get() == this, CL_INVALID_CONTEXT, "the objects belong to different contexts");
  }

  Properties<cl_context_properties> properties;
};

}  // namespace simgpu::icd
