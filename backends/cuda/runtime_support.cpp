#include "cuda/runtime_support.hpp"

#include <bit>

#include "compiler/compiler.hpp"
#include "cuda/memory.hpp"
#include "cuda/program.hpp"

namespace simgpu::cuda {
namespace {

class GpuSupport : public backend::RuntimeSupport {
 public:
  GpuSupport(Context context, const DeviceProperties& device) : context_(context), device_(device) {}

  std::shared_ptr<backend::Program> load(Module&& module) override {
    std::string ptx = compiler::make_ptx(module, device_.architecture);
    return std::make_shared<Program>(context_, device_, Code{std::move(module).interface, std::move(ptx)},
                                     Language::cuda);
  }

  std::shared_ptr<backend::Program> load_sharing(Module&& module, std::map<std::string, std::byte*> on_host) override {
    if (!on_host.empty()) {
      fail(Errc::unsupported,
           "on a GPU, a program that `simgpu cc` has built cannot have a __managed__ variable ({}); use "
           "cudaMallocManaged, or build it with nvcc",
           on_host.begin()->first);
    }
    return load(std::move(module));
  }

  std::shared_ptr<backend::Memory> share(const backend::MemoryRequest& request) override {
    constexpr unsigned mapped_for_the_device = 2;
    const InContext current(context_);
    driver().pin(request.host, request.bytes, mapped_for_the_device);
    return until_idle(request.host, [](void* host) { driver().unpin.attempt(host); });
  }

  std::shared_ptr<backend::Memory> allocate_shared(const backend::MemoryRequest& request, bool is_managed) override {
    constexpr unsigned for_every_stream = 1;
    const InContext current(context_);
    if (is_managed) {
      Pointer pointer = 0;
      driver().allocate_managed(&pointer, request.bytes, for_every_stream);
      return until_idle(std::bit_cast<void*>(pointer),
                        [](void* own) { driver().free.attempt(std::bit_cast<Pointer>(own)); });
    }
    void* host = nullptr;
    driver().allocate_pinned(&host, request.bytes);
    return until_idle(host, [](void* own) { driver().free_pinned.attempt(own); });
  }

  std::size_t free_bytes() override {
    const InContext current(context_);
    std::size_t available = 0;
    std::size_t total = 0;
    driver().memory_use(&available, &total);
    return available;
  }

  void limit_stack(std::size_t bytes) override {
    constexpr int stack_size = 0;
    const InContext current(context_);
    driver().set_limit.attempt(stack_size, bytes);
  }

  void limit_heap(std::size_t bytes) override {
    constexpr int heap_size = 2;
    const InContext current(context_);
    driver().set_limit.attempt(heap_size, bytes);
  }

  void call_on_host(backend::Queue& queue, std::function<void()> function) override {
    using Function = std::function<void()>;
    const InContext current(context_);
    auto owned = std::make_unique<Function>(std::move(function));
    driver().call_on_host(
        std::bit_cast<Stream>(queue.native()),
        [](void* data) { (*std::unique_ptr<Function>(static_cast<Function*>(data)))(); }, owned.get());
    std::ignore = owned.release();
  }

  // The driver and the runtime number these alike.
  int crash_code() override {
    const InContext current(context_);
    return driver().synchronize_context.status();
  }

  // The runtime's lock guards the annotations.
  void annotate(std::uintptr_t address, std::size_t size, std::shared_ptr<void> data, std::size_t /*margin*/) override {
    if (data) {
      annotations_[address] = {address + size, std::move(data)};
    } else {
      annotations_.erase(address);
    }
  }

  std::shared_ptr<void> annotation_near(std::uintptr_t address) override { return annotation_in(address, 1); }

  std::shared_ptr<void> annotation_in(std::uintptr_t address, std::size_t size) override {
    const auto next = annotations_.lower_bound(address + size);
    if (next == annotations_.begin()) return nullptr;
    const auto& [end, data] = std::prev(next)->second;
    return address < end ? data : nullptr;
  }

  std::vector<std::uintptr_t> living_addresses() override {
    std::vector<std::uintptr_t> all;
    all.reserve(annotations_.size());
    for (const auto& [address, entry] : annotations_) all.push_back(address);
    return all;
  }

  std::optional<Known> buffer_near(std::uintptr_t address) override {
    const InContext current(context_);
    Pointer start = 0;
    std::size_t size = 0;
    if (driver().address_range.status(&start, &size, address) != success) return std::nullopt;
    return Known{std::make_shared<Memory>(start), start, size};
  }

 private:
  /// Memory that waits for the GPU before it goes, as `OwnMemory` does.
  std::shared_ptr<backend::Memory> until_idle(void* address, void (*release)(void*)) const {
    const std::shared_ptr<void> owner(address, [context = context_, release](void* own) {
      const InContext current(context);
      driver().synchronize_context.attempt();
      release(own);
    });
    return std::make_shared<Memory>(std::bit_cast<Pointer>(address), owner);
  }

  Context context_;
  const DeviceProperties& device_;
  std::map<std::uintptr_t, std::pair<Pointer, std::shared_ptr<void>>> annotations_;  // with each one's end
};

}  // namespace

std::unique_ptr<backend::RuntimeSupport> make_runtime_support(Context context, const DeviceProperties& device) {
  return std::make_unique<GpuSupport>(context, device);
}

}  // namespace simgpu::cuda
