#include "runtime/service_addresses.hpp"

#include <bit>

#include "runtime/services/call.hpp"
#include "runtime/speculation/speculator.hpp"

namespace simgpu::sim {

std::uintptr_t address_of(Service service) {
  const std::array addresses{
#define SPECULATION_SERVICE(name, result, parameters, attributes) std::bit_cast<std::uintptr_t>(&speculation::name),
#define SERVICE(name, result, parameters, attributes) std::bit_cast<std::uintptr_t>(entry_of<service::name>),
#include "abi/services.def"
#undef SERVICE
  };
  return addresses.at(static_cast<std::size_t>(service));
}

}  // namespace simgpu::sim
