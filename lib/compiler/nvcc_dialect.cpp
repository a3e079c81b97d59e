#include "compiler/nvcc_dialect.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <vector>

#include "compiler/mending.hpp"

namespace simgpu::compiler {
namespace {

/// A `%` that begins the name of a special register needs no second one.
void escape_registers(std::string& text, std::size_t line_start) {
  static const llvm::Regex bare("([^%])%([a-z_]{3})");
  const std::size_t length = text.find('\n', line_start) - line_start;
  std::string line = text.substr(line_start, length);
  while (bare.match(line)) line = bare.sub("\\1%%\\2", line);
  text.replace(line_start, length, line);
}

/// A shared variable's type may have a constructor, which nothing runs. A first value of its own is still an error.
void drop_constructor(std::string& text, std::size_t name) {
  constexpr std::string_view keyword = "__shared__";
  const std::size_t start = declaration_start(text, name);
  const std::string_view declaration = std::string_view(text).substr(start, text.find(';', name) - start);
  const std::size_t at = declaration.rfind(keyword, name - start);
  if (at == std::string::npos || declaration.find_first_of("={", name - start) != std::string::npos) return;
  static const llvm::Regex is_static("(^|[^A-Za-z0-9_])static[^A-Za-z0-9_]");
  const llvm::StringRef own_line = declaration.substr(declaration.rfind('\n', at) + 1);
  text.replace(start + at, keyword.size(), is_static.match(own_line) ? "__shared_2" : "__shared_1");
}

/// Where the constructor is no constant expression, the declaration becomes that of a type, and the name a reference.
void drop_dynamic_constructor(std::string& text, std::size_t name) {
  static const llvm::Regex mended(
      "^(.*)(__shared_1|static[[:space:]]+__shared_2|__shared_2[[:space:]]+static)([^;]*)$");
  static const llvm::Regex declarator("^([A-Za-z0-9_]+)([^,;]*);");
  const std::size_t start = declaration_start(text, name);
  const std::string before = text.substr(start, name - start);
  llvm::SmallVector<llvm::StringRef> head;
  llvm::SmallVector<llvm::StringRef> tail;
  if (!mended.match(before, &head) || !declarator.match(llvm::StringRef(text).substr(name), &tail)) return;
  text.replace(
      start, name - start + tail[0].size(),
      (head[1] + "typedef" + head[3] + "__simgpu_type_" + tail[0] + " __SIMGPU_SHARED(" + tail[1] + ");").str());
}

/// nvcc preprocesses before it compiles, so there a macro may stand for `#pragma unroll`.
void quote_pragma(std::string& text, std::size_t place) {
  static const llvm::Regex pragma("^#[[:space:]]*pragma[[:space:]]+([^\r\n\\\"/]*)");
  llvm::SmallVector<llvm::StringRef> parts;
  if (pragma.match(llvm::StringRef(text).substr(place), &parts))
    text.replace(place, parts[0].size(), ("_Pragma(\"" + parts[1] + "\")").str());
}

bool is_of_launch(llvm::StringRef error) {
  return error.starts_with("reference to __global__ function") || error.starts_with("no matching function for call to");
}

/// `name` is where the kernel's name begins, after any namespaces. simgpu/device_runtime.h explains the wrapper.
void wrap_launch(std::string& text, std::size_t name) {
  constexpr llvm::StringLiteral wrapper = "__SIMGPU_CHILD(";
  static const llvm::Regex launch("^[A-Za-z0-9_:]+[[:space:]]*(<[^;{}]*>)?[[:space:]]*<<<");
  const auto is_of_name = [](char next) { return llvm::isAlnum(next) || next == '_' || next == ':'; };
  while (name != 0 && is_of_name(text[name - 1])) --name;
  const llvm::StringRef rest = llvm::StringRef(text).substr(name);
  if (!launch.match(rest) || llvm::StringRef(text).take_front(name).ends_with(wrapper)) return;
  const std::size_t end_of_configuration = rest.find(">>>", rest.find("<<<"));
  int depth = 0;
  for (std::size_t at = rest.find('(', end_of_configuration); at < rest.size(); ++at) {
    depth += static_cast<int>(rest[at] == '(') - static_cast<int>(rest[at] == ')');
    if (depth != 0) continue;
    text.insert(name + at, ")").insert(name, wrapper);
    return;
  }
}

/// A specialisation of a template that is for both sides may name one side, or none.
void specialize_for_both_sides(std::string& text, std::size_t name) {
  static const llvm::Regex head("^.*template[[:space:]]*<[[:space:]]*>");
  const std::size_t start = declaration_start(text, name);
  llvm::SmallVector<llvm::StringRef> parts;
  if (!head.match(llvm::StringRef(text).slice(start, name), &parts)) return;
  const std::size_t end = start + parts[0].size();
  if (!llvm::StringRef(text).substr(end).starts_with(both_sides)) text.insert(end, both_sides);
}

/// A call with dependent arguments finds a member of a dependent base class. `error` quotes the member.
void qualify_member(std::string& text, std::size_t place, llvm::StringRef error) {
  if (llvm::StringRef(text).substr(place).starts_with(error.split('\'').second.split('\'').first))
    text.insert(place, "this->");
}

void mend(std::string& text, std::size_t place, llvm::StringRef error) {
  if (error.starts_with("invalid % escape in inline assembly")) escape_registers(text, text.rfind('\n', place) + 1);
  if (error.starts_with("initialization is not supported for __shared__")) drop_constructor(text, place);
  if (error.starts_with("dynamic initialization is not supported")) drop_dynamic_constructor(text, place);
  if (error.starts_with("expected expression")) quote_pragma(text, place);
  if (error.starts_with("explicit qualification required to use member")) qualify_member(text, place, error);
  if (is_of_launch(error)) wrap_launch(text, place);
  // `alignas` may follow `__shared__`.
  if (error.starts_with("an attribute list cannot appear here") && text.compare(place, 7, "alignas") == 0)
    text.replace(place, 7, "__ALGN_");
}

}  // namespace

bool mend_nvcc_dialect(std::string_view log, MendedFiles& files) {
  bool has_mended = false;
  for (const std::vector<Diagnostic>& parts : errors_in(log)) {
    const llvm::StringRef error = parts.front().message;
    const auto mend_it = [&](std::string& text, std::size_t place) { mend(text, place, error); };
    has_mended |= edit_at(files, parts.front(), mend_it);
    const bool may_be_in_macro = is_of_launch(error) || error.starts_with("expected expression");
    for (const Diagnostic& note : parts) {
      if (may_be_in_macro && note.message.starts_with("expanded from macro"))
        has_mended |= edit_at(files, note, mend_it);
      if (note.message == "candidate template ignored: target attributes do not match")
        has_mended |= edit_at(files, parts.front(), specialize_for_both_sides);
    }
  }
  return has_mended;
}

void restore_shared_variables(llvm::Module& ir) {
  constexpr unsigned shared_space = 3;
  for (llvm::GlobalVariable& old : llvm::make_early_inc_range(ir.globals())) {
    if (old.getSection() != "simgpu_shared") continue;
    auto* shared = new llvm::GlobalVariable(ir, old.getValueType(), false, old.getLinkage(),
                                            llvm::UndefValue::get(old.getValueType()), "", &old,
                                            llvm::GlobalValue::NotThreadLocal, shared_space);
    shared->takeName(&old);
    shared->setAlignment(old.getAlign());
    shared->setComdat(old.getComdat());
    shared->copyMetadata(&old, 0);
    old.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(shared, old.getType()));
    old.eraseFromParent();
  }
}

}  // namespace simgpu::compiler
