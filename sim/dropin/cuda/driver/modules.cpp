// Modules and libraries.
#include "dropin/cuda/objects/modules.hpp"
#include <cstring>
#include "dropin/cuda/driver/call.hpp"
#include "dropin/cuda/objects/fat_binary.hpp"
#include "support/files.hpp"

namespace simgpu::cudart {
namespace {

template <class Option>
void check_list(unsigned count, const Option* options, void** values) {
  require(count == 0 || (options != nullptr && values != nullptr), "the list of options is null");
}

/// Of the options of a compilation, only the logs matter here.
class JitOptions {
 public:
  JitOptions() = default;
  JitOptions(unsigned count, const CUjit_option* options, void** values) {
    check_list(count, options, values);
    for (unsigned i = 0; i < count; ++i) slots_[options[i]] = &values[i];
  }

  void write_logs(std::string_view error) const {
    if (slots_.contains(CU_JIT_WALL_TIME)) *slots_.at(CU_JIT_WALL_TIME) = nullptr;
    write_log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, error);
  }

 private:
  void write_log(CUjit_option buffer, CUjit_option size, std::string_view text) const {
    if (!slots_.contains(buffer) || !slots_.contains(size)) return;
    auto* log = static_cast<char*>(*slots_.at(buffer));
    const auto room = static_cast<unsigned>(number_of(*slots_.at(size)));
    if (log == nullptr || room == 0) return;
    const std::size_t length = text.copy(log, room - 1);
    log[length] = '\0';
    *slots_.at(size) = std::bit_cast<void*>(length);
  }

  std::map<CUjit_option, void**> slots_;
};

std::string bytes_of(const char* file) {
  require(file != nullptr, "the file's name is null");
  auto bytes = read_file(file);
  if (!bytes) refuse(as<cudaError_t>(CUDA_ERROR_FILE_NOT_FOUND), "cannot read {}: {}", file, last_system_error());
  return std::move(*bytes);
}

std::string_view bytes_at(const void* image) {
  require(image != nullptr, "the image is null");
  return image_at(image);
}

Module compile_text(const std::string& text, const JitOptions& options) try {
  Module module = compile_ptx(text);
  options.write_logs("");
  return module;
} catch (const Error& error) {
  if (error.code() != Errc::compile_failed) throw;
  options.write_logs(error.what());
  simulation().note(error.what());
  throw Failure(is_ptx(text) ? cudaErrorInvalidPtx : cudaErrorInvalidKernelImage, error.what());
}

const void* load_image(std::string_view image, const JitOptions& options) {
  return load_module(compile_text(ptx_in(image), options), registers_in(image));
}

void list_kernels(CUlibrary library, std::span<CUkernel> room) {
  const std::vector<const void*> all = kernels_in(library);
  for (std::size_t i = 0; i < std::min(all.size(), room.size()); ++i) room[i] = as<CUkernel>(all[i]);
}

/// What it makes is its inputs' PTX, one after the other.
struct Link {
  void add(CUjitInputType type, std::string_view bytes, const char* name) {
    // The simulator has the device runtime's functions, as far as it has them at all.
    if (type == CU_JIT_INPUT_LIBRARY && name != nullptr && std::strstr(name, "cudadevrt") != nullptr) return;
    text += ptx_in(bytes) + '\n';
  }

  void complete(void** image, std::size_t* size) {
    compile_text(text, options);
    out(image) = text.data();
    if (size != nullptr) *size = text.size() + 1;
  }

  JitOptions options;
  std::string text{};
};

HandleTable<Link>& links() { return lasting<HandleTable<Link>>(); }
Link& link_of(CUlinkState state) { return object_of(links(), state, "a link"); }

}  // namespace

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

CUresult cuModuleLoad(CUmodule* module, const char* file) {
  return with_context([&] { out(module) = as<CUmodule>(load_image(bytes_of(file), {})); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return with_context([&] { out(module) = as<CUmodule>(load_image(bytes_at(image), {})); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  return with_context([&] { out(module) = as<CUmodule>(load_image(bytes_at(image), {count, options, values})); });
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return with_context([&] { out(module) = as<CUmodule>(load_image(bytes_at(image), {})); });
}

CUresult cuModuleUnload(CUmodule module) {
  return with_driver([&] { unload_module(module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return with_context([&] { out(function) = as<CUfunction>(kernel_in(module, name)); });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  return with_context([&] { tell_range(variable_in(module, name), address, bytes); });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return with_driver([&] { out(mode) = CU_MODULE_LAZY_LOADING; });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count,
                           CUlibraryOption* own_options, void** own_values, unsigned own_count) {
  return with_driver([&] {
    check_list(own_count, own_options, own_values);
    out(library) = as<CUlibrary>(load_image(bytes_at(image), {count, options, values}));
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* file, CUjit_option* options, void** values,
                               unsigned count, CUlibraryOption* own_options, void** own_values, unsigned own_count) {
  return with_driver([&] {
    check_list(own_count, own_options, own_values);
    out(library) = as<CUlibrary>(load_image(bytes_of(file), {count, options, values}));
  });
}

CUresult cuLibraryUnload(CUlibrary library) {
  return with_driver([&] { unload_module(library); });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return with_context([&] {
    kernels_in(library);
    out(module) = as<CUmodule>(library);
  });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return with_driver([&] { out(kernel) = as<CUkernel>(kernel_in(library, name)); });
}

CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
  return with_driver([&] { out(count) = kernels_in(library).size(); });
}

CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned room, CUlibrary library) {
  return with_driver([&] { list_kernels(library, {&out(kernels), room}); });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library, const char* name) {
  return with_context([&] { tell_range(variable_in(library, name), address, bytes); });
}

CUresult cuLibraryGetManaged(CUdeviceptr* address, size_t* bytes, CUlibrary library, const char* name) {
  return with_driver([&] { tell_range(variable_in(library, name), address, bytes); });
}

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state) {
  return with_context([&] { out(state) = as<CUlinkState>(links().add({{count, options, values}})); });
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t size, const char* name,
                       unsigned count, CUjit_option* options, void** values) {
  return with_context([&] {
    check_list(count, options, values);
    link_of(state).add(type, {&out(static_cast<char*>(data)), size}, name);
  });
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* file, unsigned count, CUjit_option* options,
                       void** values) {
  return with_context([&] {
    check_list(count, options, values);
    link_of(state).add(type, bytes_of(file), file);
  });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size) {
  return with_context([&] { link_of(state).complete(image, size); });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return with_driver([&] { destroy(links(), state, "a link"); });
}
