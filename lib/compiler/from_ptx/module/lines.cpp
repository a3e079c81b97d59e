#include "compiler/from_ptx/module/lines.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/clang/inputs.hpp"
#include "compiler/clang/toolkit.hpp"
#include "compiler/llvm_version.hpp"
#include "ptx/interface.hpp"

namespace simgpu::ptx {
namespace {

bool is_library_file(const std::filesystem::path& path) {
  const std::string normal = path.lexically_normal();
  const auto has = [&](const char* part) { return normal.find(part) != std::string::npos; };
  const bool is_of_package =
      has("-packages/triton/") || has("-packages/nvidia/") || (has("-packages/numba") && !has("/tests/"));
  return compiler::is_library_header(path) || is_of_package || (has("/targets/") && has("-linux/include/")) ||
         compiler::is_toolkit(path.parent_path()) || compiler::is_toolkit(path.parent_path().parent_path());
}

std::array<unsigned, 3> take_position(llvm::StringRef text) {
  std::array<unsigned, 3> position{};
  for (unsigned& number : position) (text = text.ltrim()).consumeInteger(10, number);
  return position;
}

/// A variable in a function has that function's name before its own.
std::string short_name(const std::string& symbol) {
  const std::string name = name_of(symbol);
  return symbol.starts_with("_ZZ") ? name.substr(name.rfind(':') + 1) : name;
}

}  // namespace

Lines::Lines(llvm::Module& module, const std::string& name)
    : builder_(module),
      own_file_(builder_.createFile(name, "")),
      unit_(builder_.createCompileUnit(llvm::dwarf::DW_LANG_C_plus_plus_14, own_file_, "simgpu", false, "", 0)) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

void Lines::begin_unit(std::span<const Statement> statements) {
  files_.clear();
  strings_.clear();
  for (const Statement& statement : statements) {
    if (statement.kind != Statement::Kind::directive || statement.operands.empty()) continue;
    const llvm::StringRef text = statement.operands[0].text;
    if (statement.has("file")) {
      // LLVM may write the folder and the name apart.
      llvm::SmallVector<llvm::StringRef> parts;
      text.split(parts, '"');
      std::filesystem::path path;
      for (std::size_t i = 1; i < parts.size(); i += 2) path /= parts[i].str();
      files_[take_position(text)[0]] = {builder_.createFile(path.string(), ""), is_library_file(path)};
    }
    if (!statement.has("section") || !text.contains("debug_str")) continue;
    std::string* string = nullptr;
    for (llvm::StringRef line : llvm::split(statement.operands[0].value, '\n')) {
      line = line.trim();
      if (line.consume_back(":")) string = &strings_[line.str()];
      if (string == nullptr || !line.consume_front(".b8")) continue;
      for (const llvm::StringRef digits : llvm::split(line, ',')) {
        if (unsigned char letter = 0; !digits.trim().getAsInteger(10, letter) && letter != 0)
          *string += static_cast<char>(letter);
      }
    }
  }
}

llvm::DISubprogram* Lines::subprogram(const std::string& name, llvm::DIFile* file, unsigned line) {
  return builder_.createFunction(unit_, name_of(name), "", file, line,
                                 builder_.createSubroutineType(builder_.getOrCreateTypeArray({})), line,
                                 llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
}

void Lines::begin_function(llvm::Function& function, const Statement& head, std::span<const Statement> body) {
  const auto first = std::ranges::find_if(body, [](const Statement& each) {
    return each.kind == Statement::Kind::directive && each.has("loc") && !each.operands.empty();
  });
  const Position start = first != body.end() ? take_position(first->operands[0].text) : Position{};
  const bool has_source = files_.contains(start[0]);
  function_ = subprogram(function.getName().str(), has_source ? files_[start[0]].node : own_file_,
                         has_source ? start[1] : head.line);
  function.setSubprogram(function_);
  is_kernel_ = head.has("entry");
  latest_.clear();
  last_of_user_ = nullptr;
  // Line 0 leaves a finding to the caller's line.
  current_ = files_.empty() || is_kernel_ ? nullptr : llvm::DILocation::get(function.getContext(), 0, 0, function_);
  if (has_source) take(*first);
}

llvm::DILocation* Lines::locate(const Position& at, const std::string& function, llvm::DILocation* caller) {
  const File& file = files_.at(at[0]);
  if (file.is_library && (caller != nullptr || last_of_user_ != nullptr))
    return caller != nullptr ? caller : last_of_user_;
  llvm::DILocalScope* scope = function_;
  if (caller != nullptr) {
    llvm::DISubprogram*& known = inlined_[{function, file.node}];
    if (known == nullptr) known = subprogram(function, file.node, at[1]);
    scope = known;
  } else if (file.node != function_->getFile()) {
    scope = builder_.createLexicalBlockFile(scope, file.node);
  }
  auto* made = llvm::DILocation::get(scope->getContext(), file.is_library && !is_kernel_ ? 0 : at[1], at[2] & 0xffff,
                                     scope, caller);
  if (file.is_library) return made;
  used_files_.insert(file.node->getFilename().str());
  return last_of_user_ = made;
}

// Such as `.loc 2 107 3, function_name $L__info_string0, inlined_at 1 5 9`. The caller's own `.loc` has come before.
void Lines::take(const Statement& loc) {
  if (loc.operands.empty()) return;
  const llvm::StringRef text = loc.operands[0].text;
  const Position at = take_position(text);
  if (!files_.contains(at[0])) return;
  llvm::DILocation* caller = nullptr;
  if (const Position call = take_position(text.split("inlined_at").second); files_.contains(call[0]) && call[1] != 0)
    caller = latest_.contains(call) ? latest_[call] : locate(call, "", nullptr);
  if (at[1] == 0) {
    if (caller != nullptr) current_ = caller;
    return;
  }
  const auto name = strings_.find(text.split("function_name").second.split(',').first.trim().str());
  current_ = latest_[at] = locate(at, name != strings_.end() ? name->second : "", caller);
}

llvm::DILocation* Lines::of(const Statement& instruction) const {
  return current_ != nullptr ? current_
                             : llvm::DILocation::get(function_->getContext(), instruction.line, 0, function_);
}

llvm::DIType* Lines::type_of(const Declaration& declared) {
  const unsigned encoding = declared.kind == 'f' ? llvm::dwarf::DW_ATE_float : llvm::dwarf::DW_ATE_unsigned;
  return builder_.createBasicType(declared.bits == 8 ? "byte" : declared.kind + std::to_string(declared.bits),
                                  declared.bits, encoding);
}

void Lines::describe(llvm::GlobalVariable& variable, const Declaration& declared) {
  variable.addDebugInfo(builder_.createGlobalVariableExpression(unit_, short_name(declared.name), "", own_file_, 0,
                                                                type_of(declared), true));
}

void Lines::describe(llvm::AllocaInst& variable, const Declaration& declared) {
  llvm::DILocalVariable* node = builder_.createAutoVariable(function_, declared.name, function_->getFile(),
                                                            function_->getLine(), type_of(declared));
  compiler::declare_variable(builder_, &variable, node, builder_.createExpression(),
                             llvm::DILocation::get(variable.getContext(), function_->getLine(), 0, function_),
                             variable.getParent()->getTerminator());
}

std::set<std::string> Lines::finish() {
  builder_.finalize();
  return used_files_;
}

}  // namespace simgpu::ptx
