// The functions with which a program's objects register their device code as it starts.
#include "dropin/cuda/objects/fat_binary.hpp"
#include "dropin/cuda/objects/images.hpp"
#include "dropin/cuda/objects/process.hpp"
#include "module/embedded_code.hpp"

namespace simgpu::cudart {
namespace {

/// As Clang and nvcc lay it out.
struct CodeWrapper {
  std::int32_t magic, version;
  const char* code;
  const char* const* parts;  ///< In version 2, the fat binaries that nvcc has linked into `code`, and then null.
};

void** register_code(const void* key, const void* wrapper) {
  const std::scoped_lock lock(runtime_lock());
  const auto& own = *static_cast<const CodeWrapper*>(wrapper);
  Image& image = lasting<Registry>().images[key];
  if (!is_fat_binary(own.code)) {
    image.objects.push_back(own.code);
    if (host_format_of(own.code) == 1) lasting<Registry>().libraries_with_format_1.insert(library_of(wrapper));
    return reinterpret_cast<void**>(&image);
  }
  image.linked = own.code;
  if (own.version != 2) {
    image.fat_binaries.push_back(own.code);
  } else {
    for (const char* const* part = own.parts; *part != nullptr; ++part) image.fat_binaries.push_back(*part);
  }
  return reinterpret_cast<void**>(&image);
}

Image& image_of(void** handle) { return *reinterpret_cast<Image*>(handle); }

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

extern "C" {

SIMGPU_API void** __cudaRegisterFatBinary(void* wrapper) { return register_code(wrapper, wrapper); }

SIMGPU_API void __simgpu_register_relocatable(void (*register_names)(void**), void* wrapper, void* /*id*/,
                                              void (* /*callback*/)(void*)) {
  register_names(register_code(library_of(wrapper), wrapper));
}

SIMGPU_API void __cudaRegisterFatBinaryEnd(void** /*image*/) {}

/// `simgpu cc` links libraries so that they are never unloaded, and a static destructor may still launch. nvcc does
/// not.
SIMGPU_API void __cudaUnregisterFatBinary(void** handle) {
  if (image_of(handle).fat_binaries.empty() || is_exiting()) return;
  const std::scoped_lock lock(runtime_lock());
  const auto& images = lasting<Registry>().images;
  remove_image(
      std::ranges::find_if(images, [&](const auto& each) { return &each.second == &image_of(handle); })->first);
}

SIMGPU_API int __cudaRegisterFunction(void** handle, const void* kernel, const char* symbol) {
  const std::scoped_lock lock(runtime_lock());
  add_kernel(image_of(handle), kernel, symbol);
  return 0;
}

SIMGPU_API void __cudaRegisterVar(void** handle, const void* variable, const char* symbol, const char* /*name*/,
                                  int /*is_extern*/, std::size_t size, int /*is_constant*/, int is_managed) {
  const std::scoped_lock lock(runtime_lock());
  add_variable(image_of(handle), number_of(variable), symbol, size, is_managed != 0);
}

/// nvcc's code reaches a managed variable through `pointer`, and calls `__cudaInitModule` before it first does.
SIMGPU_API void __cudaRegisterManagedVar(void** handle, void** pointer, const char* /*address*/, const char* symbol,
                                         int /*is_extern*/, std::size_t size) {
  const std::scoped_lock lock(runtime_lock());
  *pointer = add_managed_variable(image_of(handle), symbol, size);
}

SIMGPU_API char __cudaInitModule(void** handle) {
  const cudaError_t code = api([&] {
    for (const auto& [symbol, key] : image_of(handle).variables) variable_of(std::bit_cast<const void*>(key));
  });
  return code == cudaSuccess ? 1 : 0;
}
}
