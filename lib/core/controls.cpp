#include <simgpu/sim.hpp>

#include <algorithm>
#include <ostream>

#include <utility>
#include "core/cost_fields.hpp"
#include "core/simulator.hpp"
#include "core/state.hpp"

namespace simgpu::sim {
namespace {

thread_local bool is_expecting = false;

struct Expectation {
  ~Expectation() { is_expecting = before; }
  bool before = std::exchange(is_expecting, true);
};

using Failing = backend::Simulator::Call;

backend::Simulator& simulator_of(const Device& device, std::string_view user = "sim::Controls") {
  if (device.backend() != Backend::sim) {
    fail(Errc::invalid_argument, "{} needs a simulated device, and this one's backend is {}; open it with sim::open",
         user, to_string(device.backend()));
  }
  return static_cast<backend::Simulator&>(*detail::Access::state(device)->backend);
}

}  // namespace

std::string_view to_string(Command::Kind kind) noexcept {
  constexpr std::array names{"allocate", "release", "upload", "download", "copy",
                             "fill",     "map",     "unmap",  "build",    "launch"};
  const auto index = static_cast<std::size_t>(kind);
  return index < names.size() ? names[index] : "unknown";
}

std::ostream& operator<<(std::ostream& out, Command::Kind kind) { return out << to_string(kind); }

std::ostream& operator<<(std::ostream& out, const Command& command) {
  out << command.kind << ' ';
  if (command.kind == Command::Kind::build || command.kind == Command::Kind::launch) {
    out << command.name;
  } else {
    out << fmt::format("{} bytes of buffer {}", command.bytes, command.buffer_id);
  }
  if (command.kind == Command::Kind::copy) out << fmt::format(" from buffer {}", command.source_buffer_id);
  return command.queue_id == 0 ? out : out << fmt::format(" on queue {}", command.queue_id);
}

std::ostream& operator<<(std::ostream& out, const BufferRecord& record) {
  out << fmt::format("buffer {}{}: {} bytes, {}, ", record.id, record.label.empty() ? "" : " \"" + record.label + '"',
                     record.size, to_string(record.flags));
  if (!record.host_data) return out << "never written";
  constexpr std::size_t most_shown = 16;
  out << "data";
  for (const std::byte byte : *record.host_data | std::views::take(most_shown))
    out << fmt::format(" {:02x}", static_cast<unsigned>(byte));
  return out << (record.host_data->size() > most_shown ? " ..." : "");
}

Controls::Controls(const Device& device) : device_(device) { simulator_of(device); }

BufferRecord Controls::buffer(std::uint64_t id) const {
  std::vector<BufferRecord> found = simulator_of(device_).buffers(id);
  if (found.empty()) fail(Errc::not_found, "the device has no buffer {}: it was destroyed, or never made", id);
  return std::move(found.front());
}

std::vector<BufferRecord> Controls::buffers() const { return simulator_of(device_).buffers({}); }
std::size_t Controls::memory_in_use() const { return simulator_of(device_).figures().memory_in_use; }
std::size_t Controls::peak_memory() const { return simulator_of(device_).figures().peak_memory; }
void Controls::reset_peak_memory() const { simulator_of(device_).reset_peak_memory(); }
std::vector<Command> Controls::trace() const { return simulator_of(device_).trace(); }
void Controls::clear_trace() const { simulator_of(device_).clear_trace(); }
void Controls::fail_allocation(Failure when) const { simulator_of(device_).inject(Failing::allocation, when); }
void Controls::fail_transfer(Failure when) const { simulator_of(device_).inject(Failing::transfer, when); }
void Controls::fail_build(Failure when) const { simulator_of(device_).inject(Failing::build, when); }
void Controls::fail_launch(Failure when) const { simulator_of(device_).inject(Failing::launch, when); }
void Controls::fail_anything(Failure when) const { simulator_of(device_).inject(Failing::any, when); }
void Controls::lose_device(Failure when) const { simulator_of(device_).inject(Failing::any_for_good, when); }
void Controls::limit_memory(std::size_t bytes) const { simulator_of(device_).limit_memory(bytes); }
std::uint64_t Controls::injected_failures() const { return simulator_of(device_).figures().injected_failures; }
void Controls::check_leaks() const { simulator_of(device_).check_leaks(); }

std::vector<Finding> findings_of(const Device& device, const std::function<void()>& work) {
  const Expectation expectation;
  std::vector<Finding> findings;
  for (const auto& step : {work, std::function<void()>([&] { device.wait(); })}) {
    try {
      if (step) step();
    } catch (const Fault& fault) {
      std::ranges::copy(fault.findings(), std::back_inserter(findings));
    }
  }
  return findings;
}

std::ostream& operator<<(std::ostream& out, const Cost& cost) {
  std::vector<std::string> parts;
  for (const auto& [name, member] : cost_fields) {
    if (cost.*member != 0) parts.push_back(fmt::format("{}={}", name, cost.*member));
  }
  return out << (parts.empty() ? "no cost" : fmt::to_string(fmt::join(parts, " ")));
}

Cost cost_of(const Device& device, const std::function<void()>& work) {
  backend::Simulator& simulator = simulator_of(device, "sim::cost_of");
  device.wait();
  const auto counting = simulator.count_traffic();
  const Cost before = simulator.figures().cost;
  work();
  const std::uint64_t waits = simulator.figures().cost.host_waits;
  device.wait();
  Cost cost = simulator.figures().cost;
  cost.host_waits = waits;
  for (const CostField& field : cost_fields) cost.*field.member -= before.*field.member;
  return cost;
}

std::uint64_t for_each_failure(const std::function<void(const Device&)>& body, const Options& options) {
  for (std::uint64_t point = 0;; ++point) {
    const Device device = open(options);
    const Controls controls(device);
    controls.fail_anything({.after = point});
    try {
      body(device);
    } catch (const Fault&) {
      throw;
    } catch (const std::exception&) {
      if (controls.injected_failures() == 0) throw;
    }
    controls.check_leaks();
    if (controls.injected_failures() == 0) return point;
  }
}

}  // namespace simgpu::sim

bool simgpu::backend::expects_findings() { return sim::is_expecting; }
