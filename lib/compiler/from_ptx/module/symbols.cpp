#include "compiler/from_ptx/module/symbols.hpp"

#include <llvm/ADT/StringExtras.h>

#include "compiler/from_ptx/expression.hpp"
#include "compiler/ir.hpp"

namespace simgpu::ptx {
namespace {

constexpr std::uint64_t most_initialized_bytes = std::uint64_t{1} << 30;

bool is_linked(const Statement& directive) {
  return directive.has("visible") || directive.has("extern") || directive.has("weak") || directive.has("common");
}

compiler::AddressSpace space_of(const Statement& directive) {
  if (directive.has("shared")) return compiler::local_space;
  return directive.has("const") ? compiler::constant_space : compiler::global_space;
}

/// An i64 or a double, or null if the text is no constant expression.
llvm::Value* constant_of(llvm::LLVMContext& context, llvm::StringRef text) try {
  Builder builder(context);
  return evaluate(builder, "(" + text.str() + ")", [&](llvm::StringRef atom) {
    std::uint64_t number = 32;
    if (atom != "WARP_SZ" && atom.rtrim('U').getAsInteger(0, number)) throw Malformed("no number");
    return builder.getInt64(number);
  });
} catch (const Malformed&) {
  return nullptr;
}

std::optional<std::uint64_t> integer_of(llvm::LLVMContext& context, llvm::StringRef text) {
  if (std::uint64_t plain = 0; !text.getAsInteger(0, plain)) return plain;
  const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant_of(context, text));
  return constant != nullptr ? std::optional(constant->getZExtValue()) : std::nullopt;
}

/// Such as `0xFF00(number)`, which is the number's second byte.
std::optional<std::uint64_t> masked_byte(llvm::LLVMContext& context, llvm::StringRef text) {
  const auto [digits, inside] = text.split('(');
  std::uint64_t mask = 0;
  if (!inside.ends_with(")") || digits.rtrim().getAsInteger(0, mask) || mask == 0) return std::nullopt;
  const int shift = std::countr_zero(mask);
  const auto number = shift % 8 == 0 && mask >> shift == 0xff ? integer_of(context, inside.drop_back()) : std::nullopt;
  return number ? std::optional((*number & mask) >> shift) : std::nullopt;
}

std::optional<std::uint64_t> bits_of(llvm::LLVMContext& context, const Declaration& declared, llvm::StringRef text) {
  std::uint64_t number = 0;
  double real = 0;
  llvm::StringRef digits = text;
  const bool is_single = digits.consume_front_insensitive("0f");
  if ((is_single || digits.consume_front_insensitive("0d")) && !digits.getAsInteger(16, number)) {
    if (declared.kind != 'f' || is_single == (declared.bits == 32)) return number;
    real = is_single ? std::bit_cast<float>(static_cast<std::uint32_t>(number)) : std::bit_cast<double>(number);
  } else if (declared.kind != 'f') {
    const auto byte = masked_byte(context, text);
    return byte ? byte : integer_of(context, text);
  } else if (text.getAsDouble(real)) {
    const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantFP>(constant_of(context, text));
    if (constant == nullptr) return std::nullopt;
    real = constant->getValue().convertToDouble();
  }
  return declared.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(real))
                             : std::bit_cast<std::uint64_t>(real);
}

/// An address that is not aligned comes byte by byte, from `0xFF(address)` to `0xFF00000000000000(address)`. Gives
/// the address, if `parts` begin with those eight.
std::optional<llvm::StringRef> address_in_bytes(llvm::ArrayRef<llvm::StringRef> parts) {
  if (parts.size() < sizeof(std::uint64_t)) return std::nullopt;
  const llvm::StringRef address = parts.front().split('(').second;
  if (!address.ends_with(")")) return std::nullopt;
  for (unsigned byte = 0; byte < sizeof(std::uint64_t); ++byte) {
    const auto [digits, own] = parts[byte].split('(');
    std::uint64_t mask = 0;
    if (own != address || digits.getAsInteger(0, mask) || mask != std::uint64_t{0xff} << 8 * byte) return std::nullopt;
  }
  return address.drop_back();
}

/// The driver supplies these, and the table or the simulator has them with pointers.
llvm::FunctionType* type_of_builtin(llvm::LLVMContext& context, llvm::StringRef name) {
  Builder builder(context);
  llvm::Type* pointer = builder.getPtrTy();
  if (name == "vprintf") return llvm::FunctionType::get(builder.getInt32Ty(), {pointer, pointer}, false);
  if (name == "malloc") return llvm::FunctionType::get(pointer, {builder.getInt64Ty()}, false);
  if (name == "free") return llvm::FunctionType::get(builder.getVoidTy(), {pointer}, false);
  if (name == "cudaGraphSetConditional")
    return llvm::FunctionType::get(builder.getVoidTy(), {pointer, builder.getInt32Ty()}, false);
  if (name != "__assertfail") return nullptr;
  return llvm::FunctionType::get(builder.getVoidTy(),
                                 {pointer, pointer, builder.getInt32Ty(), pointer, builder.getInt64Ty()}, false);
}

}  // namespace

Declaration declared_by(const Statement& directive, const Operand& name) {
  auto declared = declaration_of(directive, name);
  if (!declared) throw Malformed(fmt::format("a declaration of `{:.100}` that has no type, or a bad size", name.text));
  return std::move(*declared);
}

Declaration declared_by(const Statement& parameter) {
  if (parameter.operands.size() != 1) throw Malformed("a parameter with no name");
  Declaration declared = declared_by(parameter, parameter.operands[0]);
  constexpr std::uint64_t most_bytes = 1 << 20;
  if (declared.bytes() == 0 || declared.bytes() > most_bytes || declared.count)
    throw Malformed(fmt::format("the parameter `{:.100}`, of {} bytes", declared.name, declared.bytes()));
  return declared;
}

llvm::Type* passed_type(llvm::LLVMContext& context, std::uint64_t bytes) {
  if (bytes > sizeof(std::uint64_t)) return llvm::PointerType::get(context, 0);
  return llvm::Type::getIntNTy(context, 8 * bytes);
}

bool may_be_pointer(const Declaration& parameter) {
  return parameter.bits == 64 && parameter.bytes() == 8 && parameter.kind != 'f';
}

llvm::Constant* Symbols::element(const RegisterScopes& scopes, const Declaration& declared, llvm::StringRef text) {
  Builder builder(module_.getContext());
  if (const auto bits = bits_of(module_.getContext(), declared, text))
    return builder.getInt(llvm::APInt(64, *bits).zextOrTrunc(declared.bits));
  // Such as `generic(table)+8`.
  auto [name, digits] = text.split('+');
  name = name.trim();
  if (name.consume_front("generic(")) name.consume_back(")");
  const auto offset = integer_of(module_.getContext(), digits.empty() ? "0" : digits);
  for (const RegisterScope& scope : llvm::reverse(scopes)) {
    auto* symbol = llvm::dyn_cast_or_null<llvm::GlobalObject>(scope.names.lookup(name).symbol);
    if (symbol == nullptr || declared.bits != 64 || !offset) continue;
    return llvm::ConstantExpr::getGetElementPtr(
        builder.getInt8Ty(), llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(symbol, builder.getPtrTy()),
        builder.getInt64(*offset));
  }
  throw Malformed(
      fmt::format("the first value `{:.100}`, which is no number and no address of a declared name", text.str()));
}

llvm::Constant* Symbols::first_value(const RegisterScopes& scopes, const Declaration& declared, llvm::StringRef text) {
  llvm::LLVMContext& context = module_.getContext();
  llvm::Type* type = llvm::Type::getIntNTy(context, std::max(declared.bits, 8U));
  const std::uint64_t count = declared.length.value_or(1) * declared.lanes;
  if (text.empty())
    return llvm::Constant::getNullValue(declared.length || count != 1 ? llvm::ArrayType::get(type, count) : type);
  // NVIDIA's assembler also ignores the inner braces, so a short row is not filled up.
  std::vector<llvm::StringRef> parts;
  for (const llvm::StringRef part : llvm::split(text, ',')) parts.push_back(part.trim("{} \t\r\n"));
  std::vector<llvm::Constant*> elements;
  for (llvm::ArrayRef<llvm::StringRef> rest = parts; !rest.empty();) {
    const auto address =
        declared.bits == 8 && !masked_byte(context, rest.front()) ? address_in_bytes(rest) : std::nullopt;
    elements.push_back(address ? element(scopes, {.name = declared.name, .bits = 64}, *address)
                               : element(scopes, declared, rest.front()));
    rest = rest.drop_front(address ? sizeof(std::uint64_t) : 1);
  }
  if ((count != 0 && parts.size() > count) || declared.bytes() > most_initialized_bytes || declared.bits < 8)
    throw Malformed(fmt::format("first values that do not fit `{:.100}`", declared.name));
  if (!declared.length && count == 1) return elements.front();
  if (count != 0) elements.insert(elements.end(), count - parts.size(), llvm::Constant::getNullValue(type));
  if (llvm::any_of(elements, [&](const llvm::Constant* each) { return each->getType() != type; }))
    return llvm::ConstantStruct::getAnon(elements, true);
  return llvm::ConstantArray::get(llvm::ArrayType::get(type, elements.size()), elements);
}

void Symbols::add_variable(RegisterScopes& scopes, const Statement& directive, const Operand& name) {
  const Declaration declared = declared_by(directive, name);
  auto* earlier =
      llvm::dyn_cast_or_null<llvm::GlobalVariable>(is_linked(directive) ? linked_.lookup(declared.name) : nullptr);
  llvm::Value*& symbol = scopes.back().names[declared.name].symbol;
  if (earlier != nullptr && (directive.has("extern") || !earlier->isDeclaration())) {
    symbol = earlier;
    return;
  }
  llvm::Constant* value = first_value(scopes, declared, directive.has("shared") ? "" : name.value);
  auto* made = new llvm::GlobalVariable(module_, value->getType(), false, llvm::GlobalValue::ExternalLinkage,
                                        directive.has("extern") ? nullptr : value, declared.name, nullptr,
                                        llvm::GlobalValue::NotThreadLocal, space_of(directive));
  if (directive.has("shared") && !made->isDeclaration()) made->setInitializer(llvm::UndefValue::get(value->getType()));
  made->setAlignment(llvm::Align(declared.alignment));
  if (!made->isDeclaration()) lines_.describe(*made, declared);
  if (earlier != nullptr) {
    made->takeName(earlier);
    earlier->replaceAllUsesWith(llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(made, earlier->getType()));
  }
  if (is_linked(directive)) linked_[declared.name] = made;
  symbol = made;
}

llvm::FunctionType* Symbols::type_of(const Statement& head) const {
  llvm::LLVMContext& context = module_.getContext();
  if (auto* builtin = head.has("extern") ? type_of_builtin(context, head.operands[0].text) : nullptr) return builtin;
  if (head.results.size() > 1) throw Malformed("a function with several results");
  llvm::Type* result = head.results.empty() ? llvm::Type::getVoidTy(context)
                                            : passed_type(context, declared_by(head.results[0]).bytes());
  std::vector<llvm::Type*> parameters;
  if (result->isPointerTy()) parameters.push_back(std::exchange(result, llvm::Type::getVoidTy(context)));
  for (const Statement& parameter : head.parameters) {
    const Declaration declared = declared_by(parameter);
    parameters.push_back(head.has("entry") && may_be_pointer(declared) ? llvm::PointerType::get(context, 0)
                                                                       : passed_type(context, declared.bytes()));
  }
  return llvm::FunctionType::get(result, parameters, false);
}

llvm::Function* Symbols::add_function(RegisterScopes& scopes, const Statement& head) {
  const std::string& name = head.operands.at(0).text;
  if (name.empty() || name.starts_with("llvm.") || name.starts_with("simgpu.") || name.starts_with("__simgpu_") ||
      name.starts_with("__ptx_") || name.find('\0') != std::string::npos)
    throw Malformed(fmt::format("a function with the name `{:.100}`", name));
  llvm::Value*& symbol = scopes.back().names[name].symbol;
  if (symbol == nullptr && is_linked(head)) symbol = linked_.lookup(name);
  llvm::FunctionType* type = type_of(head);
  if (symbol == nullptr) symbol = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, name, module_);
  auto* function = llvm::dyn_cast<llvm::Function>(symbol);
  if (function == nullptr || function->getFunctionType() != type)
    throw Malformed(fmt::format("a declaration of `{:.100}` that differs from an earlier one", name));
  if (is_linked(head)) linked_[name] = function;
  return function;
}

}  // namespace simgpu::ptx
