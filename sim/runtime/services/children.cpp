// The services for launches from kernels. They only take notes, which sim/device/family.cpp carries out.
#include "runtime/children.hpp"

#include <fmt/format.h>

#include <cstring>

#include "runtime/services/call.hpp"

namespace simgpu::sim {
namespace {

using Request = Children::Request;

constexpr std::uint64_t per_thread_stream = 2, tail_stream = 3, fire_and_forget_stream = 4;
constexpr std::uint32_t invalid_configuration = 9;

Children::Thread thread_of(const Call& call) { return {call.at().item.group, call.item}; }

std::string read_bytes(Call& call, std::uint64_t address, std::size_t size) {
  const std::byte* host = find_on_host(call, {address, size}, address);
  return host != nullptr ? std::string(reinterpret_cast<const char*>(host), size) : std::string(size, '\0');
}

/// The null stream is one for each block.
std::uint64_t stream_of(const Call& call, std::uint64_t handle) {
  Children& children = *call.job().children;
  if (handle == fire_and_forget_stream) return ++children.last_handle;
  if (handle > per_thread_stream) return handle;
  Children::Thread owner = thread_of(call);
  if (handle != per_thread_stream) owner.second = UINT16_MAX;
  std::uint64_t& stream = children.implicit_streams[owner];
  return stream != 0 ? stream : stream = ++children.last_handle;
}

void submit(const Call& call, Request request) {
  request.where = &call.report().site(call.site).frames.front();
  if (call.job().footprints != nullptr) request.touched_before = take_touches(*call.job().footprints);
  call.job().children->requests.push_back(std::move(request));
}

/// Empty if the launch is lawful.
std::string obstacle(const DeviceProperties& device, const Signature& kernel, const backend::Geometry& geometry) {
  std::size_t threads = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (geometry.groups.at(axis) - 1 >= device.max_grid_shape.at(axis))
      return fmt::format("the device has no grid of {} blocks", fmt::join(geometry.groups, "x"));
    if (geometry.group_size.at(axis) - 1 >= device.max_group_shape.at(axis)) threads = 0;
    threads *= geometry.group_size.at(axis);
  }
  if (threads == 0 || threads > (kernel.max_group_size != 0 ? kernel.max_group_size : device.max_group_size))
    return fmt::format("it cannot have a block of {} threads", fmt::join(geometry.group_size, "x"));
  if (geometry.shared_bytes > device.local_memory_bytes)
    return fmt::format("it cannot have {} bytes of dynamic shared memory", geometry.shared_bytes);
  return kernel.required_cluster[0] != 0 ? "a child grid has no clusters" : "";
}

/// Returns whether the child can reach all that its pointers lead to.
bool check_pointers(Call& call, const Signature& kernel, const Request& request) {
  for (std::size_t i = 0; call.job().memory.checked() && i < kernel.parameters.size(); ++i) {
    if (kernel.parameters[i].kind == Parameter::Kind::value) continue;
    std::uint64_t address = 0;
    std::memcpy(&address, request.arguments[i].data(), sizeof address);
    const Target target = call.worker.target_at(address);
    if (target.kind < Target::Kind::local) continue;
    call.report().add(Finding::Kind::address_space, call.at(),
                      fmt::format("kernel {} is given a pointer to {}, which a child grid cannot reach", kernel.name,
                                  name_of(target)));
    return false;
  }
  return true;
}

}  // namespace

std::vector<std::pair<Allocation*, Touched>> take_touches(Footprints& footprints) {
  std::vector<std::pair<Allocation*, Touched>> touches;
  for (auto& [address, entry] : footprints) {
    Touched touched = std::exchange(entry.second, {}).ranges();
    if (!std::ranges::all_of(touched, &ByteRanges::empty)) touches.emplace_back(entry.first, std::move(touched));
  }
  return touches;
}

/// The configuration is the sizes of the grid and of the block, the bytes of shared memory, and the stream.
void service::configure_child(Call& call, std::uint64_t configuration) {
  std::array<std::uint64_t, 8> words{};
  std::memcpy(words.data(), read_bytes(call, configuration, sizeof words).data(), sizeof words);
  const auto [x, y, z, width, height, depth, shared_bytes, stream] = words;
  const unsigned dimensions = z * depth != 1 ? 3 : 1 + static_cast<unsigned>(y * height != 1);
  call.job().children->begun[thread_of(call)].emplace_back() = {
      .kind = stream == tail_stream ? Request::Kind::tail_launch : Request::Kind::launch,
      .stream = stream_of(call, stream),
      .geometry = {.dimensions = dimensions,
                   .groups = {x, y, z},
                   .group_size = {width, height, depth},
                   .shared_bytes = shared_bytes}};
}

void service::pass_to_child(Call& call, std::uint64_t address, std::uint64_t size) {
  call.job().children->begun.at(thread_of(call)).back().arguments.push_back(read_bytes(call, address, size));
}

void service::launch_child(Call& call, std::uint32_t kernel) {
  Children& children = *call.job().children;
  std::vector<Request>& begun = children.begun.at(thread_of(call));
  Request request = std::move(begun.back());
  begun.pop_back();
  if (begun.empty()) children.begun.erase(thread_of(call));
  request.kernel = kernel;
  const Signature& signature = children.interface.kernels.at(kernel);
  if (const std::string cause = obstacle(call.job().device, signature, request.geometry); !cause.empty()) {
    const SourceLocation& at = call.report().site(call.site).frames.front();
    children.refusals[thread_of(call)] =
        fmt::format("{}:{}: cannot launch kernel {}: {}", at.file, at.line, signature.name, cause);
  } else if (check_pointers(call, signature, request)) {
    submit(call, std::move(request));
  }
}

std::uint64_t service::new_handle(Call& call) { return ++call.job().children->last_handle; }

/// Records the event in the stream, or has the stream wait for it.
void service::order_children(Call& call, std::uint32_t records, std::uint64_t event, std::uint64_t stream) {
  submit(call, {records != 0 ? Request::Kind::record : Request::Kind::wait, stream_of(call, stream), event});
}

std::uint32_t service::last_error(Call& call, std::uint32_t clears) {
  Children* children = call.job().children;
  if (children == nullptr || !children->refusals.contains(thread_of(call))) return 0;
  children->refusals[thread_of(call)].clear();
  if (clears != 0) children->refusals.erase(thread_of(call));
  return invalid_configuration;
}

}  // namespace simgpu::sim
