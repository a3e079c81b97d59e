// The runtime as the C++ library sees it. The library's queues on this device are blocking streams.
#include "dropin/cuda/objects/events.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/objects/process.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "host/own_work.hpp"

namespace simgpu::cudart {
namespace {

/// As `api`, for the library, which throws its errors.
template <class Body>
decltype(auto) for_library(const Body& body) try {
  const sim::OwnWork work;
  const std::scoped_lock lock(runtime_lock());
  return body();
} catch (const Failure& failure) {
  throw Error(Errc::invalid_argument, failure.what());
}

class StreamQueue : public backend::Queue {
 public:
  explicit StreamQueue(cudaStream_t stream, bool is_owned) : stream_(stream), is_owned_(is_owned) {}

  ~StreamQueue() override {  // NOLINT(bugprone-exception-escape): the runtime leaves a library's stream alone
    if (!is_owned_) return;
    for_library([&] {
      stream_of(stream_).is_library = false;
      destroy_stream(stream_);
    });
  }

  [[nodiscard]] std::uintptr_t native() const override { return number_of(stream_); }

  void write(const backend::Place& target, const backend::HostPlace& source, const backend::Box& box) override {
    for_library([&] { queue_for(stream_).write(target, source, box); });
  }
  void read(const backend::HostPlace& target, const backend::Place& source, const backend::Box& box) override {
    for_library([&] { queue_for(stream_).read(target, source, box); });
  }
  void copy(const backend::Place& target, const backend::Place& source, const backend::Box& box) override {
    for_library([&] { queue_for(stream_).copy(target, source, box); });
  }
  void fill(const backend::Place& target, std::span<const std::byte> pattern, const backend::Box& box) override {
    for_library([&] { queue_for(stream_).fill(target, pattern, box); });
  }
  std::unique_ptr<backend::Mapping> map(const backend::Place& place, const backend::Box& box, bool writes) override {
    return for_library([&] { return queue_for(stream_).map(place, box, writes); });
  }
  void launch(const backend::Launch& launch) override {
    for_library([&] { queue_for(stream_).launch(launch); });
  }
  std::shared_ptr<backend::Event> record() override {
    return for_library([&] { return queue_for(stream_).record(); });
  }
  void wait_for(const backend::Event& event) override {
    for_library([&] { queue_for(stream_).wait_for(event); });
  }
  void wait() override {
    for_library([&] { return &queue_to_await(stream_); })->wait();
  }

 private:
  cudaStream_t stream_;
  bool is_owned_;
};

class Runtime : public backend::CudaRuntime {
 public:
  std::optional<Device> share_device(std::string_view name) override {
    if (name != device_name()) return std::nullopt;
    return for_library([&] {
      if (!enter_runtime()) return backend::open_apart(name);  // which throws the cause
      const auto& state = simulation().state();
      if (state->runtime == nullptr) {
        simulation().support().serve_library_too();
        state->default_queue = make_queue(++state->last_queue_id);
        state->runtime = this;
      }
      return detail::Access::make<Device>(state);
    });
  }

  std::optional<Registration> registration_of(const void* function) override {
    return for_library([&] { return cudart::registration_of(function); });
  }

  detail::KernelState kernel(const void* function) override {
    return for_library([&] { return function_of(function).state; });
  }

  std::shared_ptr<backend::Queue> make_queue(std::uint64_t id) override {
    return for_library([&] {
      const Stream stream{.queue = simulation().state()->backend->make_queue(id), .is_library = true};
      return std::make_shared<StreamQueue>(make_stream(stream), true);
    });
  }

  std::shared_ptr<backend::Queue> adopt_queue(std::uintptr_t handle) override {
    auto* stream = meaning_of(std::bit_cast<cudaStream_t>(handle));
    if (!is_default(stream)) for_library([&] { stream_of(stream); });
    return std::make_shared<StreamQueue>(stream, false);
  }

  std::shared_ptr<void> event_handle(std::shared_ptr<backend::Event> event) override {
    return for_library([&] {
      auto* handle = make_event(cudaEventDefault);
      event_of(handle).recorded = std::move(event);
      return std::shared_ptr<void>(handle, [](cudaEvent_t own) { for_library([&] { forget_event(own); }); });
    });
  }

  backend::Place adopt_memory(std::uintptr_t address, std::size_t bytes) override {
    return for_library([&] {
      const Allocation* own = allocation_near(address);
      const std::size_t offset = own != nullptr ? address - own->address : 0;
      const bool is_inside = own != nullptr && offset <= own->size && bytes <= own->size - offset;
      backend::Place place{is_inside ? own->memory : nullptr, offset};
      forget_library_buffers();
      if (!place.memory) {
        fail(Errc::invalid_argument, "cannot adopt {} bytes at {:#x}: they are not within one CUDA allocation", bytes,
             address);
      }
      return place;
    });
  }
};

__attribute__((constructor)) void meet_library() { backend::cuda_runtime() = &lasting<Runtime>(); }

}  // namespace
}  // namespace simgpu::cudart
