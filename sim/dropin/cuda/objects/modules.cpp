#include "dropin/cuda/objects/modules.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "compiler/compiler.hpp"
#include "dropin/cuda/objects/fat_binary.hpp"
#include "dropin/cuda/objects/images.hpp"
#include "module/digest.hpp"
#include "module/embedded_code.hpp"

namespace simgpu::cudart {
namespace {

Module link(const Image& image) {
  if (image.given) return *image.given;
  std::string text;
  for (const char* code : image.fat_binaries) {
    // A part that has no PTX, such as the device runtime, matters only if a kernel calls it.
    try {
      text += ptx_in(image_at(code)) + '\n';
    } catch (const Error&) {
      if (text.empty() && code == image.fat_binaries.back()) throw;
    }
  }
  if (!text.empty()) return compile_ptx(text);
  std::vector<TranslationUnit> units;
  for (const char* code : image.objects) std::ranges::move(read_embedded_code(code).units, std::back_inserter(units));
  return compiler::link(units);
}

std::size_t registers_of(Image& image, const std::string& kernel) {
  if (!image.registers) image.registers = image.linked != nullptr ? registers_in(image_at(image.linked)) : Registers();
  const auto found = image.registers->find(kernel);
  return found != image.registers->end() ? found->second : 0;
}

KernelEntry& entry_of(const void* kernel) {
  auto& kernels = lasting<Registry>().kernels;
  const auto known = kernels.find(kernel);
  require(known != kernels.end(), "the pointer is no kernel's",
          kernel == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle);
  return known->second;
}

Image& image_in(const void* module) {
  object_of(lasting<Registry>().handles, module, "a module");
  const auto found = lasting<Registry>().images.find(module);
  require(found != lasting<Registry>().images.end(), "the handle is no module's", cudaErrorInvalidResourceHandle);
  return found->second;
}

std::map<std::string, std::byte*> managed_variables_of(const Image& image) {
  std::map<std::string, std::byte*> managed;
  for (const auto& [address, entry] : lasting<Registry>().variables) {
    if (entry.image == &image && entry.is_managed) managed[entry.symbol] = std::bit_cast<std::byte*>(address);
  }
  return managed;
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

const Signature& signature_of(const void* kernel) {
  const KernelEntry& entry = entry_of(kernel);
  const auto& signatures = load(*entry.image).interface().kernels;
  const auto found = std::ranges::find(signatures, entry.symbol, &Signature::symbol);
  if (found == signatures.end() && !entry.image->fat_binaries.empty())
    throw std::runtime_error(
        fmt::format("kernel {} has no PTX; build its file with PTX, as nvcc's -arch=sm_90 does", entry.symbol));
  if (found == signatures.end())
    refuse(cudaErrorInvalidDeviceFunction, "the device's code has no kernel {}", entry.symbol);
  return *found;
}

bool has_own_stub(const void* kernel) {
  const auto known = lasting<Registry>().kernels.find(kernel);
  return known != lasting<Registry>().kernels.end() && !known->second.image->objects.empty();
}

Function& function_of(const void* kernel) {
  auto& [image, symbol, function] = entry_of(kernel);
  load_managed_variables();
  if (function) return *function;
  const Signature& signature = signature_of(kernel);
  const auto code = load(*image).kernel(signature);
  const std::size_t room =
      limits().local_memory_bytes - std::min(limits().local_memory_bytes, code->static_local_bytes());
  function = std::make_unique<Function>(Function{{simulation().state(), code, signature, Language::cuda},
                                                 room,
                                                 image->objects.empty() ? 0 : architecture_of(image->objects.front()),
                                                 registers_of(*image, symbol)});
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

const Allocation* live_allocation_at(const void* pointer) {
  const std::uintptr_t address = number_of(pointer);
  load_managed_variable_at(address);
  const Allocation* near = allocation_near(address);
  return near != nullptr && near->memory && address - near->address < near->size ? near : nullptr;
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

Module compile_ptx(const std::string& text) {
  return compiler::compile(make_ptx_source(text, {.name = fmt::format("module-{:.6}.ptx", digest(text))}));
}

const void* load_module(Module module, Registers registers) {
  auto& all = lasting<Registry>();
  const auto* handle = std::bit_cast<const void*>(all.handles.add(true));
  Image& image = all.images[handle];
  for (const Signature& kernel : module.interface.kernels)
    add_kernel(image, std::bit_cast<const void*>(all.handles.add(true)), kernel.symbol);
  for (const DeviceVariable& variable : module.interface.variables) {
    if (variable.is_managed) {
      add_managed_variable(image, variable.symbol, variable.size);
    } else {
      add_variable(image, all.handles.add(true), variable.symbol, variable.size, false);
    }
  }
  image.given = std::move(module);
  image.registers = std::move(registers);
  return handle;
}

void unload_module(const void* module) {
  auto& handles = lasting<Registry>().handles;
  const Image& image = image_in(module);
  for (const auto& [symbol, key] : image.kernels) handles.erase(number_of(key));
  for (const auto& [symbol, key] : image.variables) {
    if (handles.find(key) != nullptr) handles.erase(key);
  }
  remove_image(module);
  handles.erase(number_of(module));
}

const void* module_of(const void* kernel) {
  const Image* own = entry_of(kernel).image;
  return std::ranges::find_if(lasting<Registry>().images, [&](const auto& each) { return &each.second == own; })->first;
}

std::vector<const void*> kernels_in(const void* module) {
  std::vector<const void*> all;
  for (const auto& [symbol, key] : image_in(module).kernels) all.push_back(key);
  return all;
}

const void* kernel_in(const void* module, const char* symbol) {
  const auto& kernels = image_in(module).kernels;
  const auto found = kernels.find(&out(symbol));
  if (found == kernels.end()) refuse(cudaErrorSymbolNotFound, "the module has no kernel {}", symbol);
  return found->second;
}

const Allocation& variable_in(const void* module, const char* symbol) {
  const auto& variables = image_in(module).variables;
  const std::string name = &out(symbol);
  auto found = variables.find(name);
  // NVRTC leaves a static variable its plain name, which Clang mangles.
  if (found == variables.end()) found = variables.find(fmt::format("_ZL{}{}", name.size(), name));
  if (found == variables.end()) refuse(cudaErrorSymbolNotFound, "the module has no variable {}", symbol);
  return variable_of(std::bit_cast<const void*>(found->second));
}

void add_kernel(Image& image, const void* key, const std::string& symbol) {
  if (lasting<Registry>().kernels.try_emplace(key, KernelEntry{&image, symbol}).second) image.kernels[symbol] = key;
}

void add_variable(Image& image, std::uintptr_t key, const std::string& symbol, std::size_t size, bool is_managed) {
  auto& all = lasting<Registry>();
  if (all.variables.try_emplace(key, VariableEntry{&image, symbol, size, is_managed}).second)
    image.variables[symbol] = key;
  all.has_unloaded_managed |= is_managed;
}

void* add_managed_variable(Image& image, const std::string& symbol, std::size_t size) {
  if (!image.variables.contains(symbol))
    add_variable(image, number_of(image.pages.emplace_back(sim::allocate_for_mappings(size)).get()), symbol, size,
                 true);
  return std::bit_cast<void*>(image.variables.at(symbol));
}

backend::Program& load(Image& image) {
  if (!image.loaded) image.loaded = simulation().support().load_sharing(link(image), managed_variables_of(image));
  return *image.loaded;
}

void remove_image(const void* key) {
  auto& all = lasting<Registry>();
  const Image& image = all.images.at(key);
  if (image.loaded && !image.pages.empty()) simulation().absorb([] { simulation().state()->backend->wait(); });
  std::erase_if(all.kernels, [&](const auto& each) { return each.second.image == &image; });
  for (const auto& [symbol, variable] : image.variables) {
    const std::uintptr_t address = all.variables.extract(variable).mapped().address;
    if (address != 0) free_allocation(*allocation_near(address));
  }
  all.images.erase(key);
}

const void* library_of(const void* address) {
  Dl_info library{};
  ::dladdr(address, &library);
  return library.dli_fbase;
}

}  // namespace simgpu::cudart
