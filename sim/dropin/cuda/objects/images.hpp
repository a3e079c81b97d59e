/// The registry behind modules.hpp, which only that and the functions that register code use.
#pragma once

#include <map>
#include <set>

#include "dropin/cuda/objects/modules.hpp"

namespace simgpu::cudart {

/// What is linked into one program: one object's code, all the relocatable code of an executable or a library, or a
/// module of the driver's. It has only one of the first three members.
struct Image {
  std::vector<const char*> objects{};       ///< From `simgpu cc`.
  std::vector<const char*> fat_binaries{};  ///< From nvcc.
  std::optional<Module> given{};
  const char* linked = nullptr;  ///< What nvcc has made of the fat binaries.
  std::optional<Registers> registers{};
  std::map<std::string, std::uintptr_t> variables{};  ///< Their keys in the registry, by symbol.
  std::map<std::string, const void*> kernels{};
  std::vector<std::shared_ptr<std::byte>> pages{};  ///< Of managed variables that the program has no memory for.
  std::shared_ptr<backend::Program> loaded{};
};

struct KernelEntry {
  Image* image;
  std::string symbol;
  std::unique_ptr<Function> function{};
};

struct VariableEntry {
  Image* image;
  std::string symbol;
  std::size_t size;
  bool is_managed;
  std::uintptr_t address = 0;  ///< Of its allocation, once it has one.
};

struct Registry {
  std::map<const void*, Image>
      images;  ///< By the code, for relocatable code by the library, or by the driver's handle.
  std::map<const void*, KernelEntry> kernels;
  std::map<std::uintptr_t, VariableEntry> variables;  ///< A managed one's key is its memory.
  std::set<const void*> libraries_with_format_1;
  HandleTable<bool> handles;  ///< For what has no address in the program.
  bool has_unloaded_managed = false;
};

void add_kernel(Image& image, const void* key, const std::string& symbol);
void add_variable(Image& image, std::uintptr_t key, const std::string& symbol, std::size_t size, bool is_managed);
/// For a managed variable of PTX. Returns its memory.
void* add_managed_variable(Image& image, const std::string& symbol, std::size_t size);
backend::Program& load(Image& image);
void remove_image(const void* key);

/// The executable or shared library that has the address.
const void* library_of(const void* address);

}  // namespace simgpu::cudart
