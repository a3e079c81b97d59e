#include "compiler/portable_ptx.hpp"

#include <llvm/Support/Base64.h>

#include "compiler/clang/clang.hpp"
#include "compiler/compiler.hpp"
#include "module/digest.hpp"
#include "module/object_file.hpp"
#include "support/fail.hpp"

namespace simgpu::compiler {
namespace {

constexpr llvm::StringLiteral object_mark = "// simgpu-object ";

}  // namespace

std::string make_portable_ptx(const TranslationUnit& unit, unsigned architecture, bool is_whole) {
  std::string text;
  try {
    text = make_ptx(link({&unit, 1}), known_architecture(fmt::format("sm_{}", architecture)));
  } catch (const Error& error) {
    if (is_whole && error.code() != Errc::unsupported) throw;
    text = fmt::format("// Only the simulator can run this module.\n.version 8.0\n.target sm_{}\n.address_size 64\n",
                       architecture);
  }
  const std::string object = write_object_file({ObjectFile::Kind::object, {unit}});
  return fmt::format("{}{}{} {}\n", text, object_mark.data(), digest(llvm::StringRef(text).trim()),
                     llvm::encodeBase64(object));
}

std::vector<TranslationUnit> units_behind(std::string_view ptx) {
  std::vector<TranslationUnit> units;
  for (llvm::StringRef rest = ptx; !rest.trim().empty();) {
    const auto [text, trailer] = rest.split(object_mark);
    const auto [line, after] = trailer.split('\n');
    const auto [expected, code] = line.trim().split(' ');
    std::vector<char> bytes;
    if (expected != digest(text.trim()) || llvm::errorToBool(llvm::decodeBase64(code, bytes))) return {};
    std::ranges::move(read_object_file({bytes.data(), bytes.size()}, "the PTX's object").units,
                      std::back_inserter(units));
    rest = after;
  }
  return units;
}

}  // namespace simgpu::compiler
