#include "device/queue.hpp"

#include <algorithm>

#include "core/geometry.hpp"
#include "device/low_level.hpp"
#include "device/memory.hpp"
#include "device/program.hpp"
#include "report/outbox.hpp"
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
      : on(std::move(where)),
        count(on.stream->submitted()),
        clock(on.stream->clock),
        mark(on.stream->mark()),
        end_time(std::move(time)) {}

  void wait() override {
    const std::scoped_lock lock(on.machine.mutex);
    on.timeline.wait_until(*on.stream, count, clock);
    on.machine.ledger.note_wait(mark);
    on.machine.injector.check_device();
    on.machine.findings.raise();
  }

  /// Answers before it makes progress, so that a program that polls only once sees unfinished work.
  bool done() override {
    const std::scoped_lock lock(on.machine.mutex);
    on.machine.injector.check_device();
    const bool is_done = on.stream->completed >= count;
    if (is_done) {
      on.timeline.wait_until(*on.stream, count, clock);
    } else {
      on.timeline.poll(*on.stream);
    }
    return is_done;
  }

  std::shared_ptr<FlagWatch> reach_for_callback() const {
    const std::scoped_lock lock(on.machine.mutex);
    auto watch = on.machine.reports(Finding::Kind::missing_wait) ? FlagWatch::begin() : nullptr;
    if (!watch) return nullptr;
    on.timeline.run_until(*on.stream, count, Pace::to_the_end);
    VectorClock ended = clock;
    ended.learn(on.stream->id, count);
    on.timeline.before_callback(std::move(ended), watch);
    on.timeline.shared.after_running(false);
    return watch;
  }

  double seconds_since(const backend::Event& earlier) override {
    return 1e-9 * static_cast<double>(static_cast<std::int64_t>(nanoseconds() - earlier.nanoseconds()));
  }

  [[nodiscard]] std::uint64_t nanoseconds() const override { return *end_time; }

  StreamOnDevice on;
  std::uint64_t count;
  VectorClock clock;
  Chart::Mark mark;
  std::shared_ptr<const std::uint64_t> end_time;
};

struct Mapping : backend::Mapping {
  void unmap() override { end(); }

  std::function<void()> end;
};

class Queue : public backend::Queue {
 public:
  Queue(Machine& machine, Timeline& timeline, std::uint64_t id) : on_{machine, timeline, timeline.make_stream(id)} {}

  void write(const Place& target, const HostPlace& source, const Box& box) override {
    const std::scoped_lock lock(on_.machine.mutex);
    upload(accept_transfer(Command::Kind::upload, "an upload", target, box, source.is_awaited), target, source, box);
  }

  void read(const HostPlace& target, const Place& source, const Box& box) override {
    const std::scoped_lock lock(on_.machine.mutex);
    download(accept_transfer(Command::Kind::download, "a download", source, box, target.is_awaited), target, source,
             box);
  }

  void copy(const Place& target, const Place& source, const Box& box) override {
    const std::scoped_lock lock(on_.machine.mutex);
    CommandInfo command = accept_transfer(Command::Kind::copy, "a copy", target, box);
    on_.machine.ledger.trace.back().source_buffer_id = Memory::of(source).allocation().buffer_id;
    outdate_mirror(command, target, box);
    submit(std::move(command), box.bytes(), commands::Copy{target, source, box});
  }

  void fill(const Place& target, std::span<const std::byte> pattern, const Box& box) override {
    const std::scoped_lock lock(on_.machine.mutex);
    CommandInfo command = accept_transfer(Command::Kind::fill, "a fill", target, box);
    outdate_mirror(command, target, box);
    submit(std::move(command), box.bytes(), commands::Fill{target, {pattern.begin(), pattern.end()}, box});
  }

  // The host gets a copy, as on a GPU with its own memory, so that nothing works here that would not there.
  std::unique_ptr<backend::Mapping> map(const Place& place, const Box& box, bool writes) override {
    const std::scoped_lock lock(on_.machine.mutex);
    HostPlace host{.pitches = place.pitches, .use = HostPlace::Use::mapping};
    if (const Mirror* mirror = Memory::of(place).mirror()) {
      host.data = mirror->data() + place.offset;
    } else {
      const auto pages = allocate_for_mappings(place.pitches.span(box));
      host.data = pages.get();
      host.keeper = pages;
    }
    download(accept_transfer(Command::Kind::map, "a mapping", place, box, true), host, place, box);
    if (writes) claim(place, box, "a mapping");
    finish();
    auto mapping = std::make_unique<Mapping>();
    mapping->data = host.data;
    mapping->end = [this, place, box, host, writes,
                    mark = on_.timeline.mappings.open(place, box, host, writes)]() mutable {
      const std::scoped_lock again(on_.machine.mutex);
      mark.reset();
      CommandInfo command =
          accept({Command::Kind::unmap, Memory::of(place).allocation().buffer_id, box.bytes()}, "a mapping", true);
      if (writes) upload(std::move(command), place, host, box);
      finish();
      on_.machine.injector.check_device();
    };
    return mapping;
  }

  void launch(const backend::Launch& launch) override {
    const std::scoped_lock lock(on_.machine.mutex);
    const auto& kernel = static_cast<const Kernel&>(*launch.kernel);
    QueuedLaunch queued = kernel.prepare(on_.machine, launch);
    const std::size_t items = queued.work_items();
    if (items > on_.machine.settings.max_work_items) {
      throw LaunchError(LaunchError::Cause::global_size,
                        fmt::format("cannot launch kernel {}: its {} work-items exceed {}", kernel.name(), items,
                                    limit::work_items.description()));
    }
    on_.machine.injector.pass(Injector::Call::launch, "a launch");
    CommandInfo command =
        accept({.kind = Command::Kind::launch, .name = kernel.name()}, kernel.name(), false, launch.where.line != 0);
    command.launched_at = launch.where;
    if (launch.where.line == 0 && command.trace) queued.find_caller = [trace = command.trace] { return trace->line(); };
    for (std::size_t i = 0; i < queued.arguments.size(); ++i) {
      const QueuedLaunch::Argument& argument = queued.arguments[i];
      if (argument.memory && argument.bytes != 0 && kernel.may_write(i))
        outdate_mirror(command, {argument.memory, argument.offset}, {argument.bytes});
    }
    ++report::Outbox::get().launches().unfinished;
    submit(std::move(command), items, std::move(queued));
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
    Chart::add_event_wait(stream.id, stream.row, awaited.mark);
    stream.clock.learn(awaited.clock);
    stream.clock.learn(awaited.on.stream->id, awaited.count);
  }

  void wait() override {
    const std::scoped_lock lock(on_.machine.mutex);
    finish();
    on_.machine.injector.check_device();
    on_.machine.findings.raise();
  }

  void call(std::function<void()> function) {
    const std::scoped_lock lock(on_.machine.mutex);
    CommandInfo command = next_command("a host function");
    if (!command.trace) command.trace = std::make_shared<const StackTrace>(StackTrace::here());
    submit(std::move(command), 0, commands::HostCall{std::move(function)});
  }

  void compute(const std::string& name, std::function<void(backend::ComputeMemory&)> work) {
    const std::scoped_lock lock(on_.machine.mutex);
    on_.machine.injector.pass(Injector::Call::launch, "a launch");
    CommandInfo command = accept({.kind = Command::Kind::launch, .name = name}, name, false);
    if (!command.trace) command.trace = std::make_shared<const StackTrace>(StackTrace::here());
    ++report::Outbox::get().launches().unfinished;
    submit(std::move(command), 0, commands::Compute{std::move(work)});
  }

  void claim(const Place& place, const Box& box, std::string name) {
    const std::scoped_lock lock(on_.machine.mutex);
    on_.timeline.submit(on_.stream, {next_command(std::move(name)), commands::Claim{place, box}});
  }

  void set_allocated(std::shared_ptr<backend::Memory> memory, bool is_allocated) const {
    const std::scoped_lock lock(on_.machine.mutex);
    on_.timeline.submit(
        on_.stream, {on_.timeline.next_command(*on_.stream), commands::SetAllocated{std::move(memory), is_allocated}});
  }

  void peek(const Place& place, std::span<std::byte> bytes) {
    const std::scoped_lock lock(on_.machine.mutex);
    const Box box{bytes.size()};
    // As a command it is checked like any other read, and its queue has to reach it.
    submit(next_command("a conditional node"), 0, commands::Download{{bytes.data()}, place, box});
    on_.timeline.run_until(*on_.stream, on_.stream->submitted(), Pace::to_the_end);
    on_.timeline.shared.after_running(false);
  }

 private:
  void finish() const {
    on_.timeline.wait_until(*on_.stream, on_.stream->submitted(), on_.stream->clock);
    on_.machine.ledger.note_wait(on_.stream->mark());
  }

  /// Whether a transfer must not use the host's memory at the time that it runs.
  [[nodiscard]] bool is_deferred(const HostPlace& host, const Transfers::Downloads& earlier) const {
    return on_.machine.addresses.checked() && (!host.is_awaited || !earlier.empty());
  }

  void upload(CommandInfo command, const Place& target, const HostPlace& source, const Box& box) const {
    Transfers& transfers = on_.timeline.transfers;
    on_.machine.ledger.cost.uploaded_bytes += box.bytes();
    Transfers::Downloads earlier = transfers.downloads_around(source, box);
    const auto snapshot =
        is_deferred(source, earlier) ? std::make_shared<Snapshot>(source, box, std::move(earlier)) : nullptr;
    if (!update_mirror(target, source, box)) outdate_mirror(command, target, box);
    if (!source.is_awaited && source.use == HostPlace::Use::lent) transfers.guard(command, source, box, false);
    submit(std::move(command), box.bytes(), commands::Upload{target, source, box, snapshot});
  }

  void download(CommandInfo command, const HostPlace& target, const Place& source, const Box& box) const {
    Transfers& transfers = on_.timeline.transfers;
    on_.machine.ledger.cost.downloaded_bytes += box.bytes();
    update_mirror(source, target, box);
    HostPlace into = target;
    if (is_deferred(target, transfers.downloads_around(target, box))) {
      const auto pending = transfers.begin_download(command, target, box);
      into = {pending->data.data(), backend::Pitches::of(box), pending};
    }
    if (!target.is_awaited) transfers.guard(command, target, box, true);
    submit(std::move(command), box.bytes(), commands::Download{into, source, box});
  }

  /// Returns whether the transfer is between a buffer's bytes and their own place in its array.
  static bool update_mirror(const Place& place, const HostPlace& host, const Box& box) {
    Mirror* mirror = Memory::of(place).mirror();
    if (mirror == nullptr || host.data != mirror->data() + place.offset ||
        host.pitches.span(box) != place.pitches.span(box))
      return false;
    mirror->update(place.offset, place.pitches, box);
    return true;
  }

  static void outdate_mirror(const CommandInfo& command, const Place& place, const Box& box) {
    Memory& memory = Memory::of(place);
    if (memory.mirror() != nullptr)
      memory.mirror()->outdate({place.offset, place.pitches, box}, command, memory.allocation().target());
  }

  /// Taking a stack trace costs as much as a small command, so it is left out where nothing can need it.
  [[nodiscard]] CommandInfo next_command(std::string name, bool is_awaited = false, bool has_line = false) const {
    CommandInfo command = on_.timeline.next_command(*on_.stream);
    command.mapped = on_.timeline.mappings.all();
    command.name = std::move(name);
    command.column = on_.machine.ledger.chart.add_command(command.queue, on_.stream->row, command.name);
    const bool may_conflict = !is_awaited || !on_.timeline.has_one_stream() || !command.mapped.empty();
    if (on_.timeline.shared.exists() || (!has_line && may_conflict && on_.machine.reports(Finding::Kind::missing_wait)))
      command.trace = std::make_shared<const StackTrace>(StackTrace::here());
    return command;
  }

  [[nodiscard]] CommandInfo accept(Command traced, std::string name, bool is_awaited, bool has_line = false) const {
    traced.queue_id = on_.stream->id;
    on_.machine.ledger.note(std::move(traced));
    return next_command(std::move(name), is_awaited, has_line);
  }

  [[nodiscard]] CommandInfo accept_transfer(Command::Kind kind, const char* name, const Place& place, const Box& box,
                                            bool is_awaited = false) const {
    on_.machine.injector.pass(Injector::Call::transfer, name);
    return accept({kind, Memory::of(place).allocation().buffer_id, box.bytes()}, name, is_awaited);
  }

  /// `size` is in bytes or work-items.
  void submit(CommandInfo command, std::size_t size, Work work) const {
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

std::shared_ptr<FlagWatch> reach_for_callback(backend::Event& event) {
  return static_cast<Event&>(event).reach_for_callback();
}

void compute(backend::Queue& queue, const std::string& name, std::function<void(backend::ComputeMemory&)> work) {
  static_cast<Queue&>(queue).compute(name, std::move(work));
}

void peek(backend::Queue& queue, const Place& place, std::span<std::byte> bytes) {
  static_cast<Queue&>(queue).peek(place, bytes);
}

void claim(backend::Queue& queue, const Place& place, const Box& box, std::string name) {
  static_cast<Queue&>(queue).claim(place, box, std::move(name));
}

void set_allocated(backend::Queue& queue, std::shared_ptr<backend::Memory> memory, bool is_allocated) {
  static_cast<Queue&>(queue).set_allocated(std::move(memory), is_allocated);
}

}  // namespace simgpu::sim
