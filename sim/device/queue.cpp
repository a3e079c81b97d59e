#include "device/queue.hpp"

#include <algorithm>

#include "core/geometry.hpp"
#include "core/host.hpp"
#include "support/limits.hpp"
#include "device/memory.hpp"
#include "device/program.hpp"

namespace simgpu::sim {
namespace {

using backend::Box;
using backend::HostPlace;
using backend::Place;

/// A stream and the device that runs it.
struct Lane {
  Machine& machine;
  Timeline& timeline;
  std::shared_ptr<Stream> stream;

  /// Whether what the command touches must be noted.
  [[nodiscard]] bool watches(const CommandInfo& command) const {
    return machine.settings.report.checks.reports(Finding::Kind::missing_wait) && !timeline.is_alone(command);
  }

  void visit(const CommandInfo& command, Allocation& allocation, Touched touched) const {
    auto finding = allocation.visits.add(command, std::move(touched), timeline.epoch(), allocation.target());
    if (!finding || machine.settings.report.hides(*finding)) return;
    finding->seed = machine.settings.seed;
    timeline.keep({std::move(*finding)});
  }

  void visit(const CommandInfo& command, AccessKind kind, const Place& place, const Box& box) const {
    if (watches(command)) visit(command, Memory::of(place).allocation(), touching(kind, place, box));
  }

  static Touched touching(AccessKind kind, const Place& place, const Box& box) {
    Touched touched;
    touched.at(static_cast<std::size_t>(kind)) = {place.offset, place.pitches, box};
    return touched;
  }
};

struct Event : backend::Event {
  Event(Lane where, std::shared_ptr<const std::uint64_t> time)
      : lane(std::move(where)),
        count(lane.stream->submitted()),
        clock(lane.stream->clock),
        nanoseconds(std::move(time)) {}

  void wait() override {
    const std::scoped_lock lock(lane.machine.mutex);
    lane.timeline.wait_until(*lane.stream, count, clock);
    lane.machine.injector.check_device();
    lane.timeline.raise();
  }

  /// Answers before it makes progress, so that a program that polls only once sees unfinished work.
  bool done() override {
    const std::scoped_lock lock(lane.machine.mutex);
    lane.machine.injector.check_device();
    const bool is_done = lane.stream->completed >= count;
    if (is_done) {
      lane.timeline.wait_until(*lane.stream, count, clock);
    } else {
      lane.timeline.run_until(*lane.stream, lane.stream->completed + 1);
    }
    return is_done;
  }

  double seconds_since(const backend::Event& earlier) override {
    return 1e-9 * static_cast<double>(
                      static_cast<std::int64_t>(*nanoseconds - *static_cast<const Event&>(earlier).nanoseconds));
  }

  Lane lane;
  std::uint64_t count;
  VectorClock clock;
  std::shared_ptr<const std::uint64_t> nanoseconds;
};

struct Mapping : backend::Mapping {
  void unmap() override { end(); }

  std::function<void()> end;
  HostBytes own;
};

class Queue : public backend::Queue {
 public:
  Queue(Machine& machine, Timeline& timeline, std::uint64_t id) : lane_{machine, timeline, timeline.make_stream(id)} {}

  void write(const Place& target, const HostPlace& source, const Box& box) override {
    const std::scoped_lock lock(lane_.machine.mutex);
    CommandInfo command = accept_transfer(Command::Kind::upload, "an upload", target, box);
    Downloads::List earlier = lane_.timeline.downloads.around(source, box);
    const auto snapshot =
        is_deferred(source, earlier) ? std::make_shared<Snapshot>(source, box, std::move(earlier)) : nullptr;
    submit(std::move(command), box.bytes(), [lane = lane_, target, source, box, snapshot](const CommandInfo& own) {
      lane.visit(own, AccessKind::write, target, box);
      Memory::of(target).write(target, snapshot ? snapshot->data_for(own) : source.data, source.pitches, box);
    });
  }

  void read(const HostPlace& target, const Place& source, const Box& box) override {
    const std::scoped_lock lock(lane_.machine.mutex);
    CommandInfo command = accept_transfer(Command::Kind::download, "a download", source, box);
    Downloads& downloads = lane_.timeline.downloads;
    HostPlace into = target;
    if (is_deferred(target, downloads.around(target, box))) {
      const auto download = downloads.begin(command, target, box);
      into = {download->data.data(), backend::Pitches::of(box), download};
    }
    submit(std::move(command), box.bytes(), [lane = lane_, into, source, box](const CommandInfo& own) {
      lane.visit(own, AccessKind::read, source, box);
      copy_box(into.data, into.pitches, Memory::of(source).data() + source.offset, source.pitches, box);
    });
  }

  void copy(const Place& target, const Place& source, const Box& box) override {
    const std::scoped_lock lock(lane_.machine.mutex);
    CommandInfo command = accept_transfer(Command::Kind::copy, "a copy", target, box);
    lane_.machine.ledger.trace.back().source_buffer_id = Memory::of(source).allocation().buffer_id;
    submit(std::move(command), box.bytes(), [lane = lane_, target, source, box](const CommandInfo& own) {
      lane.visit(own, AccessKind::read, source, box);
      lane.visit(own, AccessKind::write, target, box);
      Memory::of(target).copy(target, source, box);
    });
  }

  void fill(const Place& target, std::span<const std::byte> pattern, const Box& box) override {
    const std::scoped_lock lock(lane_.machine.mutex);
    submit(accept_transfer(Command::Kind::fill, "a fill", target, box), box.bytes(),
           [lane = lane_, target, bytes = std::vector(pattern.begin(), pattern.end()), box](const CommandInfo& own) {
             lane.visit(own, AccessKind::write, target, box);
             Memory::of(target).fill(target, bytes, box);
           });
  }

  // The host gets a copy, as on a GPU with its own memory, so that nothing works here that would not there.
  std::unique_ptr<backend::Mapping> map(const Place& place, const Box& box, bool writes) override {
    const std::scoped_lock lock(lane_.machine.mutex);
    auto mapping = std::make_unique<Mapping>();
    Memory& memory = Memory::of(place);
    if (memory.mirror() == nullptr) mapping->own = allocate_on_host(place.pitches.span(box));
    std::byte* data = mapping->data = mapping->own ? mapping->own.get() : memory.mirror() + place.offset;
    const AccessKind kind = writes ? AccessKind::write : AccessKind::read;
    submit(accept_transfer(Command::Kind::map, "a mapping", place, box), box.bytes(), [&](const CommandInfo& own) {
      lane_.visit(own, kind, place, box);
      copy_box(data, place.pitches, memory.data() + place.offset, place.pitches, box);
    });
    finish();
    mapping->end = [this, place, box, writes, data, mark = mark_mapped(lane_.machine, place, box, writes)]() mutable {
      const std::scoped_lock again(lane_.machine.mutex);
      mark.reset();
      submit(accept({Command::Kind::unmap, Memory::of(place).allocation().buffer_id, box.bytes()}, "a mapping"),
             box.bytes(), [&](const CommandInfo& /*own*/) {
               if (writes) Memory::of(place).write(place, data, place.pitches, box);
             });
      finish();
      lane_.machine.injector.check_device();
    };
    return mapping;
  }

  void launch(const backend::Launch& launch) override {
    const std::scoped_lock lock(lane_.machine.mutex);
    const auto& kernel = static_cast<const Kernel&>(*launch.kernel);
    std::size_t items = 1;
    for (std::size_t axis = 0; axis < 3; ++axis)
      items *= launch.geometry.groups[axis] * launch.geometry.group_size[axis];
    if (items > lane_.machine.settings.max_work_items) {
      throw LaunchError(LaunchError::Cause::global_size,
                        fmt::format("cannot launch kernel {}: its {} work-items exceed {}", kernel.name(), items,
                                    limit::work_items.description()));
    }
    lane_.machine.injector.pass(Injector::Call::launch, "a launch");
    CommandInfo command = accept({.kind = Command::Kind::launch, .name = kernel.name()}, kernel.name());
    command.launched_at = launch.where;
    submit(std::move(command), items,
           [lane = lane_, &kernel, queued = kernel.prepare(lane_.machine, launch)](const CommandInfo& own) {
             Footprints footprints;
             lane.timeline.keep(kernel.run(lane.machine, queued, lane.watches(own) ? &footprints : nullptr));
             for (const auto& [address, entry] : footprints) lane.visit(own, *entry.first, entry.second.ranges());
           });
  }

  std::shared_ptr<backend::Event> record() override {
    const std::scoped_lock lock(lane_.machine.mutex);
    const auto time = std::make_shared<std::uint64_t>(lane_.timeline.nanoseconds());
    if (!lane_.stream->pending.empty()) lane_.stream->pending.back().end_times.push_back(time);
    return std::make_shared<Event>(lane_, time);
  }

  void wait_for(const backend::Event& event) override {
    const std::scoped_lock lock(lane_.machine.mutex);
    const auto& awaited = static_cast<const Event&>(event);
    Stream& stream = *lane_.stream;
    submit(lane_.timeline.next_command(stream), 0, [lane = awaited.lane, count = awaited.count](const CommandInfo& /*own*/) {
      lane.timeline.run_until(*lane.stream, count);
    });
    stream.pending.back().is_ready = [other = awaited.lane.stream, count = awaited.count] {
      return other->completed >= count;
    };
    stream.clock.learn(awaited.clock, stream.id);
    stream.clock.learn(awaited.lane.stream->id, awaited.count);
  }

  void wait() override {
    const std::scoped_lock lock(lane_.machine.mutex);
    finish();
    lane_.machine.injector.check_device();
    lane_.timeline.raise();
  }

  void call(std::function<void()> function) {
    const std::scoped_lock lock(lane_.machine.mutex);
    submit(lane_.timeline.next_command(*lane_.stream), 0,
           [lane = lane_, function = std::move(function)](const CommandInfo& own) {
             lane.timeline.tell_host(own);
             function();
           });
    lane_.stream->pending.back().is_ready = [] { return false; };
  }

  void retire(const Place& place) {
    const std::scoped_lock lock(lane_.machine.mutex);
    CommandInfo command = lane_.timeline.next_command(*lane_.stream);
    command.name = "the freeing";
    submit(std::move(command), 0, [lane = lane_, place](const CommandInfo& own) {
      lane.visit(own, AccessKind::write, place, {Memory::of(place).allocation().size});
    });
  }

 private:
  void finish() const { lane_.timeline.wait_until(*lane_.stream, lane_.stream->submitted(), lane_.stream->clock); }

  /// Whether a transfer must not use the host's memory at the time that it runs.
  [[nodiscard]] bool is_deferred(const HostPlace& host, const Downloads::List& earlier) const {
    return lane_.machine.addresses.checked() && (!host.is_awaited || !earlier.empty());
  }

  [[nodiscard]] CommandInfo accept(Command command, std::string name) const {
    command.queue_id = lane_.stream->id;
    lane_.machine.ledger.note(std::move(command));
    CommandInfo command = lane_.timeline.next_command(*lane_.stream);
    command.mapped = lane_.machine.mapped;
    command.name = std::move(name);
    return command;
  }

  [[nodiscard]] CommandInfo accept_transfer(Command::Kind kind, const char* name, const Place& place, const Box& box) const {
    lane_.machine.injector.pass(Injector::Call::transfer, name);
    return accept({kind, Memory::of(place).allocation().buffer_id, box.bytes()}, name);
  }

  /// `size` is in bytes or work-items.
  void submit(CommandInfo command, std::size_t size, std::function<void(const CommandInfo&)> work) const {
    constexpr std::uint64_t nanoseconds_to_start = 4000;
    constexpr std::uint64_t size_in_a_nanosecond = 32;
    lane_.timeline.submit(lane_.stream,
                          {std::move(command), std::move(work), nanoseconds_to_start + size / size_in_a_nanosecond});
  }

  Lane lane_;
};

}  // namespace

std::shared_ptr<backend::Queue> make_queue(Machine& machine, Timeline& timeline, std::uint64_t id) {
  const std::scoped_lock lock(machine.mutex);
  return std::make_shared<Queue>(machine, timeline, id);
}

void call_on_host(backend::Queue& queue, std::function<void()> function) {
  static_cast<Queue&>(queue).call(std::move(function));
}

void retire(backend::Queue& queue, std::shared_ptr<backend::Memory> memory) {
  static_cast<Queue&>(queue).retire({std::move(memory)});
}

std::shared_ptr<void> mark_mapped(Machine& machine, const Place& place, const Box& box, bool writes) {
  const auto mapped = std::make_shared<const MappedBytes>(
      MappedBytes{place.memory->address(), Lane::touching(writes ? AccessKind::write : AccessKind::read, place, box)});
  machine.mapped.push_back(mapped);
  return {&machine, [mapped](Machine* owner) {
            const std::scoped_lock lock(owner->mutex);
            std::erase(owner->mapped, mapped);
          }};
}

}  // namespace simgpu::sim
