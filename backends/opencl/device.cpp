#include <simgpu/opencl.hpp>

#include <algorithm>
#include <climits>
#include <mutex>

#include "core/state.hpp"
#include "opencl/open.hpp"
#include "opencl/program.hpp"
#include "opencl/queue.hpp"
#include "opencl/selection.hpp"

namespace simgpu::opencl {
namespace {

bool has_extension(cl_device_id device, std::string_view name) {
  return query<std::string>(cl().GetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

std::string architecture_of(cl_device_id device) {
  if (!has_extension(device, "cl_nv_device_attribute_query")) return {};
  constexpr cl_device_info major_version = 0x4000;  // the minor one follows
  return fmt::format("sm_{}{}", query<cl_uint>(cl().GetDeviceInfo, device, major_version),
                     query<cl_uint>(cl().GetDeviceInfo, device, major_version + 1));
}

DeviceProperties properties_of(cl_device_id device) {
  const auto bytes = [&](cl_device_info which) { return query<cl_ulong>(cl().GetDeviceInfo, device, which); };
  auto shape = query<std::vector<std::size_t>>(cl().GetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  shape.resize(3, 1);
  return {.name = query<std::string>(cl().GetDeviceInfo, device, CL_DEVICE_NAME),
          .vendor = query<std::string>(cl().GetDeviceInfo, device, CL_DEVICE_VENDOR),
          .compute_units = query<cl_uint>(cl().GetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS),
          .global_memory_bytes = bytes(CL_DEVICE_GLOBAL_MEM_SIZE),
          .max_allocation_bytes = bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          .constant_memory_bytes = bytes(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
          .local_memory_bytes = bytes(CL_DEVICE_LOCAL_MEM_SIZE),
          .shared_memory_bytes = bytes(CL_DEVICE_LOCAL_MEM_SIZE),
          .max_group_size = query<std::size_t>(cl().GetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
          .max_group_shape = {shape[0], shape[1], shape[2]},
          .base_alignment = query<cl_uint>(cl().GetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / CHAR_BIT,
          .has_doubles = has_extension(device, "cl_khr_fp64"),
          .architecture = architecture_of(device)};
}

class Accelerator : public backend::HardwareDevice {
 public:
  Accelerator(Owned<cl_context> context, cl_device_id device)
      : context_(std::move(context)), device_(device), properties_(properties_of(device)) {}

  ~Accelerator() override {
    for (const Entry& entry : queues_) cl().Finish.attempt(entry.queue.get());
  }

  [[nodiscard]] cl_device_id id() const { return device_; }
  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(context_.get()); }
  [[nodiscard]] Backend backend() const override { return Backend::opencl; }
  [[nodiscard]] const DeviceProperties& properties() const override { return properties_; }

  std::shared_ptr<backend::Memory> allocate(const backend::MemoryRequest& request) override {
    static_assert(static_cast<int>(MemoryFlags::alloc_host_ptr) == CL_MEM_ALLOC_HOST_PTR);
    // Core does the first copy, and keeps the host to its flags after that.
    const auto flags = static_cast<cl_mem_flags>(request.flags) & (CL_MEM_COPY_HOST_PTR - 1);
    cl_int status = CL_SUCCESS;
    cl_mem memory =
        request.bytes == 0 ? nullptr : cl().CreateBuffer(context_.get(), flags, request.bytes, request.host, &status);
    if (status != CL_SUCCESS) check(status, request.description());
    if (request.host == nullptr) return std::make_shared<Memory>(memory);
    // The user may free the array once the buffer is gone, and queued commands may work in it.
    return {new Memory(memory), [this](const Memory* gone) {
              for (const Entry& entry : all_queues()) cl().Finish.attempt(entry.queue.get());
              delete gone;
            }};
  }

  std::shared_ptr<backend::Program> build(const Source& source) override {
    return build_program(context_.get(), device_, source);
  }

  std::shared_ptr<backend::Queue> make_queue(std::uint64_t /*id*/) override {
    return track(create(cl().CreateCommandQueue, context_.get(), device_, CL_QUEUE_PROFILING_ENABLE));
  }

  void wait() override {
    for (const Entry& entry : all_queues()) call(cl().Finish, entry.queue.get());
  }

  std::shared_ptr<backend::Memory> adopt_memory(std::uintptr_t handle, std::size_t bytes) override {
    auto* const memory = std::bit_cast<cl_mem>(handle);
    check_context("buffer", query<cl_context>(cl().GetMemObjectInfo, memory, CL_MEM_CONTEXT));
    const auto size = query<std::size_t>(cl().GetMemObjectInfo, memory, CL_MEM_SIZE);
    if (bytes > size) fail(Errc::invalid_argument, "cannot adopt {} bytes of a buffer that has {}", bytes, size);
    call(cl().RetainMemObject, memory);
    return std::make_shared<Memory>(memory);
  }

  std::shared_ptr<backend::Queue> adopt_queue(std::uintptr_t handle) override {
    auto* const queue = std::bit_cast<cl_command_queue>(handle);
    if (queue == nullptr) fail(Errc::invalid_argument, "cannot adopt a null queue");
    check_context("queue", query<cl_context>(cl().GetCommandQueueInfo, queue, CL_QUEUE_CONTEXT));
    const auto properties = query<cl_command_queue_properties>(cl().GetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 ||
        query<cl_device_id>(cl().GetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != device_) {
      fail(Errc::invalid_argument, "cannot adopt a queue that is out of order or of another device");
    }
    call(cl().RetainCommandQueue, queue);
    return track(queue);
  }

 private:
  struct Entry {
    std::shared_ptr<_cl_command_queue> queue;
    std::weak_ptr<backend::Queue> user;
  };

  std::vector<Entry> all_queues() {
    const std::scoped_lock lock(mutex_);
    return queues_;
  }

  void check_context(std::string_view what, cl_context context) const {
    if (context == context_.get()) return;
    fail(Errc::invalid_argument,
         "cannot adopt a {} of another context; open the device with opencl::adopt(context, device)", what);
  }

  std::shared_ptr<backend::Queue> track(cl_command_queue queue) {
    constexpr std::size_t most_abandoned = 16;
    const std::shared_ptr<_cl_command_queue> shared(queue, Release());
    auto user = opencl::make_queue(shared, reads_);
    const std::scoped_lock lock(mutex_);
    const auto is_abandoned = [](const Entry& entry) { return entry.user.expired(); };
    if (static_cast<std::size_t>(std::ranges::count_if(queues_, is_abandoned)) >= most_abandoned) {
      const auto oldest = std::ranges::find_if(queues_, is_abandoned);
      call(cl().Finish, oldest->queue.get());
      queues_.erase(oldest);
    }
    queues_.push_back({shared, user});
    return user;
  }

  Owned<cl_context> context_;
  cl_device_id device_;
  DeviceProperties properties_;
  std::mutex mutex_;
  std::vector<Entry> queues_;
  PendingReads reads_;
};

}  // namespace

Device open_device(std::string_view which) {
  cl_device_id device = select_device(which);
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, query<cl_context_properties>(cl().GetDeviceInfo, device, CL_DEVICE_PLATFORM), 0};
  Owned<cl_context> context(create(cl().CreateContext, properties.data(), 1, &device, nullptr, nullptr));
  return backend::wrap(std::make_unique<Accelerator>(std::move(context), device));
}

Device adopt(cl_context context, cl_device_id device) {
  if (context == nullptr ||
      std::ranges::count(query<std::vector<cl_device_id>>(cl().GetContextInfo, context, CL_CONTEXT_DEVICES), device) ==
          0) {
    fail(Errc::invalid_argument, "cannot adopt a device that is not in the context");
  }
  call(cl().RetainContext, context);
  return backend::wrap(std::make_unique<Accelerator>(Owned<cl_context>(context), device));
}

cl_device_id device_id(const Device& device) {
  static_cast<void>(native(device));  // refuses another backend's
  return static_cast<const Accelerator&>(*detail::Access::state(device)->backend).id();
}

}  // namespace simgpu::opencl
