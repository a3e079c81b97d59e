#include "cuda/queue.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/host.hpp"
#include "cuda/kernel.hpp"
#include "cuda/memory.hpp"

namespace simgpu::cuda {
namespace {

class Event : public backend::Event {
 public:
  /// The caller has made the context current.
  explicit Event(Context context) : context_(context) { driver().create_event(&event_, 0); }

  ~Event() override {
    const InContext current(context_);
    driver().destroy_event.attempt(event_);
  }

  static CUevent_st* of(const backend::Event& event) { return static_cast<const Event&>(event).event_; }
  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(event_); }

  void wait() override {
    const InContext current(context_);
    driver().synchronize_event(event_);
  }

  bool done() override {
    const InContext current(context_);
    const int status = driver().query_event.status(event_);
    if (status != success && status != not_ready) fail_with(status, driver().query_event.name());
    return status == success;
  }

  double seconds_since(const backend::Event& earlier) override {
    const InContext current(context_);
    float milliseconds = 0;
    driver().milliseconds_between(&milliseconds, of(earlier), event_);
    return milliseconds / 1e3;
  }

 private:
  Context context_;
  CUevent_st* event_ = nullptr;
};

bool repeats_every(std::span<const std::byte> pattern, std::size_t period) {
  return pattern.size() % period == 0 &&
         std::ranges::equal(pattern.subspan(period), pattern.first(pattern.size() - period));
}

Pointer pointer_to(const backend::Place& place) { return Memory::of(*place.memory).pointer + place.offset; }

CopySide side_of(const backend::Place& place) {
  return {.device = pointer_to(place),
          .pitch = place.pitches.row,
          .rows_in_a_slice = place.pitches.slice / place.pitches.row};
}

CopySide side_of(const backend::HostPlace& place) {
  return {.type = CopySide::on_host,
          .host = place.data,
          .pitch = place.pitches.row,
          .rows_in_a_slice = place.pitches.slice / place.pitches.row};
}

/// A copy on the host: in the buffer's own mirror, if its flags gave it one.
class Mapping : public backend::Mapping {
 public:
  Mapping(backend::Queue& queue, backend::Place place, const backend::Box& box, bool writes)
      : queue_(queue), place_(std::move(place)), box_(box), writes_(writes) {
    std::byte* mirror = Memory::of(*place_.memory).mirror;
    if (mirror == nullptr) own_ = allocate_on_host(place_.pitches.span(box));
    data = mirror != nullptr ? mirror + place_.offset : own_.get();
    queue_.read({data, place_.pitches}, place_, box_);
    queue_.wait();
  }

  void unmap() override {
    if (!writes_) return;
    queue_.write(place_, {data, place_.pitches}, box_);
    queue_.wait();
  }

 private:
  backend::Queue& queue_;
  backend::Place place_;
  backend::Box box_;
  bool writes_;
  HostBytes own_;
};

class Queue : public backend::Queue {
 public:
  Queue(Context context, Staging& staging, Stream stream, bool owned)
      : context_(context), staging_(staging), stream_(stream), owned_(owned) {}

  ~Queue() override {
    const InContext current(context_);
    if (owned_) driver().destroy_stream.attempt(stream_);
  }

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(stream_); }

  // The driver is done with pageable memory when a call returns, so no keeper need be held.
  void write(const backend::Place& target, const backend::HostPlace& source, const backend::Box& box) override {
    const InContext current(context_);
    if (box.is_row()) return staging_.upload(pointer_to(target), {source.data, box.row_bytes}, stream_);
    copy_rows(side_of(target), side_of(source), box);
  }

  void read(const backend::HostPlace& target, const backend::Place& source, const backend::Box& box) override {
    const InContext current(context_);
    if (box.is_row()) return staging_.download({target.data, box.row_bytes}, pointer_to(source), stream_);
    copy_rows(side_of(target), side_of(source), box);
  }

  void copy(const backend::Place& target, const backend::Place& source, const backend::Box& box) override {
    const InContext current(context_);
    if (box.is_row()) return driver().copy(pointer_to(target), pointer_to(source), box.row_bytes, stream_);
    copy_rows(side_of(target), side_of(source), box);
  }

  void fill(const backend::Place& target, std::span<const std::byte> pattern, const backend::Box& box) override {
    const InContext current(context_);
    const Pointer start = pointer_to(target);
    std::size_t filled = box.row_bytes;
    unsigned word = 0;
    if (repeats_every(pattern, 1)) {
      driver().fill_bytes(start, static_cast<unsigned char>(pattern.front()), filled, stream_);
    } else if (repeats_every(pattern, sizeof word) && start % sizeof word == 0) {
      std::memcpy(&word, pattern.data(), sizeof word);
      driver().fill_words(start, word, filled / sizeof word, stream_);
    } else {
      filled = pattern.size();
      driver().upload(start, std::vector(pattern.begin(), pattern.end()).data(), filled, stream_);
    }
    repeat_start(*this, target, filled, box);
  }

  std::unique_ptr<backend::Mapping> map(const backend::Place& place, const backend::Box& box, bool writes) override {
    return std::make_unique<Mapping>(*this, place, box, writes);
  }

  void launch(const backend::Launch& launch) override {
    const InContext current(context_);
    static_cast<const Kernel&>(*launch.kernel).launch(launch, stream_);
  }

  std::shared_ptr<backend::Event> record() override {
    const InContext current(context_);
    auto event = std::make_shared<Event>(context_);
    driver().record_event(Event::of(*event), stream_);
    return event;
  }

  void wait_for(const backend::Event& event) override {
    const InContext current(context_);
    driver().stream_wait(stream_, Event::of(event), 0);
  }

  void wait() override {
    const InContext current(context_);
    driver().synchronize_stream(stream_);
  }

 private:
  void copy_rows(const CopySide& target, const CopySide& source, const backend::Box& box) const {
    const Copy3D copy{source, target, box.row_bytes, box.rows, box.slices};
    driver().copy_3d(&copy, stream_);
  }

  Context context_;
  Staging& staging_;
  Stream stream_;
  bool owned_;
};

}  // namespace

std::shared_ptr<backend::Queue> make_queue(Context context, Staging& staging, Stream stream, bool owned) {
  return std::make_shared<Queue>(context, staging, stream, owned);
}

}  // namespace simgpu::cuda
