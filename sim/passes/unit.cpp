#include "passes/unit.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "checks/sync_operation.h"
#include "compiler/inputs.hpp"
#include "runtime/abi.hpp"

namespace simgpu::sim {
namespace {

constexpr llvm::StringLiteral variable_tag = "simgpu.variable";
constexpr llvm::StringLiteral site_tag = "simgpu.site";

llvm::MDNode* to_tag(llvm::LLVMContext& context, std::size_t number) {
  return llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(Builder(context).getInt64(number)));
}

std::size_t from_tag(const llvm::MDNode& tag) {
  return llvm::mdconst::extract<llvm::ConstantInt>(tag.getOperand(0))->getZExtValue();
}

}  // namespace

Unit::Unit(llvm::Module& module, const Module& whole, const Signature& kernel, const BuildMode& mode)
    : ir(module),
      program(whole),
      signature(kernel),
      checks(mode.checks),
      checked(checks.any()),
      debug(mode.debug),
      shares_host_memory(mode.shares_host_memory) {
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
  if (lines.empty()) llvm::StringRef(text->second).split(lines, '\n');
  if (line == 0 || line > lines.size()) return {};
  llvm::StringRef found = lines[line - 1].rtrim('\r');
  found.consume_front("\xEF\xBB\xBF");
  constexpr std::size_t longest = 1000;  // generated source may be one huge line
  return found.take_front(longest).str();
}

std::vector<SourceLocation> Unit::frames_of(const llvm::Instruction& instruction) const {
  std::vector<SourceLocation> frames;
  for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
    const std::string file = at->getFilename().str();
    frames.push_back({file, at->getLine(), at->getColumn(), at->getScope()->getSubprogram()->getName().str(),
                      line_of(file, at->getLine())});
  }
  const auto in_library = [&](const SourceLocation& frame) {
    return frame.line == 0 || (compiler::is_library_header(frame.file) && !program.files.contains(frame.file));
  };
  const auto own = std::ranges::find_if_not(frames, in_library);
  if (own != frames.end()) frames.erase(frames.begin(), own);
  if (frames.empty()) frames.push_back({.function = signature.name});
  return frames;
}

SiteId Unit::add_site(const llvm::Instruction& at, Site details) {
  details.frames = frames_of(at);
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

llvm::CallInst* call_named(Builder& builder, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments) {
  std::vector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::Module* module = builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module->getOrInsertFunction(name.str(), llvm::FunctionType::get(result, types, false)),
                            arguments);
}

bool is_call_of(const llvm::Value* value, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

bool is_declaration(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(primitive::uninitialized);
}

bool is_wait(const llvm::Value* value) {
  return is_call_of(value, primitive::sync) || is_call_of(value, primitive::barrier);
}

std::uint32_t operation_of(const llvm::CallInst& wait) {
  if (is_call_of(&wait, primitive::barrier)) return sync_barrier;
  return static_cast<std::uint32_t>(llvm::cast<llvm::ConstantInt>(wait.getArgOperand(0))->getZExtValue());
}

bool calls_untrusted_code(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && !call->getCalledFunction()->isDeclaration() &&
         !call->getCalledFunction()->hasFnAttribute(trusted_attribute);
}

std::optional<std::size_t> parameter_of(const Unit& unit, const llvm::Value* pointer) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(pointer);
  if (load == nullptr) return std::nullopt;
  llvm::APInt offset(64, 0);
  const llvm::Value* block =
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(unit.ir.getDataLayout(), offset, true);
  const auto& offsets = unit.image.argument_offsets;
  const auto found = std::ranges::find(offsets, offset.getZExtValue());
  if (!is_call_of(block, primitive::arguments) || found == offsets.end()) return std::nullopt;
  const auto index = static_cast<std::size_t>(found - offsets.begin());
  if (unit.signature.parameters[index].kind == Parameter::Kind::value) return std::nullopt;
  return index;
}

bool observes_others(const llvm::Instruction& instruction) {
  if (is_call_of(&instruction, primitive::fence) || llvm::isa<llvm::FenceInst>(instruction)) return true;
  return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty();
}

llvm::CallInst* call_service(Builder& builder, llvm::StringRef name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments, std::optional<SiteId> site) {
  llvm::CallInst* call = call_named(builder, service_prefix + name, result, arguments);
  if (site) call->setMetadata(site_tag, to_tag(builder.getContext(), *site));
  return call;
}

std::optional<SiteId> site_of_service(const llvm::CallInst& call) {
  const llvm::MDNode* tag = call.getMetadata(site_tag);
  if (tag == nullptr) return std::nullopt;
  return static_cast<SiteId>(from_tag(*tag));
}

llvm::Instruction* rarely(llvm::Value* condition, llvm::Instruction* before) {
  llvm::MDNode* weights = llvm::MDBuilder(before->getContext()).createUnlikelyBranchWeights();
  return llvm::SplitBlockAndInsertIfThen(condition, before, false, weights);
}

llvm::Value* context_of(Builder& builder) { return builder.GetInsertBlock()->getParent()->arg_end() - 2; }

llvm::Value* item_of(Builder& builder) { return builder.GetInsertBlock()->getParent()->arg_end() - 1; }

llvm::Value* mailbox_member(Builder& builder, std::size_t offset) {
  llvm::Value* boxes = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, mailboxes));
  llvm::Value* own = builder.CreateMul(item_of(builder), builder.getInt64(sizeof(Mailbox)));
  return builder.CreatePtrAdd(boxes, builder.CreateAdd(own, builder.getInt64(offset)));
}

llvm::Value* load_fixed(Builder& builder, llvm::Type* type, llvm::Value* base, std::size_t offset) {
  llvm::LoadInst* load = builder.CreateLoad(type, builder.CreatePtrAdd(base, builder.getInt64(offset)));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
  return load;
}

}  // namespace simgpu::sim
