/// Structs as CBOR. Declare a struct's members with NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "core/signature.hpp"

namespace simgpu {

// Module files hold these, so their members' names and their enumerators' numbers are part of that format.
namespace detail {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ElementType, kind, size)
}  // namespace detail

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DataType, name, size, scalar, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ViewerType, rank, element)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Parameter, name, kind, type, viewer, is_const, opencl_type,
                                                opencl_qualifiers, opencl_access, alignment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Signature, name, symbol, aliases, parameters, required_group,
                                                max_group_size, opencl_attributes, required_cluster, may_be_non_uniform)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceVariable, name, symbol, size, element, writable, from_host,
                                                is_managed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interface, kernels, variables, log)

template <class T>
std::string to_cbor(const T& value) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(value), bytes);
  return bytes;
}

template <class T>
std::optional<T> from_cbor(std::string_view bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).get<T>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace simgpu
