#include <array>
#include <charconv>

#include <cxxabi.h>
#include <cstdlib>
#include "cuda/kernel.hpp"
#include "cuda/memory.hpp"
#include "cuda/open.hpp"
#include "cuda/program.hpp"
#include "cuda/queue.hpp"
#include "cuda/runtime_support.hpp"
#include "support/fail.hpp"

namespace simgpu::cuda {
namespace {

enum DeviceAttribute : std::uint8_t {
  max_threads = 1,
  max_block_x = 2,  // y and z follow
  max_grid_x = 5,
  shared_bytes = 8,
  constant_bytes = 9,
  multiprocessors = 16,
  resident_threads = 39,
  major_version = 75,
  minor_version = 76,
  shared_bytes_on_request = 97,
  resident_blocks = 106,
};

std::size_t attribute(int device, int which) {
  int value = 0;
  driver().device_attribute(&value, which, device);
  return value;
}

DeviceProperties properties_of(int device) {
  std::array<char, 256> name{};
  driver().device_name(name.data(), name.size() - 1, device);
  std::size_t memory = 0;
  driver().device_memory(&memory, device);
  const auto shape = [&](int x) {
    return std::array{attribute(device, x), attribute(device, x + 1), attribute(device, x + 2)};
  };
  return {.name = name.data(),
          .vendor = "NVIDIA",
          .compute_units = attribute(device, multiprocessors),
          .global_memory_bytes = memory,
          .max_allocation_bytes = memory,
          .constant_memory_bytes = attribute(device, constant_bytes),
          .local_memory_bytes = attribute(device, shared_bytes),
          .shared_memory_bytes = attribute(device, shared_bytes_on_request),
          .private_memory_bytes = std::size_t{512} << 10,
          .max_group_size = attribute(device, max_threads),
          .max_group_shape = shape(max_block_x),
          .max_grid_shape = shape(max_grid_x),
          .resident_items_per_unit = attribute(device, resident_threads),
          .resident_groups_per_unit = attribute(device, resident_blocks),
          .base_alignment = 256,
          .architecture = fmt::format("sm_{}{}", attribute(device, major_version), attribute(device, minor_version))};
}

/// Like the CUDA runtime, simgpu keeps it until the process ends: making it again takes a third of a second.
Context primary_context(int device) {
  Context context = nullptr;
  driver().retain_primary_context(&context, device);
  return context;
}

class Gpu : public backend::HardwareDevice {
 public:
  explicit Gpu(int device)
      : properties_(properties_of(device)),
        architecture_(architecture_number(properties_.architecture)),
        context_(primary_context(device)),
        staging_(context_),
        support_(make_runtime_support(context_, properties_)) {}

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(context_); }
  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] const DeviceProperties& properties() const override { return properties_; }

  std::shared_ptr<backend::Memory> allocate(const backend::MemoryRequest& request) override {
    return std::make_shared<OwnMemory>(context_, request);
  }

  std::shared_ptr<backend::Program> build(const Source& source) override {
    return std::make_shared<Program>(context_, properties_, build_code(source, architecture_), source.language);
  }

  std::shared_ptr<backend::Queue> make_queue(std::uint64_t /*id*/) override {
    const InContext current(context_);
    Stream stream = nullptr;
    driver().create_stream(&stream, 0);
    return cuda::make_queue(context_, staging_, stream, true);
  }

  void wait() override {
    const InContext current(context_);
    driver().synchronize_context();
  }

  std::shared_ptr<backend::Memory> adopt_memory(std::uintptr_t handle, std::size_t bytes) override {
    const InContext current(context_);
    Pointer start = 0;
    std::size_t size = 0;
    if (driver().address_range.status(&start, &size, handle) != success || bytes > start + size - handle) {
      fail(Errc::invalid_argument, "cannot adopt {} bytes at {:#x}: they are not within one CUDA allocation", bytes,
           handle);
    }
    return std::make_shared<Memory>(handle);
  }

  std::shared_ptr<backend::Queue> adopt_queue(std::uintptr_t handle) override {
    const InContext current(context_);
    Context owner = nullptr;
    driver().stream_context(std::bit_cast<Stream>(handle), &owner);
    if (owner != context_)
      fail(Errc::invalid_argument, "cannot adopt a stream that is not in this GPU's primary context");
    return cuda::make_queue(context_, staging_, std::bit_cast<Stream>(handle), false);
  }

  std::shared_ptr<backend::Kernel> adopt_function(const detail::GlobalFunction& function,
                                                  Signature& signature) override {
    const InContext current(context_);
    const auto [status, handle, symbol] = function.resolve(function.pointer);
    if (status != success) fail_with(status, "finding a __global__ function of the program");
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                      std::free);
    signature.symbol = symbol;
    signature.name = without_anonymous_namespaces(name ? name.get() : symbol);
    return std::make_shared<Kernel>(nullptr, static_cast<CUfunc_st*>(handle), signature, Language::cuda, properties_);
  }

  backend::RuntimeSupport* runtime_support() override { return support_.get(); }

 private:
  DeviceProperties properties_;
  unsigned architecture_;
  Context context_;
  Staging staging_;
  std::unique_ptr<backend::RuntimeSupport> support_;
};

int count_devices() {
  driver().init(0);
  int count = 0;
  driver().device_count(&count);
  return count;
}

}  // namespace

Device open_device(std::string_view which) {
  int ordinal = 0;
  const auto [end, error] = std::from_chars(which.begin(), which.end(), ordinal);
  if (!which.empty() && (error != std::errc() || end != which.end() || ordinal < 0)) {
    fail(Errc::invalid_argument, "\"cuda:{}\" is no device's name; write cuda, or cuda:N with N from 0", which);
  }
  const int count = count_devices();
  if (ordinal >= count) {
    fail(Errc::unavailable, "there is no device cuda:{}, since the driver sees {}; check CUDA_VISIBLE_DEVICES", ordinal,
         count);
  }
  int device = 0;
  driver().device(&device, ordinal);
  return backend::wrap(std::make_unique<Gpu>(device));
}

std::vector<std::string> device_names() {
  std::vector<std::string> names;
  try {
    for (const int count = count_devices(); std::ssize(names) < count;)
      names.push_back(fmt::format("cuda:{}", names.size()));
  } catch (const Error&) {
    return {};
  }
  return names;
}

}  // namespace simgpu::cuda
