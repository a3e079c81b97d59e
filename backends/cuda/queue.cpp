#include "cuda/queue.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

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

class Queue : public backend::Queue {
 public:
  Queue(Context context, Staging& staging, Stream stream, bool owned)
      : context_(context), staging_(staging), stream_(stream), owned_(owned) {}

  ~Queue() override {
    const InContext current(context_);
    if (owned_) driver().destroy_stream.attempt(stream_);
  }

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(stream_); }

  void write(std::shared_ptr<backend::Memory> target, std::span<const std::byte> source) override {
    const InContext current(context_);
    staging_.upload(target->native(), source, stream_);
  }

  void read(std::shared_ptr<backend::Memory> source, std::span<std::byte> target) override {
    const InContext current(context_);
    staging_.download(target, source->native(), stream_);
  }

  void copy(std::shared_ptr<backend::Memory> target, std::shared_ptr<backend::Memory> source,
            std::size_t bytes) override {
    const InContext current(context_);
    driver().copy(target->native(), source->native(), bytes, stream_);
  }

  void fill(std::shared_ptr<backend::Memory> target, std::span<const std::byte> pattern, std::size_t count) override {
    const InContext current(context_);
    const Pointer start = target->native();
    const std::size_t bytes = pattern.size() * count;
    unsigned word = 0;
    if (repeats_every(pattern, 1)) {
      driver().fill_bytes(start, static_cast<unsigned char>(pattern.front()), bytes, stream_);
    } else if (repeats_every(pattern, sizeof word) && start % sizeof word == 0) {
      std::memcpy(&word, pattern.data(), sizeof word);
      driver().fill_words(start, word, bytes / sizeof word, stream_);
    } else {
      driver().upload(start, pattern.data(), pattern.size(), stream_);
      for (std::size_t done = pattern.size(); done < bytes; done *= 2) {
        driver().copy(start + done, start, std::min(done, bytes - done), stream_);
      }
    }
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
