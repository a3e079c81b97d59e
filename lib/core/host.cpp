#include "core/host.hpp"

#include <bit>
#include <cstdlib>

#include "support/arithmetic.hpp"

namespace simgpu {
namespace {

constexpr std::size_t host_alignment = 256;

struct HostMemory : backend::Memory {
  explicit HostMemory(const backend::MemoryRequest& request)
      : own(request.host == nullptr && request.bytes != 0 ? allocate_on_host(request.bytes) : nullptr),
        data(own ? own.get() : request.host) {}

  [[nodiscard]] std::uintptr_t address() const override { return std::bit_cast<std::uintptr_t>(data); }
  static std::byte* at(const backend::Place& place) {
    return static_cast<HostMemory&>(*place.memory).data + place.offset;
  }

  HostBytes own;
  std::byte* data;
};

struct HostMapping : backend::Mapping {
  void unmap() override {}
};

struct HostQueue : backend::Queue {
  void write(const backend::Place& target, const backend::HostPlace& source, const backend::Box& box) override {
    copy_box(HostMemory::at(target), target.pitches, source.data, source.pitches, box);
  }
  void read(const backend::HostPlace& target, const backend::Place& source, const backend::Box& box) override {
    copy_box(target.data, target.pitches, HostMemory::at(source), source.pitches, box);
  }
  void copy(const backend::Place& target, const backend::Place& source, const backend::Box& box) override {
    copy_box(HostMemory::at(target), target.pitches, HostMemory::at(source), source.pitches, box);
  }
  void fill(const backend::Place& target, std::span<const std::byte> pattern, const backend::Box& box) override {
    fill_box(HostMemory::at(target), target.pitches, pattern.data(), pattern.size(), box);
  }
  std::unique_ptr<backend::Mapping> map(const backend::Place& place, const backend::Box& /*box*/,
                                        bool /*writes*/) override {
    auto mapping = std::make_unique<HostMapping>();
    mapping->data = HostMemory::at(place);
    return mapping;
  }
  void wait() override {}

  // No handle leads to this queue.
  void launch(const backend::Launch& /*launch*/) override { fail_internally("a launch on the host"); }
  std::shared_ptr<backend::Event> record() override { fail_internally("an event on the host"); }
  void wait_for(const backend::Event& /*event*/) override { fail_internally("an event on the host"); }
};

struct HostDevice : backend::Device {
  [[nodiscard]] const DeviceProperties& properties() const override { return limits; }
  std::shared_ptr<backend::Memory> allocate(const backend::MemoryRequest& request) override {
    return std::make_shared<HostMemory>(request);
  }
  std::shared_ptr<backend::Queue> make_queue(std::uint64_t /*id*/) override { return std::make_shared<HostQueue>(); }
  void wait() override {}

  // No handle leads to this device.
  [[nodiscard]] Backend backend() const override { fail_internally("the host has no backend"); }
  std::shared_ptr<backend::Program> build(const Source& /*source*/) override { fail_internally("a build on the host"); }

  DeviceProperties limits{
      .name = "the host", .max_allocation_bytes = std::size_t{1} << 47, .base_alignment = host_alignment};
};

}  // namespace

// Never destroyed, since a buffer in a static variable may be used at any point of the exit.
const std::shared_ptr<detail::DeviceState>& host_device() {
  static const Device& host = *new Device(backend::wrap(std::make_unique<HostDevice>()));
  return detail::Access::state(host);
}

void FreeBytes::operator()(std::byte* bytes) const { std::free(bytes); }

HostBytes allocate_on_host(std::size_t bytes) {
  HostBytes block(static_cast<std::byte*>(std::aligned_alloc(host_alignment, round_up(bytes + 1, host_alignment))));
  if (!block) fail(Errc::out_of_memory, "the host has no room for {} bytes", bytes);
  return block;
}

}  // namespace simgpu
