/// The table of services.def, as C++.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace simgpu::sim {

/// What the optimiser and the passes may count on.
enum ServiceAttribute : std::uint16_t {
  is_rare = 1,        ///< A correct kernel hardly ever calls it.
  leaves_memory = 2,  ///< It reads and writes nothing that compiled code does, so a call costs the usual path nothing.
  only_reads_memory = 4,  ///< It may read what compiled code has stored.
  is_pure = 8,            ///< It has no effects and gets no work-item, so a call can leave the loop over them.
  depends_on_order = 16,  ///< What it does shows in which order groups have run.
  serves_races = 32,      ///< Only the race check needs it. Without that, a call is dropped and gives 0.
  ends_speculation = 64,  ///< Speculative code gives up in its place. A kernel that calls another is not speculated on.
  speculates = 128,       ///< It is a `SPECULATION_SERVICE`.
  passes_undefined = 256,  ///< Its result is uninitialised if an argument is.
  needs_defined = 512,     ///< An uninitialised argument is a finding, as an address or a copy's size is.
};

enum class Service : std::uint8_t {
#define SERVICE(name, result, parameters, attributes) name,
#include "abi/services.def"
#undef SERVICE
};

struct ServiceInfo {
  std::string_view symbol;
  unsigned attributes;
};

/// By `Service`. Once it is lowered, a call has the worker, the work-item and the site before its own arguments.
inline constexpr std::array service_table{
#define SERVICE(name, result, parameters, attributes) ServiceInfo{"__simgpu_runtime_" #name, attributes},
#include "abi/services.def"
#undef SERVICE
};

constexpr const ServiceInfo& info_of(Service service) { return service_table.at(static_cast<std::size_t>(service)); }

/// `Type` is the function type that the table gives.
template <Service>
struct ServiceSignature;
#define SERVICE(name, result, parameters, attributes) \
  template <>                                         \
  struct ServiceSignature<Service::name> {            \
    using Type = result parameters;                   \
  };
#include "abi/services.def"
#undef SERVICE

}  // namespace simgpu::sim
