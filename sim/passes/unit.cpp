#include "passes/unit.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

#include <llvm/Analysis/ValueTracking.h>
#include "abi/abi.hpp"
#include "compiler/clang/inputs.hpp"
#include "support/text.hpp"

namespace simgpu::sim {
namespace {

constexpr llvm::StringLiteral variable_tag = "simgpu.variable";

}  // namespace

Unit::Unit(llvm::Module& module, const Module& whole, const Signature& kernel, const BuildMode& mode)
    : ir(module),
      program(whole),
      signature(kernel),
      checks(mode.checks),
      checked(checks.any()),
      debug(mode.debug),
      wanted_tier(mode.tier),
      counts_instructions(mode.counts_instructions),
      formats(mode.formats) {
  image.hooks = mode.hooks;
  static_assert(state_start == 0);
  image.sites.push_back({.frames = {SourceLocation{}}});  // so that no wait has the starting state's number
}

std::vector<llvm::Function*> Unit::functions() const {
  std::vector<llvm::Function*> found;
  for (llvm::Function& function : ir) {
    if (!function.isDeclaration() && !function.hasFnAttribute(trusted_attribute)) found.push_back(&function);
  }
  return found;
}

std::string Unit::line_of(const std::string& file, unsigned line) const {
  const auto text = program.files.find(file);
  if (text == program.files.end()) return {};
  auto& lines = lines_[file];
  if (lines.empty()) lines = lines_of(text->second);
  if (line == 0 || line > lines.size()) return {};
  constexpr std::size_t longest = 1000;  // generated source may be one huge line
  return std::string(without_line_end(lines[line - 1]).substr(0, longest));
}

bool Unit::is_in_library(const SourceLocation& frame) const {
  return compiler::is_library_header(frame.file) && !program.files.contains(frame.file);
}

std::vector<SourceLocation> Unit::frames_of(const llvm::Instruction& instruction) const {
  std::vector<SourceLocation> frames;
  for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
    const std::string file = at->getFilename().str();
    frames.push_back({file, at->getLine(), at->getColumn(), at->getScope()->getSubprogram()->getName().str(),
                      line_of(file, at->getLine())});
  }
  const auto own = std::ranges::find_if(
      frames, [&](const SourceLocation& frame) { return frame.line != 0 && !is_in_library(frame); });
  if (own != frames.end()) frames.erase(frames.begin(), own);
  if (frames.empty()) frames.push_back({.function = signature.name});
  return frames;
}

SiteId Unit::add_site(const llvm::Instruction& at, Site details) {
  if (!speculates()) {
    details.frames = frames_of(at);
    details.is_in_library = is_in_library(details.frames.front());
  }
  image.sites.push_back(std::move(details));
  return static_cast<SiteId>(image.sites.size() - 1);
}

void Unit::declare(llvm::Value& storage, Variable variable) {
  llvm::MDNode* tag = to_tag(ir.getContext(), declared_.size());
  declared_.push_back(std::move(variable));
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&storage)) {
    global->setMetadata(variable_tag, tag);
  } else {
    llvm::cast<llvm::Instruction>(storage).setMetadata(variable_tag, tag);
  }
}

std::optional<Variable> Unit::declaration_of(const llvm::Value& storage) const {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&storage);
  const llvm::MDNode* tag = global != nullptr ? global->getMetadata(variable_tag)
                                              : llvm::cast<llvm::Instruction>(storage).getMetadata(variable_tag);
  if (tag == nullptr) return std::nullopt;
  return declared_[from_tag(*tag)];
}

std::optional<std::uint64_t> argument_offset_of(const Unit& unit, const llvm::Value* pointer) {
  if (const auto* cast = llvm::dyn_cast<llvm::IntToPtrInst>(pointer)) pointer = cast->getOperand(0);
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(pointer);
  if (load == nullptr || load->getDataLayout().getTypeStoreSize(load->getType()) != sizeof(std::uint64_t))
    return std::nullopt;
  llvm::APInt offset(64, 0);
  const llvm::Value* block =
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(unit.ir.getDataLayout(), offset, true);
  return is_call_of(block, primitive::arguments) ? std::optional(offset.getZExtValue()) : std::nullopt;
}

std::uint32_t spaces_of(const Unit& unit, const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> roots;
  llvm::getUnderlyingObjects(pointer, roots, nullptr, 0);
  std::uint32_t spaces = 0;
  for (const llvm::Value* root : roots) {
    const auto placed = unit.placed.find(root);
    if (placed == unit.placed.end()) {
      spaces |= argument_offset_of(unit, root) ? fences_global : fences_local | fences_global;
      continue;
    }
    const Variable::Kind kind = unit.image.variables[placed->second].kind;
    if (kind == Variable::Kind::private_ || kind == Variable::Kind::stack) continue;
    if (kind != Variable::Kind::program) spaces |= fences_local;
    if (kind == Variable::Kind::program || unit.image.has_clusters) spaces |= fences_global;
  }
  return spaces;
}

std::optional<std::size_t> parameter_of(const Unit& unit, const llvm::Value* pointer) {
  const auto offset = argument_offset_of(unit, pointer);
  const auto& offsets = unit.image.argument_offsets;
  const auto found = offset ? std::ranges::find(offsets, *offset) : offsets.end();
  if (found == offsets.end()) return std::nullopt;
  const auto index = static_cast<std::size_t>(found - offsets.begin());
  if (unit.signature.parameters[index].kind == Parameter::Kind::value) return std::nullopt;
  return index;
}

}  // namespace simgpu::sim
