#include "dropin/cuda/objects/modules.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/compiler.hpp"
#include "module/embedded_code.hpp"

namespace simgpu::cudart {
namespace {

/// What is linked into one program: one object's code, or all the relocatable code of an executable or a library.
struct Image {
  std::vector<const char*> objects;
  std::shared_ptr<backend::Program> loaded;
};

struct KernelEntry {
  Image* image;
  const char* symbol;
  std::unique_ptr<Function> function{};
};

struct VariableEntry {
  Image* image;
  const char* symbol;
  std::size_t size;
  bool is_managed;
  std::uintptr_t address = 0;  ///< Of its allocation, once it has one.
};

struct Registry {
  std::map<const void*, Image> images;  // by the code, or for relocatable code by the library
  std::map<const void*, KernelEntry> kernels;
  std::map<std::uintptr_t, VariableEntry> variables;
  std::set<const void*> libraries_with_format_1;
  bool has_unloaded_managed = false;
};

/// As Clang lays it out.
struct CodeWrapper {
  std::int32_t magic, version;
  const char* code;
};

const void* library_of(const void* address) {
  Dl_info library{};
  ::dladdr(address, &library);
  return library.dli_fbase;
}

void** register_code(const void* key, const void* wrapper) {
  const std::scoped_lock lock(runtime_lock());
  Image& image = lasting<Registry>().images[key];
  image.objects.push_back(static_cast<const CodeWrapper*>(wrapper)->code);
  if (host_format_of(image.objects.back()) == 1)
    lasting<Registry>().libraries_with_format_1.insert(library_of(wrapper));
  return reinterpret_cast<void**>(&image);
}

Module link(const Image& image) {
  std::vector<TranslationUnit> units;
  for (const char* code : image.objects) std::ranges::move(read_embedded_code(code).units, std::back_inserter(units));
  return compiler::link(units);
}

std::map<std::string, std::byte*> managed_variables_of(const Image& image) {
  std::map<std::string, std::byte*> managed;
  for (const auto& [address, entry] : lasting<Registry>().variables) {
    if (entry.image == &image && entry.is_managed) managed[entry.symbol] = std::bit_cast<std::byte*>(address);
  }
  return managed;
}

backend::Program& load(Image& image) {
  if (!image.loaded) image.loaded = simulation().support().load_sharing(link(image), managed_variables_of(image));
  return *image.loaded;
}

const Allocation& allocation_of(VariableEntry& entry) {
  if (entry.address != 0) return *allocation_near(entry.address);
  backend::Program& program = load(*entry.image);
  const auto& variables = program.interface().variables;
  const auto found = std::ranges::find(variables, entry.symbol, &DeviceVariable::symbol);
  if (found == variables.end()) refuse(cudaErrorInvalidSymbol, "the device's code has no variable {}", entry.symbol);
  const Allocation& allocation = add_variable(found->name, program.variable(*found), found->size, entry.is_managed);
  entry.address = allocation.address;
  return allocation;
}

/// Any kernel may be given a pointer to one.
void load_managed_variables() {
  auto& all = lasting<Registry>();
  if (!std::exchange(all.has_unloaded_managed, false)) return;
  for (auto& [address, entry] : all.variables) {
    if (entry.is_managed) allocation_of(entry);
  }
}

}  // namespace

Function& function_of(const void* kernel) {
  auto& kernels = lasting<Registry>().kernels;
  const auto known = kernels.find(kernel);
  require(known != kernels.end(), "the pointer is no kernel's",
          kernel == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle);
  load_managed_variables();
  auto& [image, symbol, function] = known->second;
  if (function) return *function;
  backend::Program& program = load(*image);
  const auto& signatures = program.interface().kernels;
  const auto found = std::ranges::find(signatures, symbol, &Signature::symbol);
  if (found == signatures.end()) refuse(cudaErrorInvalidDeviceFunction, "the device's code has no kernel {}", symbol);
  const auto code = program.kernel(*found);
  const std::size_t room =
      limits().local_memory_bytes - std::min(limits().local_memory_bytes, code->static_local_bytes());
  function = std::make_unique<Function>(
      Function{{simulation().state(), code, *found, Language::cuda}, room, architecture_of(image->objects.front())});
  return *function;
}

std::optional<backend::CudaRuntime::Registration> registration_of(const void* kernel) {
  const auto& kernels = lasting<Registry>().kernels;
  const auto known = kernels.find(kernel);
  if (known == kernels.end()) return std::nullopt;
  const auto load_apart = [&image = *known->second.image](backend::RuntimeSupport& device) {
    const std::scoped_lock lock(runtime_lock());
    if (const auto managed = managed_variables_of(image); !managed.empty()) {
      fail(Errc::unsupported, "code that has a __managed__ variable ({}) runs only on the device of Device::open()",
           managed.begin()->first);
    }
    return device.load(link(image));
  };
  return {{known->second.image, known->second.symbol, load_apart}};
}

const Allocation& variable_of(const void* symbol) {
  auto& variables = lasting<Registry>().variables;
  const auto known = variables.find(number_of(symbol));
  require(known != variables.end(), "the symbol is no __device__ or __constant__ variable", cudaErrorInvalidSymbol);
  return allocation_of(known->second);
}

void load_managed_variable_at(std::uintptr_t address) {
  auto& variables = lasting<Registry>().variables;
  const auto next = variables.upper_bound(address);
  if (next == variables.begin()) return;
  auto& [start, entry] = *std::prev(next);
  if (entry.is_managed && address - start < entry.size) allocation_of(entry);
}

bool has_format_1(const void* code) {
  const void* library = library_of(code);
  const std::scoped_lock lock(runtime_lock());
  return lasting<Registry>().libraries_with_format_1.contains(library);
}

void unload_modules() {
  auto& all = lasting<Registry>();
  for (auto& [pointer, entry] : all.kernels) entry.function.reset();
  for (auto& [address, entry] : all.variables) entry.address = 0;
  for (auto& [key, image] : all.images) image.loaded.reset();
  all.has_unloaded_managed = true;
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

// Clang's code calls these.
extern "C" {

SIMGPU_API void** __cudaRegisterFatBinary(void* wrapper) { return register_code(wrapper, wrapper); }

SIMGPU_API void __simgpu_register_relocatable(void (*register_names)(void**), void* wrapper, void* /*id*/,
                                              void (* /*callback*/)(void*)) {
  register_names(register_code(library_of(wrapper), wrapper));
}

SIMGPU_API void __cudaRegisterFatBinaryEnd(void** /*image*/) {}

/// `simgpu cc` links libraries so that they are never unloaded, and a static destructor may still launch.
SIMGPU_API void __cudaUnregisterFatBinary(void** /*image*/) {}

SIMGPU_API int __cudaRegisterFunction(void** image, const void* kernel, const char* symbol) {
  const std::scoped_lock lock(runtime_lock());
  lasting<Registry>().kernels.try_emplace(kernel, KernelEntry{reinterpret_cast<Image*>(image), symbol});
  return 0;
}

SIMGPU_API void __cudaRegisterVar(void** image, const void* variable, const char* symbol, const char* /*name*/,
                                  int /*is_extern*/, std::size_t size, int /*is_constant*/, int is_managed) {
  const std::scoped_lock lock(runtime_lock());
  auto& all = lasting<Registry>();
  all.variables.try_emplace(number_of(variable),
                            VariableEntry{reinterpret_cast<Image*>(image), symbol, size, is_managed != 0});
  all.has_unloaded_managed |= is_managed != 0;
}
}
