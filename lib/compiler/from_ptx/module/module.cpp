#include "compiler/from_ptx/module/module.hpp"

#include "compiler/from_ptx/module/body.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "core/signature.hpp"
#include "ptx/interface.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace simgpu::ptx {
namespace {

using Statements = std::span<const Statement>;

bool is_directive(const Statement& statement, const char* word) {
  return statement.kind == Statement::Kind::directive && statement.has(word);
}

/// A function's head ends with directives that are only the interface's.
bool concerns_launches(const Statement& statement) {
  return std::ranges::any_of(
      std::array{"maxntid", "reqntid", "maxnreg", "minnctapersm", "maxnctapersm", "noreturn", "pragma",
                 "explicitcluster", "reqnctapercluster", "maxclusterrank", "blocksareclusters"},
      [&](const char* word) { return is_directive(statement, word); });
}

/// Takes the function at the start of `rest` out of it.
void take_function(ModuleParts& parts, Statements& rest) {
  const Statement& head = rest.front();
  llvm::Function* function = parts.symbols.add_function(parts.scopes, head);
  rest = {std::find_if_not(rest.begin() + 1, rest.end(), concerns_launches), rest.end()};
  if (rest.empty() || rest.front().kind != Statement::Kind::open_scope) return;
  int depth = 0;
  const auto end = std::ranges::find_if(rest, [&](const Statement& each) {
    depth += int{each.kind == Statement::Kind::open_scope} - int{each.kind == Statement::Kind::close_scope};
    return depth == 0;
  });
  if (head.has("extern")) throw Malformed("an external function with a body");
  if (!function->isDeclaration() && !head.has("weak"))
    throw Malformed(fmt::format("a second definition of `{:.100}`", head.operands[0].text));
  // A bracket that is left open takes in the rest, so the statement that has it must get the blame.
  if (end == rest.end()) parts.line = rest.back().line;
  if (end == rest.end()) throw Malformed("a bracket that is left open, or the end of the text inside a function");
  if (function->isDeclaration()) translate_body(parts, *function, head, {rest.begin() + 1, end});
  rest = {end + 1, rest.end()};
}

void take_unit(ModuleParts& parts, Statements rest) {
  parts.lines.begin_unit(rest);
  parts.scopes.assign(1, {});
  while (!rest.empty()) {
    const Statement& statement = rest.front();
    const auto is = [&](const char* word) { return is_directive(statement, word); };
    parts.line = statement.line;
    if (is("entry") || is("func")) {
      take_function(parts, rest);
      continue;
    }
    rest = rest.subspan(1);
    if (is("address_size") && (statement.operands.empty() || statement.operands[0].text != "64"))
      throw Malformed("addresses that are not of 64 bits");
    if (is("texref") || is("surfref") || is("samplerref"))
      throw Malformed("a reference to a texture or a surface, which CUDA no longer has");
    if (is("global") || is("const") || is("shared")) {
      for (const Operand& name : statement.operands) parts.symbols.add_variable(parts.scopes, statement, name);
    } else if (is("alias") && statement.operands.size() == 2) {
      auto& names = parts.scopes.back().names;
      const Register target = names.lookup(statement.operands[1].text);
      names[statement.operands[0].text] = target;
    } else if (!is("version") && !is("target") && !is("address_size") && !is("file") && !is("section") &&
               !is("pragma")) {
      throw Malformed(fmt::format("`{:.100}` outside any function",
                                  statement.kind >= Statement::Kind::open_scope ? "a brace" : statement.name()));
    }
  }
}

/// The simulator passes only numbers of 64 bits as it passes pointers.
Interface export_interface(llvm::Module& ir, Statements statements) {
  Interface interface = read_interface(statements);
  for (llvm::GlobalObject& object : ir.global_objects()) {
    if (!object.isDeclaration()) object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (Signature& kernel : interface.kernels) {
    llvm::Function* function = ir.getFunction(kernel.symbol);
    if (function == nullptr || function->isDeclaration() || function->arg_size() != kernel.parameters.size())
      throw Malformed(fmt::format("a kernel `{:.100}` whose name something else has too", kernel.symbol));
    function->setLinkage(llvm::GlobalValue::ExternalLinkage);
    for (const llvm::Argument& argument : function->args()) {
      if (!argument.getType()->isPointerTy() || argument.hasByValAttr())
        kernel.parameters[argument.getArgNo()].kind = Parameter::Kind::value;
    }
  }
  std::erase_if(interface.variables, [&](DeviceVariable& variable) {
    llvm::GlobalVariable* global = ir.getNamedGlobal(variable.symbol);
    if (global == nullptr || global->isDeclaration()) return true;
    global->setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable.size = ir.getDataLayout().getTypeAllocSize(global->getValueType());
    return false;
  });
  return interface;
}

/// Triton's kernels all require a size of block, which CUDA C++ does not, and share one array.
void name_tritons_memory(llvm::Module& ir, const Interface& interface) {
  llvm::GlobalVariable* array = ir.getNamedGlobal("global_smem");
  const auto requires_size = [](const Signature& kernel) { return kernel.required_group[0] != 0; };
  if (array != nullptr && array->isDeclaration() && std::ranges::all_of(interface.kernels, requires_size))
    array->setName(tritons_memory);
}

}  // namespace

Module translate_module(const Source& source) {
  const std::string& name = source.options.name;
  const std::vector<Statement> statements = parse(source.text);
  llvm::LLVMContext context;
  llvm::Module ir("", context);
  compiler::set_nvptx_target(ir, "nvptx64-nvidia-cuda");
  Table table(ir);
  Lines lines(ir, name);
  Symbols symbols(ir, lines);
  ModuleParts parts{table, lines, symbols};
  Module module;
  module.language = Language::cuda;
  try {
    for (auto first = statements.begin(); first != statements.end();) {
      const auto end = std::find_if(first + 1, statements.end(),
                                    [](const Statement& each) { return is_directive(each, "version"); });
      take_unit(parts, {std::exchange(first, end), end});
    }
    module.interface = export_interface(ir, statements);
    name_tritons_memory(ir, module.interface);
  } catch (const Malformed& mistake) {
    lines.finish();
    const auto all = lines_of(source.text);
    fail(Errc::compile_failed, "{}:{}: error: it has {}\n{:5} | {:.200}", name, parts.line, mistake.what(), parts.line,
         parts.line - 1 < all.size() ? without_line_end(all[parts.line - 1]) : "");
  }
  const auto files = lines.finish();
  if (files.empty()) module.files[name] = source.text;
  for (const std::string& file : files) {
    std::error_code absent;
    const bool is_readable = std::filesystem::is_regular_file(file, absent) &&
                             std::filesystem::file_size(file, absent) <= limit::source_bytes.value();
    module.files[file] = is_readable ? read_file(file).value_or("") : "";
    if (is_readable) module.dependencies.push_back(Dependency::of(file));
  }
  compiler::remove_unused(ir);
  table.link();
  compiler::verify(ir, "reading PTX");
  module.bitcode = compiler::write_bitcode(ir);
  return module;
}

}  // namespace simgpu::ptx
