#include "opencl/queue.hpp"

#include <array>

#include "opencl/kernel.hpp"

namespace simgpu::opencl {
namespace {

class Event : public backend::Event {
 public:
  explicit Event(cl_event event) : event_(event) {}

  static cl_event of(const backend::Event& event) { return std::bit_cast<cl_event>(event.native()); }
  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(event_.get()); }

  void wait() override { wait_until_ended(event_.get()); }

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

using Triple = std::array<std::size_t, 3>;

Triple origin_of(const backend::Place& place) {
  const auto [row, slice] = place.pitches;
  return {place.offset % row, place.offset % slice / row, place.offset / slice};
}

Triple region_of(const backend::Box& box) { return {box.row_bytes, box.rows, box.slices}; }

/// Holds `keeper` until the event's command ends.
void keep_until(cl_event event, const std::shared_ptr<const void>& keeper) {
  using Keeper = std::shared_ptr<const void>;
  auto* kept = new Keeper(keeper);
  const auto let_go = [](cl_event /*event*/, cl_int /*status*/, void* data) { delete static_cast<Keeper*>(data); };
  if (cl().SetEventCallback(event, CL_COMPLETE, let_go, kept) == CL_SUCCESS) return;
  delete kept;
  wait_until_ended(event);
}

class Mapping : public backend::Mapping {
 public:
  Mapping(cl_command_queue queue, std::shared_ptr<backend::Memory> memory)
      : queue_(queue), memory_(std::move(memory)) {}

  void unmap() override {
    call(cl().EnqueueUnmapMemObject, queue_, Memory::of(*memory_), data, 0, nullptr, nullptr);
    call(cl().Finish, queue_);
  }

 private:
  cl_command_queue queue_;
  std::shared_ptr<backend::Memory> memory_;
};

class Queue : public backend::Queue {
 public:
  Queue(std::shared_ptr<_cl_command_queue> queue, PendingReads& reads) : queue_(std::move(queue)), reads_(reads) {}
  ~Queue() override { cl().Flush.attempt(queue_.get()); }

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(queue_.get()); }

  void write(const backend::Place& target, const backend::HostPlace& source, const backend::Box& box) override {
    reads_.settle({source.data, source.pitches.span(box)});
    transfer(cl().EnqueueWriteBuffer, cl().EnqueueWriteBufferRect, target, source, box);
  }

  void read(const backend::HostPlace& target, const backend::Place& source, const backend::Box& box) override {
    auto event = transfer(cl().EnqueueReadBuffer, cl().EnqueueReadBufferRect, source, target, box);
    if (event) reads_.add({target.data, target.pitches.span(box)}, std::move(event));
  }

  void copy(const backend::Place& target, const backend::Place& source, const backend::Box& box) override {
    cl_mem to = Memory::of(*target.memory);
    cl_mem from = Memory::of(*source.memory);
    if (box.is_row()) return enqueue(cl().EnqueueCopyBuffer, from, to, source.offset, target.offset, box.row_bytes);
    enqueue(cl().EnqueueCopyBufferRect, from, to, origin_of(source).data(), origin_of(target).data(),
            region_of(box).data(), source.pitches.row, source.pitches.slice, target.pitches.row, target.pitches.slice);
  }

  void fill(const backend::Place& target, std::span<const std::byte> pattern, const backend::Box& box) override {
    constexpr std::size_t longest_pattern = 128;
    // NVIDIA's driver numbers a buffer's patterns with an `int`, and past that it skips them or crashes.
    const bool is_near = (target.offset + box.row_bytes) / pattern.size() <= INT32_MAX;
    if (std::has_single_bit(pattern.size()) && pattern.size() <= longest_pattern && is_near) {
      enqueue(cl().EnqueueFillBuffer, Memory::of(*target.memory), pattern.data(), pattern.size(), target.offset,
              box.row_bytes);
      return repeat_start(*this, target, box.row_bytes, box);
    }
    const auto kept = std::make_shared<std::vector<std::byte>>(pattern.begin(), pattern.end());
    write(target, {kept->data(), {}, kept, false}, {pattern.size()});
    repeat_start(*this, target, pattern.size(), box);
  }

  std::unique_ptr<backend::Mapping> map(const backend::Place& place, const backend::Box& box, bool writes) override {
    auto mapping = std::make_unique<Mapping>(queue_.get(), place.memory);
    mapping->data = static_cast<std::byte*>(create(cl().EnqueueMapBuffer, queue_.get(), Memory::of(*place.memory),
                                                   CL_TRUE, CL_MAP_READ | (writes ? CL_MAP_WRITE : 0), place.offset,
                                                   place.pitches.span(box), 0, nullptr, nullptr));
    return mapping;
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

  /// Returns its event, unless it has ended.
  template <class Plain, class Rectangular>
  std::shared_ptr<_cl_event> transfer(const Plain& plain, const Rectangular& rectangular, const backend::Place& device,
                                      const backend::HostPlace& host, const backend::Box& box) {
    cl_mem memory = Memory::of(*device.memory);
    const cl_bool blocks = host.is_awaited ? CL_TRUE : CL_FALSE;
    cl_event event = nullptr;
    cl_event* wanted = host.is_awaited ? nullptr : &event;
    if (box.is_row()) {
      call(plain, queue_.get(), memory, blocks, device.offset, box.row_bytes, host.data, 0, nullptr, wanted);
    } else {
      call(rectangular, queue_.get(), memory, blocks, origin_of(device).data(), Triple{}.data(), region_of(box).data(),
           device.pitches.row, device.pitches.slice, host.pitches.row, host.pitches.slice, host.data, 0, nullptr,
           wanted);
    }
    if (event == nullptr) return nullptr;
    std::shared_ptr<_cl_event> owned(event, Release());
    if (host.keeper) keep_until(event, host.keeper);
    return owned;
  }

  std::shared_ptr<_cl_command_queue> queue_;
  PendingReads& reads_;
};

}  // namespace

std::shared_ptr<backend::Queue> make_queue(std::shared_ptr<_cl_command_queue> queue, PendingReads& reads) {
  return std::make_shared<Queue>(std::move(queue), reads);
}

}  // namespace simgpu::opencl
