#include "device/program.hpp"

#include <algorithm>
#include <cstring>

#include "device/family.hpp"
#include "host/own_work.hpp"
#include "memory/scratch_copies.hpp"
#include "runtime/measure/meter.hpp"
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
  constexpr std::size_t max_variables = first_allocation_slot / 2;
  if (image.variables.size() > max_variables) {
    fail(Errc::unsupported, "kernel {} has {} arrays once its calls are inlined, and the simulator's limit is {}",
         signature.name, image.variables.size(), max_variables);
  }
}

/// Exact code rehearses with these, which keep the host safe and each warp's lanes in order.
Settings for_rehearsal(Settings settings) {
  settings.seed = 0;
  settings.report = {.checks = {.bounds = true}};
  settings.debug = settings.counts_instructions = false;
  return settings;
}

void keep_measures(Machine& machine, const KernelBuild& build, const LaunchMeasures& measures) {
  if (measures.is_too_long) fail(Errc::unsupported, "a warp makes millions of accesses with no barrier between");
  for (std::size_t i = 0; build.shared_counts && i < measures.counts.size(); ++i) {
    if (measures.counts[i] != 0) build.shared_counts.get()[i] += measures.counts[i];
  }
  const auto& accesses = build.image.measures.accesses;
  for (std::size_t i = 0; i < accesses.size(); ++i) {
    for (const bool is_local : {false, true})
      Traffic::at(measures.counts.data(), i, is_local).add_to(machine.ledger.cost, is_local, accesses[i].is_store);
  }
}

}  // namespace

Program::Program(Machine& machine, Module module, HostVariables on_host)
    : machine_(machine), module_(std::move(module)), on_host_(std::move(on_host)) {
  if (const auto& folder = settings().coverage_folder)
    report::share_measures(*folder, build_coverage_map(module_), module_.files);
}

std::shared_ptr<backend::Kernel> Program::kernel(const Signature& signature) {
  return std::make_shared<Kernel>(shared_from_this(), signature);
}

const std::optional<std::string>& Program::measures_folder(bool rehearses) const {
  return rehearses ? settings().traffic_folder : settings().coverage_folder;
}

BuildMode Program::mode_for(Tier tier, const std::vector<TexelFormat>& formats, bool rehearses) const {
  const Settings& own = rehearses && tier == Tier::exact ? for_rehearsal(settings()) : settings();
  BuildMode mode{own.report.checks, own.debug, tier, own.counts_instructions, formats};
  if (rehearses || measures_folder(false)) mode.hooks = rehearses ? Hooks::traffic : Hooks::coverage;
  return mode;
}

std::shared_ptr<const KernelBuild> Program::build(const Signature& signature, Tier tier,
                                                  const std::vector<TexelFormat>& formats, bool rehearses) {
  KernelImage image = build_kernel(module_, signature, mode_for(tier, formats, rehearses));
  if (rehearses && image.tier != tier) return build(signature, Tier::exact, formats, true);
  return load(signature, std::move(image), rehearses);
}

std::future<KernelImage> Program::start_optimizing(const Signature& signature) const {
  return std::async(std::launch::async, [this, &signature] {
    OwnWork::take_thread();
    return build_kernel(module_, signature, mode_for(Tier::optimized, {}, false));
  });
}

std::shared_ptr<const KernelBuild> Program::load(const Signature& signature, KernelImage image, bool rehearses) {
  const auto& folder = measures_folder(rehearses);
  auto counts = folder ? report::share_measures(*folder, image.measures, module_.files) : nullptr;
  check_limits(machine_, signature, image);
  std::vector<Allocation*> variables;
  variables.reserve(image.variables.size());
  LoadedCode code(image.object, settings().debug);
  const std::scoped_lock lock(machine_.mutex);
  for (const Variable& variable : image.variables) {
    variables.push_back(variable.kind == Variable::Kind::program ? &memory_of(variable.index).allocation() : nullptr);
  }
  return std::make_shared<KernelBuild>(
      KernelBuild{std::move(image), std::move(variables), std::move(code), std::move(counts)});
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
  if (on_host_.contains(declared.symbol)) request.host = on_host_.at(declared.symbol);
  details.is_on_host = request.host != nullptr;
  Memory& memory = variables_.try_emplace(variable, machine_, request, std::move(details)).first->second;
  const auto is_from_ptx = [&](const DeviceVariable& each) {
    return each.is_managed && each.symbol == declared.symbol;
  };
  // Any other that the host shares has had its value since the process began.
  if (request.host != nullptr && std::ranges::none_of(interface().variables, is_from_ptx)) return memory;
  memory.allocation().owns_pages = request.host != nullptr;
  std::memcpy(memory.data(), declared.bytes.data(), declared.bytes.size());
  for (const Relocation& relocation : declared.relocations) {
    std::uint64_t address = 0;
    std::memcpy(&address, memory.data() + relocation.offset, sizeof address);
    address += memory_of(relocation.variable).allocation().address;
    std::memcpy(memory.data() + relocation.offset, &address, sizeof address);
  }
  return memory;
}

Kernel::Kernel(std::shared_ptr<Program> program, Signature signature)
    : program_(std::move(program)),
      signature_(std::move(signature)),
      first_(program_->build(signature_, program_->settings().speculates ? Tier::quick : Tier::exact)) {
  variants_[{}].latest = first_;
}

std::vector<TexelFormat> Kernel::formats_of(const QueuedLaunch& launch) const {
  std::vector<TexelFormat> formats;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    if (signature_.parameters[i].kind != Parameter::Kind::image) continue;
    ImageArgument image;
    std::memcpy(&image, launch.arguments[i].value.data(), sizeof image);
    if (image.format == TexelFormat{}) continue;
    formats.resize(i);
    formats.push_back(image.format);
  }
  return formats;
}

QueuedLaunch Kernel::prepare(Machine& machine, const backend::Launch& launch) const {
  QueuedLaunch queued(launch);
  queued.stack_bytes = machine.stack_bytes;
  bool may_wander = launch.geometry.grid_barrier != 0 || first_->image.launches_children ||
                    first_->image.other_usage.is_used || !first_->image.held_pointers.empty();
  for (std::size_t i = 0; i < queued.arguments.size(); ++i) may_wander |= is_address(i, queued);
  if (!may_wander) return queued;
  queued.hold = {nullptr, [&machine, hold = machine.graveyard.begin_hold()](void*) {
                   const std::scoped_lock lock(machine.mutex);
                   machine.graveyard.end_hold(hold);
                 }};
  return queued;
}

bool Kernel::is_address(std::size_t parameter, const QueuedLaunch& launch) const {
  return signature_.parameters[parameter].kind != Parameter::Kind::value &&
         signature_.parameters[parameter].kind < Parameter::Kind::image && !launch.arguments[parameter].value.empty();
}

bool Kernel::needs_optimizing(const QueuedLaunch& launch) const {
  const auto& [latest, history, optimized] = variants_.at({});
  return is_outgrown(latest->image, history, launch.work_items()) && !optimized.valid() && launch.is_uniform() &&
         formats_of(launch).empty();
}

void Kernel::optimize(std::span<const Kernel* const> kernels) {
  for (const Kernel* each : kernels)
    each->variants_.at({}).optimized = each->program_->start_optimizing(each->signature_);
  for (const Kernel* each : kernels) each->variants_.at({}).optimized.wait();
}

std::vector<Finding> Kernel::run(Machine& machine, const QueuedLaunch& launch, Footprints* footprints,
                                 const LaunchObserver& observer) const {
  return first_->image.launches_children ? run_family(*this, machine, launch, footprints, observer)
                                         : run_grid(machine, launch, footprints, observer, nullptr);
}

std::shared_ptr<backend::Kernel> Kernel::relative(std::size_t index) const {
  std::shared_ptr<backend::Kernel>& known = relatives_[index];
  if (!known) known = program_->kernel(interface().kernels.at(index));
  return known;
}

std::vector<Finding> Kernel::run_grid(Machine& machine, const QueuedLaunch& launch, Footprints* footprints,
                                      const LaunchObserver& observer, Children* children) const {
  std::vector<Allocation*> buffers(launch.arguments.size());
  bool writes_anywhere = first_->image.other_usage.is_written;
  for (const HeldPointer& held : first_->image.held_pointers) writes_anywhere |= held.usage.is_written;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const QueuedLaunch::Argument& argument = launch.arguments[i];
    const bool is_written = may_write(i);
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
  machine.wild_writes += writes_anywhere ? 1 : 0;
  const Run run{machine, launch, buffers, footprints, observer, children};
  const auto& folder = machine.settings.traffic_folder;
  const auto obstacle = folder || machine.ledger.cost_takers != 0 ? rehearse(run) : std::nullopt;
  std::vector<Finding> findings = run_tiers(run);
  if (!obstacle) return findings;
  const std::string failure = fmt::format("the traffic of kernel {} cannot be counted, since {}", name(), *obstacle);
  if (folder) report::share_measures(*folder, {.failure = failure}, {});
  if (machine.ledger.cost_takers != 0 && findings.empty())
    machine.findings.keep(std::make_exception_ptr(Error(Errc::unsupported, failure)));
  return findings;
}

std::optional<std::string> Kernel::rehearse(const Run& run) const {
  if (!run.machine.addresses.checked()) return "its device has no checks";
  if (run.children != nullptr) return "it launches other kernels";
  if (rehearsal_refusal_) return rehearsal_refusal_;
  const LaunchObserver nobody{[](const Finding& /*finding*/, bool /*is_certain*/) {}, [] { return false; }};
  ScratchCopies copies;
  try {
    const auto findings = run_tiers({run.machine, run.launch, run.buffers, nullptr, nobody, nullptr, &copies});
    if (std::ranges::count(findings, Finding::Kind::hang, &Finding::kind) != 0) return "it does not end by itself";
    return std::nullopt;
  } catch (const Error& error) {
    if (!variants_[{formats_of(run.launch), true}].latest) rehearsal_refusal_ = error.what();
    return error.what();
  }
}

std::vector<Finding> Kernel::run_tiers(const Run& run) const {
  Machine& machine = run.machine;
  const bool rehearses = run.copies != nullptr;
  const std::vector<TexelFormat> formats = formats_of(run.launch);
  auto& [latest, history, optimized] = variants_[{formats, rehearses}];
  // Speculative code has only whole groups, and undoes its writes in place, where the host's threads might see them.
  const bool must_be_exact =
      !run.launch.is_uniform() || (rehearses && machine.addresses.has_any_on_host({0, UINT64_MAX}));
  if (!latest || (must_be_exact && latest->image.tier != Tier::exact))
    latest = program_->build(signature_, must_be_exact ? Tier::exact : first_->image.tier, formats, rehearses);
  while (true) {
    const KernelImage& image = latest->image;
    const bool is_exact = image.tier == Tier::exact;
    const auto own_settings = rehearses && is_exact ? std::optional(for_rehearsal(machine.settings)) : std::nullopt;
    LaunchMeasures measures{.counts = std::vector<std::uint64_t>(image.measures.counts)};
    const Job job{own_settings ? *own_settings : machine.settings,
                  machine.properties,
                  machine.addresses,
                  machine.pool,
                  machine.heap,
                  signature_,
                  program_->language(),
                  image,
                  latest->code.entry(),
                  run.launch,
                  run.buffers,
                  latest->variables,
                  run.footprints,
                  run.observer,
                  run.children,
                  measures,
                  run.copies};
    std::vector<Finding> findings = is_exact ? run_job(job) : std::vector<Finding>();
    const SpeculationResult result = is_exact ? SpeculationResult::clean : speculate(job, history);
    if (result == SpeculationResult::clean) {
      keep_measures(machine, *latest, measures);
      return findings;
    }
    const bool is_only_slow = image.tier == Tier::quick && result == SpeculationResult::out_of_steps;
    latest = is_only_slow && optimized.valid()
                 ? program_->load(signature_, optimized.get())
                 : program_->build(signature_, is_only_slow ? Tier::optimized : Tier::exact, formats, rehearses);
  }
}

}  // namespace simgpu::sim
