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
  Event(Place where, std::uint64_t commands) : place(std::move(where)), count(commands) {}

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

  Place place;
  std::uint64_t count;
};

class Queue : public backend::Queue {
 public:
  Queue(Machine& machine, Timeline& timeline) : place_{machine, timeline, std::make_shared<Stream>()} {}

  void write(std::shared_ptr<backend::Memory> target, std::span<const std::byte> source) override {
    submit([target = std::move(target), source] {
      std::memcpy(Memory::of(*target).data(), source.data(), source.size());
    });
  }

  void read(std::shared_ptr<backend::Memory> source, std::span<std::byte> target) override {
    submit([source = std::move(source), target] {
      std::memcpy(target.data(), Memory::of(*source).data(), target.size());
    });
  }

  void copy(std::shared_ptr<backend::Memory> target, std::shared_ptr<backend::Memory> source,
            std::size_t bytes) override {
    submit([target = std::move(target), source = std::move(source), bytes] {
      std::memcpy(Memory::of(*target).data(), Memory::of(*source).data(), bytes);
    });
  }

  void fill(std::shared_ptr<backend::Memory> target, std::span<const std::byte> pattern, std::size_t count) override {
    submit([target = std::move(target), pattern, count] { Memory::of(*target).fill(pattern, count); });
  }

  void launch(backend::Launch launch) override {
    submit([&machine = place_.machine, &timeline = place_.timeline, launch = std::move(launch)] {
      timeline.keep(static_cast<const Kernel&>(*launch.kernel).run(machine, launch));
    });
  }

  std::shared_ptr<backend::Event> record() override {
    const std::scoped_lock lock(place_.machine.mutex);
    return std::make_shared<Event>(place_, place_.stream->submitted());
  }

  void wait_for(const backend::Event& event) override {
    const auto& awaited = static_cast<const Event&>(event);
    submit([place = awaited.place, count = awaited.count] { place.timeline.run_until(*place.stream, count); });
  }

  void wait() override {
    const std::scoped_lock lock(place_.machine.mutex);
    place_.timeline.run_until(*place_.stream, place_.stream->submitted());
    place_.timeline.raise();
  }

 private:
  void submit(std::function<void()> command) {
    const std::scoped_lock lock(place_.machine.mutex);
    place_.timeline.submit(place_.stream, std::move(command));
  }

  Place place_;
};

}  // namespace

std::shared_ptr<backend::Queue> make_queue(Machine& machine, Timeline& timeline) {
  return std::make_shared<Queue>(machine, timeline);
}

}  // namespace simgpu::sim
