#include "device/memory.hpp"

#include <algorithm>
#include <cstring>

#include "core/fail.hpp"

namespace simgpu::sim {

Memory::Memory(Machine& machine, std::size_t bytes, Allocation details)
    : machine_(machine), allocation_(std::move(details)) {
  const std::scoped_lock lock(machine_.mutex);
  const std::size_t total = machine_.properties.global_memory_bytes;
  if (bytes > total - machine_.bytes_in_use) {
    fail(Errc::out_of_memory, "cannot allocate {} bytes{}: {} of the device's {} are in use", bytes,
         allocation_.name.empty() ? "" : " for \"" + allocation_.name + '"', machine_.bytes_in_use, total);
  }
  allocation_.pages = Pages(bytes);
  machine_.addresses.add(allocation_);
  machine_.bytes_in_use += bytes;
}

Memory::~Memory() {
  const std::scoped_lock lock(machine_.mutex);
  machine_.addresses.remove(allocation_);
  machine_.bytes_in_use -= allocation_.pages.size();
}

void Memory::fill(std::span<const std::byte> pattern, std::size_t count) {
  const std::size_t bytes = pattern.size() * count;
  allocation_.definedness.define_all();
  if (bytes == allocation_.pages.size() && std::ranges::count(pattern, std::byte{0}) == std::ssize(pattern)) {
    allocation_.pages.clear();
    return;
  }
  std::memcpy(data(), pattern.data(), pattern.size());
  for (std::size_t done = pattern.size(); done < bytes; done *= 2) {
    std::memcpy(data() + done, data(), std::min(done, bytes - done));
  }
}

}  // namespace simgpu::sim
