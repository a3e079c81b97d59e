#include "device/commands.hpp"

#include "device/memory.hpp"
#include "device/timeline.hpp"
#include "host/threads.hpp"
#include "host/tripwire.hpp"

namespace simgpu::sim {
namespace {

bool execute(const commands::Upload& upload, const Running& running) {
  const auto& [target, source, box, snapshot] = upload;
  running.visit(AccessKind::write, target, box);
  const std::byte* bytes = snapshot ? snapshot->data_for(running.command) : source.data;
  const OwnAccess access(range_on_host(bytes, source.pitches, box), false);
  Memory::of(target).write(target, bytes, source.pitches, box);
  if (source.use == backend::HostPlace::Use::mapping) Memory::of(target).discard_poison(target, box);
  return true;
}

bool execute(const commands::Download& download, const Running& running) {
  const auto& [target, source, box] = download;
  running.visit(AccessKind::read, source, box);
  const OwnAccess access(range_on_host(target.data, target.pitches, box), true);
  Memory::of(source).read(target.data, target.pitches, source, box);
  return true;
}

bool execute(const commands::Copy& copy, const Running& running) {
  running.visit(AccessKind::read, copy.source, copy.box);
  running.visit(AccessKind::write, copy.target, copy.box);
  Memory::of(copy.target).copy(copy.target, copy.source, copy.box);
  return true;
}

bool execute(const commands::Fill& fill, const Running& running) {
  running.visit(AccessKind::write, fill.target, fill.box);
  Memory::of(fill.target).fill(fill.target, fill.pattern, fill.box);
  return true;
}

bool execute(const QueuedLaunch& launch, const Running& running) { return run_launch(launch, running); }

bool execute(const commands::WaitFor& wait, const Running& running) {
  return running.timeline.run_until(*wait.stream, wait.count, running.pace);
}

bool execute(const commands::Claim& claim, const Running& running) {
  running.visit(AccessKind::write, claim.place, claim.box);
  return true;
}

bool execute(const commands::SetAllocated& change, const Running& /*running*/) {
  Memory& memory = Memory::of(*change.memory);
  memory.allocation().has_ended = !change.is_allocated;
  if (change.is_allocated) memory.discard(0, {}, {memory.allocation().size});
  return true;
}

bool execute(const commands::Compute& compute, const Running& running) {
  run_compute(compute, running);
  return true;
}

/// Each instruction's accesses count as the command's, on that instruction's line.
void visit_as_callback(const CallbackAccesses::Site& site, const Running& running) {
  CommandInfo command = running.command;
  command.trace = std::make_shared<const StackTrace>(site.trace);
  const Touched addresses = site.footprint.ranges();
  std::map<std::uint64_t, std::pair<Allocation*, Touched>> touched;
  for (std::size_t kind = 0; kind < addresses.size(); ++kind) {
    for (const ByteRanges::Range bytes : addresses.at(kind)) {
      Allocation* allocation = running.machine.addresses.allocation_on_host(bytes.begin);
      if (allocation == nullptr) continue;
      auto& [own, ranges] = touched[allocation->address];
      own = allocation;
      ranges.at(kind).append({bytes.begin - own->address, bytes.end - own->address});
    }
  }
  for (const auto& [address, entry] : touched)
    Running{command, running.progress, running.pace, running.machine, running.timeline}.visit(*entry.first,
                                                                                              entry.second);
}

bool execute(const commands::HostCall& call, const Running& running) {
  struct Callback {
    CallbackAccesses accesses;
    std::unique_ptr<Errand> errand;
  };
  SharedMemory& shared = running.timeline.shared;
  const auto watch = running.progress ? nullptr : shared.announce_callback(running.command);
  shared.after_running(false);  // the guards keep a callback too from what it does not follow
  if (!running.progress) {
    const auto made = std::make_shared<Callback>();
    running.progress = made;
    made->errand = std::make_unique<Errand>(
        [&accesses = made->accesses, &call, watch] { accesses.record([&] { call_back(call.function, watch.get()); }); },
        [&machine = running.machine, &timeline = running.timeline] {
          const std::scoped_lock lock(machine.mutex);
          timeline.advance();
          tripwire::note_lapse();  // the program is running meanwhile
        });
  }
  auto& [accesses, errand] = *static_cast<Callback*>(running.progress.get());
  const HostWait wait(running.machine.mutex, running.pace == Pace::to_the_end);
  if (running.pace == Pace::to_the_end) {
    errand->wait();
  } else {
    // The host's accesses are checked against the commands that have run, so a slow callback must not hide any.
    const bool hides_work = shared.exists() && running.is_watched() && running.timeline.has_blocked_work();
    if (!errand->settle([&, &told = accesses] { return hides_work && !told.has_synchronized; })) return false;
  }
  if (!running.is_watched()) return true;
  for (const auto& [code, site] : accesses.sites) visit_as_callback(site, running);
  return true;
}

}  // namespace

bool Running::is_watched() const { return machine.reports(Finding::Kind::missing_wait) && !timeline.is_alone(command); }

void Running::visit(Allocation& allocation, const Touched& touched) const {
  if (auto finding = allocation.visits.add(command, touched, timeline.epoch(), allocation.target()))
    machine.findings.add(std::move(*finding));
}

void Running::visit(AccessKind kind, const backend::Place& place, const backend::Box& box) const {
  machine.addresses.before_use(Memory::of(place).allocation());
  if (is_watched()) visit(Memory::of(place).allocation(), touching(kind, place, box));
}

bool run_command(const Work& work, const Running& running) {
  return std::visit([&](const auto& own) { return execute(own, running); }, work);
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
