#include "device/queue.hpp"

#include <algorithm>

#include "core/geometry.hpp"
#include "core/host.hpp"
#include "device/memory.hpp"
#include "device/program.hpp"
#include "support/limits.hpp"

namespace simgpu::sim {
namespace {

using backend::Box;
using backend::HostPlace;
using backend::Place;

/// A stream and the device that runs it.
struct StreamOnDevice {
  Machine& machine;
  Timeline& timeline;
  std::shared_ptr<Stream> stream;
};

struct Event : backend::Event {
  Event(StreamOnDevice where, std::shared_ptr<const std::uint64_t> time)
      : on(std::move(where)), count(on.stream->submitted()), clock(on.stream->clock), nanoseconds(std::move(time)) {}

  void wait() override {
    const std::scoped_lock lock(on.machine.mutex);
    on.timeline.wait_until(*on.stream, count, clock);
    on.machine.injector.check_device();
    on.timeline.raise();
  }

  /// Answers before it makes progress, so that a program that polls only once sees unfinished work.
  bool done() override {
    const std::scoped_lock lock(on.machine.mutex);
    on.machine.injector.check_device();
    const bool is_done = on.stream->completed >= count;
    if (is_done) {
      on.timeline.wait_until(*on.stream, count, clock);
    } else {
      on.timeline.run_until(*on.stream, on.stream->completed + 1);
    }
    return is_done;
  }

  double seconds_since(const backend::Event& earlier) override {
    return 1e-9 * static_cast<double>(
                      static_cast<std::int64_t>(*nanoseconds - *static_cast<const Event&>(earlier).nanoseconds));
  }

  StreamOnDevice on;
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
  Queue(Machine& machine, Timeline& timeline, std::uint64_t id) : on_{machine, timeline, timeline.make_stream(id)} {}

  void write(const Place& target, const HostPlace& source, const Box& box) override {
    const std::scoped_lock lock(on_.machine.mutex);
    CommandInfo command = accept_transfer(Command::Kind::upload, "an upload", target, box);
    Downloads::List earlier = on_.timeline.downloads.around(source, box);
    const auto snapshot =
        is_deferred(source, earlier) ? std::make_shared<Snapshot>(source, box, std::move(earlier)) : nullptr;
    submit(std::move(command), box.bytes(), commands::Upload{target, source, box, snapshot});
  }

  void read(const HostPlace& target, const Place& source, const Box& box) override {
    const std::scoped_lock lock(on_.machine.mutex);
    CommandInfo command = accept_transfer(Command::Kind::download, "a download", source, box);
    Downloads& downloads = on_.timeline.downloads;
    HostPlace into = target;
    if (is_deferred(target, downloads.around(target, box))) {
      const auto download = downloads.begin(command, target, box);
      into = {download->data.data(), backend::Pitches::of(box), download};
    }
    submit(std::move(command), box.bytes(), commands::Download{into, source, box});
  }

  void copy(const Place& target, const Place& source, const Box& box) override {
    const std::scoped_lock lock(on_.machine.mutex);
    CommandInfo command = accept_transfer(Command::Kind::copy, "a copy", target, box);
    on_.machine.ledger.trace.back().source_buffer_id = Memory::of(source).allocation().buffer_id;
    submit(std::move(command), box.bytes(), commands::Copy{target, source, box});
  }

  void fill(const Place& target, std::span<const std::byte> pattern, const Box& box) override {
    const std::scoped_lock lock(on_.machine.mutex);
    submit(accept_transfer(Command::Kind::fill, "a fill", target, box), box.bytes(),
           commands::Fill{target, {pattern.begin(), pattern.end()}, box});
  }

  std::unique_ptr<backend::Mapping> map(const Place& place, const Box& box, bool writes) override {
    const std::scoped_lock lock(on_.machine.mutex);
    auto mapping = std::make_unique<Mapping>();
    Memory& memory = Memory::of(place);
    if (memory.mirror() == nullptr) mapping->own = allocate_on_host(place.pitches.span(box));
    mapping->data = mapping->own ? mapping->own.get() : memory.mirror() + place.offset;
    const commands::Map mapped{place, box, mapping->data, writes};
    submit(accept_transfer(Command::Kind::map, "a mapping", place, box), box.bytes(), mapped);
    finish();
    mapping->end = [this, mapped, mark = mark_mapped(on_.machine, place, box, writes)]() mutable {
      const std::scoped_lock again(on_.machine.mutex);
      mark.reset();
      const std::size_t bytes = mapped.box.bytes();
      submit(accept({Command::Kind::unmap, Memory::of(mapped.place).allocation().buffer_id, bytes}, "a mapping"), bytes,
             commands::Unmap{mapped});
      finish();
      on_.machine.injector.check_device();
    };
    return mapping;
  }

  void launch(const backend::Launch& launch) override {
    const std::scoped_lock lock(on_.machine.mutex);
    const auto& kernel = static_cast<const Kernel&>(*launch.kernel);
    std::size_t items = 1;
    for (std::size_t axis = 0; axis < 3; ++axis)
      items *= launch.geometry.groups[axis] * launch.geometry.group_size[axis];
    if (items > on_.machine.settings.max_work_items) {
      throw LaunchError(LaunchError::Cause::global_size,
                        fmt::format("cannot launch kernel {}: its {} work-items exceed {}", kernel.name(), items,
                                    limit::work_items.description()));
    }
    on_.machine.injector.pass(Injector::Call::launch, "a launch");
    CommandInfo command = accept({.kind = Command::Kind::launch, .name = kernel.name()}, kernel.name());
    command.launched_at = launch.where;
    submit(std::move(command), items, kernel.prepare(on_.machine, launch));
  }

  std::shared_ptr<backend::Event> record() override {
    const std::scoped_lock lock(on_.machine.mutex);
    const auto time = std::make_shared<std::uint64_t>(on_.timeline.nanoseconds());
    if (!on_.stream->pending.empty()) on_.stream->pending.back().end_times.push_back(time);
    return std::make_shared<Event>(on_, time);
  }

  void wait_for(const backend::Event& event) override {
    const std::scoped_lock lock(on_.machine.mutex);
    const auto& awaited = static_cast<const Event&>(event);
    Stream& stream = *on_.stream;
    submit(on_.timeline.next_command(stream), 0, commands::WaitFor{awaited.on.stream, awaited.count});
    stream.clock.learn(awaited.clock, stream.id);
    stream.clock.learn(awaited.on.stream->id, awaited.count);
  }

  void wait() override {
    const std::scoped_lock lock(on_.machine.mutex);
    finish();
    on_.machine.injector.check_device();
    on_.timeline.raise();
  }

  void call(std::function<void()> function) {
    const std::scoped_lock lock(on_.machine.mutex);
    submit(on_.timeline.next_command(*on_.stream), 0, commands::HostCall{std::move(function)});
  }

  void retire(const Place& place) {
    const std::scoped_lock lock(on_.machine.mutex);
    CommandInfo command = on_.timeline.next_command(*on_.stream);
    command.name = "the freeing";
    submit(std::move(command), 0, commands::Free{place});
  }

 private:
  void finish() const { on_.timeline.wait_until(*on_.stream, on_.stream->submitted(), on_.stream->clock); }

  /// Whether a transfer must not use the host's memory at the time that it runs.
  [[nodiscard]] bool is_deferred(const HostPlace& host, const Downloads::List& earlier) const {
    return on_.machine.addresses.checked() && (!host.is_awaited || !earlier.empty());
  }

  [[nodiscard]] CommandInfo accept(Command traced, std::string name) const {
    traced.queue_id = on_.stream->id;
    on_.machine.ledger.note(std::move(traced));
    CommandInfo command = on_.timeline.next_command(*on_.stream);
    command.mapped = on_.machine.mapped;
    command.name = std::move(name);
    return command;
  }

  [[nodiscard]] CommandInfo accept_transfer(Command::Kind kind, const char* name, const Place& place,
                                            const Box& box) const {
    on_.machine.injector.pass(Injector::Call::transfer, name);
    return accept({kind, Memory::of(place).allocation().buffer_id, box.bytes()}, name);
  }

  /// `size` is in bytes or work-items.
  void submit(CommandInfo command, std::size_t size, Work work) const {
    constexpr std::uint64_t nanoseconds_to_start = 4000;
    constexpr std::uint64_t size_in_a_nanosecond = 32;
    on_.timeline.submit(on_.stream,
                        {std::move(command), std::move(work), nanoseconds_to_start + size / size_in_a_nanosecond});
  }

  StreamOnDevice on_;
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
      MappedBytes{place.memory->address(), touching(writes ? AccessKind::write : AccessKind::read, place, box)});
  machine.mapped.push_back(mapped);
  return {&machine, [mapped](Machine* owner) {
            const std::scoped_lock lock(owner->mutex);
            std::erase(owner->mapped, mapped);
          }};
}

}  // namespace simgpu::sim
