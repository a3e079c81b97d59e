/// What a compiled program offers the host. Core checks every launch against it.
#pragma once

#include <simgpu/element_type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu {

using detail::ElementType;

/// A type in a kernel's source.
struct DataType {
  std::string name;                    ///< As the source spells it.
  std::size_t size = 0;                ///< 0 for `void`, and where it is not known.
  ElementType scalar;                  ///< The type itself, or a vector's lane; opaque for a struct.
  std::vector<ElementType> members{};  ///< The types of the numbers in a struct, at any depth. Empty if not known.
};

/// What a parameter of <simgpu/kernel.h> indexes. For any other, the rank is 0.
struct ViewerType {
  std::size_t rank = 0;
  DataType element{};
};

struct Parameter {
  /// Of an `untyped` one, a driver has told only the size: it may be a value or a pointer.
  enum class Kind : std::uint8_t { value, global_pointer, constant_pointer, local_pointer, untyped, image, sampler };
  std::string name;  ///< Empty if the source gives none.
  Kind kind = Kind::value;
  DataType type;  ///< Of the value, or of what the pointer points to.
  ViewerType viewer{};
  bool is_const = false;  ///< Of what a pointer or a viewer points to.
  /// For OpenCL C, as `clGetKernelArgInfo` gives them: such as "uint*", and "restrict const".
  std::string opencl_type{}, opencl_qualifiers{};
  std::size_t alignment = 0;    ///< Among the packed arguments, or 0 if it is not known.
  std::string opencl_access{};  ///< Of an image, such as "read_only". Its `type` has a name such as "image2d_t".
};

struct Signature {
  std::string name;                  ///< As the source spells it, qualified.
  std::string symbol;                ///< In the compiled code.
  std::vector<std::string> aliases;  ///< The name expressions that the build resolved to this kernel.
  std::vector<Parameter> parameters;
  std::array<std::size_t, 3> required_group{};    ///< `reqd_work_group_size`, or zeros.
  std::size_t max_group_size = 0;                 ///< `__launch_bounds__`, or 0.
  std::string opencl_attributes{};                ///< As `CL_KERNEL_ATTRIBUTES` gives them.
  std::array<std::size_t, 3> required_cluster{};  ///< `__cluster_dims__`, or zeros.
  bool may_be_non_uniform = false;                ///< Whether the last group on an axis may be smaller.
};

/// A `__device__` or `__constant__` variable.
struct DeviceVariable {
  std::string name;
  std::string symbol;
  std::size_t size = 0;
  DataType element;         ///< The variable's type, without array bounds.
  bool writable = true;     ///< False if it is `const`, when the compiler may have copied its value into the code.
  bool from_host = false;   ///< Whether the host can name it, which it cannot a function's static variable.
  bool is_managed = false;  ///< Whether PTX says that the host shares it.
};

struct Interface {
  std::vector<Signature> kernels;
  std::vector<DeviceVariable> variables;
  std::string log;
};

/// A name in an anonymous namespace is written without it.
inline std::string without_anonymous_namespaces(std::string name) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (auto at = name.find(anonymous); at != std::string::npos; at = name.find(anonymous)) {
    name.erase(at, anonymous.size());
  }
  return name;
}

/// The name of the shared array in which Triton's compiler keeps all that it shares.
inline constexpr std::string_view tritons_memory = "Triton's scratch";

}  // namespace simgpu
