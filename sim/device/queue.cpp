#include "device/queue.hpp"

#include <cstring>

#include "device/memory.hpp"
#include "device/program.hpp"

namespace simgpu::sim {
namespace {

/// A stream and the device that runs it.
struct Place {
  Machine& machine;
  Timeline& timeline;
  std::shared_ptr<Stream> stream;
};

struct Event : backend::Event {
  Event(Place where, std::shared_ptr<const std::uint64_t> time)
      : place(std::move(where)), count(place.stream->submitted()), nanoseconds(std::move(time)) {}

  void wait() override {
    const std::scoped_lock lock(place.machine.mutex);
    place.timeline.run_until(*place.stream, count);
    place.timeline.raise();
  }

  /// Answers before it makes progress, so that a program that polls only once sees unfinished work.
  bool done() override {
    const std::scoped_lock lock(place.machine.mutex);
    if (place.stream->completed >= count) return true;
    place.timeline.run_until(*place.stream, place.stream->completed + 1);
    return false;
  }

  double seconds_since(const backend::Event& earlier) override {
    return 1e-9 * static_cast<double>(
                      static_cast<std::int64_t>(*nanoseconds - *static_cast<const Event&>(earlier).nanoseconds));
  }

  Place place;
  std::uint64_t count;
  std::shared_ptr<const std::uint64_t> nanoseconds;
};

class Queue : public backend::Queue {
 public:
  Queue(Machine& machine, Timeline& timeline) : place_{machine, timeline, std::make_shared<Stream>()} {}

  void write(std::shared_ptr<backend::Memory> target, std::span<const std::byte> source) override {
    submit(source.size(), [target = std::move(target), source] {
      Memory::of(*target).allocation().pages.expect_full_use();
      std::memcpy(Memory::of(*target).data(), source.data(), source.size());
      Memory::of(*target).allocation().definedness.define_all();
    });
  }

  void read(std::shared_ptr<backend::Memory> source, std::span<std::byte> target) override {
    submit(target.size(), [source = std::move(source), target] {
      std::memcpy(target.data(), Memory::of(*source).data(), target.size());
    });
  }

  void copy(std::shared_ptr<backend::Memory> target, std::shared_ptr<backend::Memory> source,
            std::size_t bytes) override {
    submit(bytes, [target = std::move(target), source = std::move(source), bytes] {
      std::memcpy(Memory::of(*target).data(), Memory::of(*source).data(), bytes);
      Memory::of(*target).allocation().definedness.copy_from(Memory::of(*source).allocation().definedness);
    });
  }

  void fill(std::shared_ptr<backend::Memory> target, std::span<const std::byte> pattern, std::size_t count) override {
    submit(pattern.size() * count,
           [target = std::move(target), pattern, count] { Memory::of(*target).fill(pattern, count); });
  }

  void launch(const backend::Launch& launch) override {
    std::size_t items = 1;
    for (std::size_t axis = 0; axis < 3; ++axis)
      items *= launch.geometry.groups[axis] * launch.geometry.group_size[axis];
    submit(items, [&machine = place_.machine, &timeline = place_.timeline, launch = QueuedLaunch(launch)] {
      timeline.keep(static_cast<const Kernel&>(*launch.kernel).run(machine, launch));
    });
  }

  std::shared_ptr<backend::Event> record() override {
    const std::scoped_lock lock(place_.machine.mutex);
    const auto time = std::make_shared<std::uint64_t>(place_.timeline.nanoseconds());
    if (!place_.stream->pending.empty()) place_.stream->pending.back().stamps.push_back(time);
    return std::make_shared<Event>(place_, time);
  }

  void wait_for(const backend::Event& event) override {
    const auto& awaited = static_cast<const Event&>(event);
    submit(0, [place = awaited.place, count = awaited.count] { place.timeline.run_until(*place.stream, count); });
  }

  void wait() override {
    const std::scoped_lock lock(place_.machine.mutex);
    place_.timeline.run_until(*place_.stream, place_.stream->submitted());
    place_.timeline.raise();
  }

 private:
  /// `size` is in bytes or work-items.
  void submit(std::size_t size, std::function<void()> work) {
    constexpr std::uint64_t nanoseconds_to_start = 4000;
    constexpr std::uint64_t size_in_a_nanosecond = 32;
    const std::scoped_lock lock(place_.machine.mutex);
    place_.timeline.submit(place_.stream, {std::move(work), nanoseconds_to_start + size / size_in_a_nanosecond});
  }

  Place place_;
};

}  // namespace

std::shared_ptr<backend::Queue> make_queue(Machine& machine, Timeline& timeline) {
  return std::make_shared<Queue>(machine, timeline);
}

}  // namespace simgpu::sim
