#include "module/module.hpp"

#include <algorithm>

#include "module/digest.hpp"
#include "module/encoding.hpp"
#include "support/files.hpp"

namespace simgpu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dependency, path, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Module, language, interface, bitcode, files, dependencies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TranslationUnit, language, name, bitcode, log, files, dependencies)

Dependency Dependency::of(std::string path) {
  std::error_code absent;
  const auto text = std::filesystem::is_regular_file(path, absent) ? read_file(path) : std::nullopt;
  return {std::move(path), text ? simgpu::digest(*text) : std::string()};
}

bool Inputs::is_current() const {
  return std::ranges::all_of(dependencies, [](const Dependency& file) { return Dependency::of(file.path) == file; });
}

std::string encode(const Module& module) { return to_cbor(module); }

std::optional<Module> decode_module(std::string_view bytes) { return from_cbor<Module>(bytes); }

std::string encode(const TranslationUnit& unit) { return to_cbor(unit); }

std::optional<TranslationUnit> decode_unit(std::string_view bytes) { return from_cbor<TranslationUnit>(bytes); }

}  // namespace simgpu
