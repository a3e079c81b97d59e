#include "device/program.hpp"

#include <algorithm>
#include <cstring>

#include "jit/build.hpp"
#include "runtime/scheduler.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

void check_limits(const Machine& machine, const Signature& signature, const KernelImage& image) {
  const std::size_t limit = machine.properties.private_memory_bytes;
  if (image.private_bytes > limit) {
    fail(Errc::unsupported,
         "kernel {} needs {} bytes of private memory for each work-item, and the device's limit is {}", signature.name,
         image.private_bytes, limit);
  }
  constexpr std::size_t max_variables = AddressSpace::first_allocation_slot / 2;
  if (image.variables.size() > max_variables) {
    fail(Errc::unsupported, "kernel {} has {} arrays once its calls are inlined, and the simulator's limit is {}",
         signature.name, image.variables.size(), max_variables);
  }
}

}  // namespace

std::shared_ptr<backend::Kernel> Program::kernel(const Signature& signature) {
  KernelImage image = build_kernel(module_, signature,
                                   {machine_.settings.report.checks, machine_.settings.debug, on_host_.has_value()});
  check_limits(machine_, signature, image);
  std::vector<Allocation*> variables;
  variables.reserve(image.variables.size());
  const std::scoped_lock lock(machine_.mutex);
  for (const Variable& variable : image.variables) {
    variables.push_back(variable.kind == Variable::Kind::program ? &memory_of(variable.index).allocation() : nullptr);
  }
  return std::make_shared<Kernel>(shared_from_this(), signature, std::move(image), std::move(variables));
}

std::shared_ptr<backend::Memory> Program::variable(const DeviceVariable& variable) {
  const std::scoped_lock lock(machine_.mutex);
  const auto found = std::ranges::find(image(), variable.symbol, &ProgramVariable::symbol);
  if (found == image().end()) fail_internally("a variable is missing from its program: " + variable.symbol);
  return {shared_from_this(), &memory_of(static_cast<std::uint32_t>(found - image().begin()))};
}

const ProgramImage& Program::image() {
  if (!image_) image_ = build_variables(module_);
  return *image_;
}

Memory& Program::memory_of(std::uint32_t variable) {
  if (const auto known = variables_.find(variable); known != variables_.end()) return known->second;
  const ProgramVariable& declared = image().at(variable);
  Allocation details{
      {}, declared.constant ? Target::Kind::constant : Target::Kind::global, 0, declared.name, declared.element};
  details.skew = declared.skew;
  backend::MemoryRequest request{.bytes = declared.size};
  if (on_host_ && on_host_->contains(declared.symbol)) request.host = on_host_->at(declared.symbol);
  details.is_on_host = request.host != nullptr;
  Memory& memory = variables_.try_emplace(variable, machine_, request, std::move(details)).first->second;
  if (request.host != nullptr) return memory;  // it has had its value since the process began
  std::memcpy(memory.data(), declared.bytes.data(), declared.bytes.size());
  for (const Relocation& relocation : declared.relocations) {
    std::uint64_t address = 0;
    std::memcpy(&address, memory.data() + relocation.offset, sizeof address);
    address += memory_of(relocation.variable).allocation().address;
    std::memcpy(memory.data() + relocation.offset, &address, sizeof address);
  }
  return memory;
}

Kernel::Kernel(std::shared_ptr<Program> program, Signature signature, KernelImage image,
               std::vector<Allocation*> variables)
    : program_(std::move(program)),
      signature_(std::move(signature)),
      image_(std::move(image)),
      variables_(std::move(variables)),
      code_(image_.object, program_->settings().debug) {}

QueuedLaunch Kernel::prepare(const Machine& machine, const backend::Launch& launch) const {
  QueuedLaunch queued(launch);
  queued.stack_bytes = machine.stack_bytes;
  bool may_wander = image_.other_usage.is_used;
  for (std::size_t i = 0; i < queued.arguments.size(); ++i) may_wander |= is_address(i, queued);
  // On a GPU, freeing memory waits for the kernels that may have its address.
  if (!may_wander) return queued;
  for (const Allocation* buffer : machine.addresses.buffers()) {
    if (auto alive = Memory::of(*buffer->memory).weak_from_this().lock()) queued.reachable.push_back(std::move(alive));
  }
  return queued;
}

bool Kernel::is_address(std::size_t parameter, const QueuedLaunch& launch) const {
  return signature_.parameters[parameter].kind != Parameter::Kind::value && !launch.arguments[parameter].value.empty();
}

std::vector<Finding> Kernel::run(Machine& machine, const QueuedLaunch& launch, Footprints* footprints,
                                 const LaunchObserver& observer) const {
  std::vector<Allocation*> buffers(launch.arguments.size());
  bool writes_anywhere = image_.other_usage.is_written;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const QueuedLaunch::Argument& argument = launch.arguments[i];
    const bool is_written = image_.parameter_usage[i].is_written;
    if (argument.memory) {
      buffers[i] = &Memory::of(*argument.memory).allocation();
      if (is_written) Memory::of(*argument.memory).commit();
    } else if (is_address(i, launch)) {
      std::uint64_t address = 0;
      std::memcpy(&address, argument.value.data(), sizeof address);
      buffers[i] = machine.addresses.allocation_in(machine.addresses.slot_of(address));
      writes_anywhere |= is_written;
    }
  }
  for (const auto& memory : launch.reachable) {
    if (writes_anywhere) Memory::of(*memory).commit();
  }
  return run_job({machine.settings, machine.properties, machine.addresses, signature_, program_->language(), image_,
                  code_.entry(), launch, buffers, variables_, footprints, observer});
}

}  // namespace simgpu::sim
