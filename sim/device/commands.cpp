#include "device/commands.hpp"

#include "device/memory.hpp"
#include "device/program.hpp"
#include "device/timeline.hpp"

namespace simgpu::sim {
namespace {

/// One command while it runs.
struct Running {
  const CommandInfo& command;
  Machine& machine;
  Timeline& timeline;

  /// Whether what it touches must be noted.
  [[nodiscard]] bool is_watched() const {
    return machine.settings.report.checks.reports(Finding::Kind::missing_wait) && !timeline.is_alone(command);
  }

  void visit(Allocation& allocation, Touched touched) const {
    auto finding = allocation.visits.add(command, std::move(touched), timeline.epoch(), allocation.target());
    if (!finding || machine.settings.report.hides(*finding)) return;
    finding->seed = machine.settings.seed;
    timeline.keep({std::move(*finding)});
  }

  void visit(AccessKind kind, const backend::Place& place, const backend::Box& box) const {
    if (is_watched()) visit(Memory::of(place).allocation(), touching(kind, place, box));
  }
};

void execute(const commands::Upload& upload, const Running& running) {
  const auto& [target, source, box, snapshot] = upload;
  running.visit(AccessKind::write, target, box);
  Memory::of(target).write(target, snapshot ? snapshot->data_for(running.command) : source.data, source.pitches, box);
}

void execute(const commands::Download& download, const Running& running) {
  const auto& [target, source, box] = download;
  running.visit(AccessKind::read, source, box);
  copy_box(target.data, target.pitches, Memory::of(source).data() + source.offset, source.pitches, box);
}

void execute(const commands::Copy& copy, const Running& running) {
  running.visit(AccessKind::read, copy.source, copy.box);
  running.visit(AccessKind::write, copy.target, copy.box);
  Memory::of(copy.target).copy(copy.target, copy.source, copy.box);
}

void execute(const commands::Fill& fill, const Running& running) {
  running.visit(AccessKind::write, fill.target, fill.box);
  Memory::of(fill.target).fill(fill.target, fill.pattern, fill.box);
}

void execute(const commands::Map& map, const Running& running) {
  const auto& [place, box, data, writes] = map;
  running.visit(writes ? AccessKind::write : AccessKind::read, place, box);
  copy_box(data, place.pitches, Memory::of(place).data() + place.offset, place.pitches, box);
}

void execute(const commands::Unmap& unmap, const Running& /*running*/) {
  const auto& [place, box, data, writes] = unmap.mapped;
  if (writes) Memory::of(place).write(place, data, place.pitches, box);
}

void execute(const QueuedLaunch& launch, const Running& running) {
  Footprints footprints;
  const auto& kernel = static_cast<const Kernel&>(*launch.kernel);
  running.timeline.keep(kernel.run(running.machine, launch, running.is_watched() ? &footprints : nullptr));
  for (const auto& [address, entry] : footprints) running.visit(*entry.first, entry.second.ranges());
}

void execute(const commands::WaitFor& wait, const Running& running) {
  running.timeline.run_until(*wait.stream, wait.count);
}

void execute(const commands::HostCall& call, const Running& running) {
  running.timeline.tell_host(running.command);
  call.function();
}

void execute(const commands::Free& free, const Running& running) {
  running.visit(AccessKind::write, free.place, {Memory::of(free.place).allocation().size});
}

}  // namespace

void run_command(const Work& work, const CommandInfo& command, Machine& machine, Timeline& timeline) {
  std::visit([&](const auto& own) { execute(own, Running{command, machine, timeline}); }, work);
}

bool may_block(const Work& work) {
  if (const auto* wait = std::get_if<commands::WaitFor>(&work)) return wait->stream->completed < wait->count;
  return std::holds_alternative<commands::HostCall>(work);
}

Touched touching(AccessKind kind, const backend::Place& place, const backend::Box& box) {
  Touched touched;
  touched.at(static_cast<std::size_t>(kind)) = {place.offset, place.pitches, box};
  return touched;
}

}  // namespace simgpu::sim
