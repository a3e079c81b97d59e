// An object file is CBOR in a frame.
#include "module/object_file.hpp"

#include "module/encoding.hpp"
#include "module/frame.hpp"
#include "support/fail.hpp"

namespace simgpu {
namespace {

constexpr Frame object_frame{"simgpu object ", 1};

struct StoredUnit {
  Language language = Language::opencl;
  std::string name, bitcode;
  std::map<std::string, std::string> files;
};

struct StoredObject {
  ObjectFile::Kind kind = ObjectFile::Kind::object;
  std::vector<StoredUnit> units;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredUnit, language, name, bitcode, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredObject, kind, units)

}  // namespace

bool is_object_file(std::string_view bytes) { return bytes.starts_with(object_frame.magic); }

std::string write_object_file(const ObjectFile& object) {
  StoredObject stored{object.kind, {}};
  for (const TranslationUnit& unit : object.units)
    stored.units.push_back({unit.language, unit.name, unit.bitcode, unit.files});
  return object_frame.wrap(to_cbor(stored));
}

ObjectFile read_object_file(std::string_view bytes, std::string_view what) {
  if (!is_object_file(bytes)) fail(Errc::invalid_module, "{} was not compiled by simgpu", what);
  const auto body = object_frame.unwrap(bytes, what);
  auto stored = body ? from_cbor<StoredObject>(*body) : std::nullopt;
  if (!stored || stored->units.empty() || stored->kind > ObjectFile::Kind::executable)
    fail(Errc::invalid_module, "{} is damaged or cut short; compile it again", what);
  ObjectFile object{stored->kind};
  for (auto& [language, name, bitcode, files] : stored->units)
    object.units.push_back({{std::move(files), {}}, language, std::move(name), std::move(bitcode), {}});
  return object;
}

}  // namespace simgpu
