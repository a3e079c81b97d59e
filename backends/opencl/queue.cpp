#include "opencl/queue.hpp"

#include <algorithm>

#include "opencl/program.hpp"

namespace simgpu::opencl {
namespace {

class Event : public backend::Event {
 public:
  explicit Event(cl_event event) : event_(event) {}

  static cl_event of(const backend::Event& event) { return std::bit_cast<cl_event>(event.native()); }
  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(event_.get()); }

  void wait() override {
    cl_event event = event_.get();
    call(cl().WaitForEvents, 1, &event);
  }

  bool done() override {
    const auto status = query<cl_int>(cl().GetEventInfo, event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0) check(status, "a queued command");
    return status == CL_COMPLETE;
  }

  double seconds_since(const backend::Event& earlier) override {
    const auto end = [](cl_event event) {
      return query<cl_ulong>(cl().GetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    };
    return 1e-9 * static_cast<double>(static_cast<std::int64_t>(end(event_.get()) - end(of(earlier))));
  }

 private:
  Owned<cl_event> event_;
};

class Queue : public backend::Queue {
 public:
  explicit Queue(std::shared_ptr<_cl_command_queue> queue) : queue_(std::move(queue)) {}
  ~Queue() override { cl().Flush.attempt(queue_.get()); }

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(queue_.get()); }

  void write(std::shared_ptr<backend::Memory> target, std::span<const std::byte> source) override {
    enqueue(cl().EnqueueWriteBuffer, Memory::of(*target), CL_TRUE, 0, source.size(), source.data());
  }

  void read(std::shared_ptr<backend::Memory> source, std::span<std::byte> target) override {
    enqueue(cl().EnqueueReadBuffer, Memory::of(*source), CL_TRUE, 0, target.size(), target.data());
  }

  void copy(std::shared_ptr<backend::Memory> target, std::shared_ptr<backend::Memory> source,
            std::size_t bytes) override {
    enqueue(cl().EnqueueCopyBuffer, Memory::of(*source), Memory::of(*target), 0, 0, bytes);
  }

  void fill(std::shared_ptr<backend::Memory> target, std::span<const std::byte> pattern, std::size_t count) override {
    constexpr std::size_t longest_pattern = 128;
    cl_mem memory = Memory::of(*target);
    const std::size_t bytes = pattern.size() * count;
    if (std::has_single_bit(pattern.size()) && pattern.size() <= longest_pattern) {
      enqueue(cl().EnqueueFillBuffer, memory, pattern.data(), pattern.size(), 0, bytes);
      return;
    }
    write(target, pattern);
    for (std::size_t done = pattern.size(); done < bytes; done *= 2) {
      enqueue(cl().EnqueueCopyBuffer, memory, memory, 0, done, std::min(done, bytes - done));
    }
  }

  void launch(const backend::Launch& launch) override {
    static_cast<Kernel&>(*launch.kernel).launch(launch, queue_.get());
  }

  std::shared_ptr<backend::Event> record() override {
    cl_event marker = nullptr;
    call(cl().EnqueueMarkerWithWaitList, queue_.get(), 0, nullptr, &marker);
    auto event = std::make_shared<Event>(marker);
    call(cl().Flush, queue_.get());  // or neither a poll nor another queue need ever see it complete
    return event;
  }

  void wait_for(const backend::Event& event) override {
    cl_event awaited = Event::of(event);
    call(cl().EnqueueBarrierWithWaitList, queue_.get(), 1, &awaited, nullptr);
  }

  void wait() override { call(cl().Finish, queue_.get()); }

 private:
  template <class Function, class... Args>
  void enqueue(const Function& function, Args... args) {
    call(function, queue_.get(), args..., 0, nullptr, nullptr);
  }

  std::shared_ptr<_cl_command_queue> queue_;
};

}  // namespace

std::shared_ptr<backend::Queue> make_queue(std::shared_ptr<_cl_command_queue> queue) {
  return std::make_shared<Queue>(std::move(queue));
}

}  // namespace simgpu::opencl
