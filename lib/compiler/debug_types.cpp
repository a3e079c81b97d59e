#include "compiler/debug_types.hpp"

#include <llvm/BinaryFormat/Dwarf.h>

namespace simgpu::compiler {
namespace {

namespace dwarf = llvm::dwarf;
using ScalarKind = ElementType::Kind;

bool is_qualifier(const llvm::DIType* type) {
  return type != nullptr &&
         (type->getTag() == dwarf::DW_TAG_const_type || type->getTag() == dwarf::DW_TAG_volatile_type ||
          type->getTag() == dwarf::DW_TAG_restrict_type);
}

const llvm::DIType* base_of(const llvm::DIType* type) {
  if (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) return derived->getBaseType();
  const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
  return composite != nullptr ? composite->getBaseType() : nullptr;
}

const llvm::DIType* canonical(const llvm::DIType* type) {
  while (is_qualifier(type) || (type != nullptr && type->getTag() == dwarf::DW_TAG_typedef)) type = base_of(type);
  return type;
}

std::string name_of(const llvm::DIType* type) {
  while (is_qualifier(type)) type = base_of(type);
  if (type == nullptr) return "void";
  if (!type->getName().empty()) return type->getName().str();
  switch (type->getTag()) {
    case dwarf::DW_TAG_pointer_type: return name_of(base_of(type)) + '*';
    case dwarf::DW_TAG_reference_type: return name_of(base_of(type)) + '&';
    case dwarf::DW_TAG_array_type: return name_of(base_of(type)) + "[]";
    case dwarf::DW_TAG_subroutine_type: return "function";
    default: return "unnamed type";
  }
}

ElementType scalar_of(const llvm::DIType* type) {
  type = canonical(type);
  if (type == nullptr) return {};
  const bool has_lanes = type->getTag() == dwarf::DW_TAG_array_type || type->getTag() == dwarf::DW_TAG_enumeration_type;
  if (has_lanes && base_of(type) != nullptr) return scalar_of(base_of(type));
  const std::size_t size = type->getSizeInBits() / 8;
  const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(type);
  switch (basic != nullptr ? basic->getEncoding() : 0) {
    case dwarf::DW_ATE_boolean: return {ScalarKind::boolean, size};
    case dwarf::DW_ATE_float: return {ScalarKind::floating, size};
    case dwarf::DW_ATE_signed:
    case dwarf::DW_ATE_signed_char: return {ScalarKind::signed_integer, size};
    case dwarf::DW_ATE_unsigned:
    case dwarf::DW_ATE_unsigned_char:
    case dwarf::DW_ATE_UTF: return {ScalarKind::unsigned_integer, size};
    default: return {ScalarKind::opaque, size};
  }
}

/// Returns false for a type that may hold any numbers.
bool add_members(const llvm::DIType* type, std::vector<ElementType>& members) {
  type = canonical(element_type(type));
  if (type == nullptr || type->getTag() == dwarf::DW_TAG_union_type || type->isForwardDecl()) return false;
  const auto* record = llvm::dyn_cast<llvm::DICompositeType>(type);
  ElementType number = scalar_of(type);
  if (number.kind == ScalarKind::opaque && record != nullptr) {
    return llvm::all_of(record->getElements(), [&](const llvm::DINode* node) {
      const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
      return member == nullptr || member->isStaticMember() || add_members(member->getBaseType(), members);
    });
  }
  if (number.kind == ScalarKind::opaque) number = {ScalarKind::unsigned_integer, sizeof(void*)};
  if (!llvm::is_contained(members, number)) members.push_back(number);
  return true;
}

}  // namespace

DataType describe_type(const llvm::DIType* type) {
  const llvm::DIType* plain = canonical(type);
  DataType described{name_of(type), plain != nullptr ? plain->getSizeInBits() / 8 : 0, scalar_of(type)};
  if (described.scalar.kind == ScalarKind::opaque && !add_members(type, described.members)) described.members.clear();
  return described;
}

const llvm::DIType* element_type(const llvm::DIType* type) {
  const llvm::DIType* plain = canonical(type);
  if (plain == nullptr || plain->getTag() != dwarf::DW_TAG_array_type || plain->isVector()) return type;
  return element_type(base_of(plain));
}

const llvm::DIType* pointee_type(const llvm::DIType* type) { return base_of(canonical(type)); }

TypeLayout layout_behind(const llvm::DIType* type) {
  if (canonical(type) != nullptr && canonical(type)->getTag() == dwarf::DW_TAG_pointer_type) type = pointee_type(type);
  const llvm::DIType* plain = canonical(type);
  if (plain == nullptr) return {};
  const bool is_record = llvm::isa<llvm::DICompositeType>(plain) && !plain->isVector() &&
                         plain->getTag() != dwarf::DW_TAG_enumeration_type;
  const std::uint64_t size = plain->getSizeInBits() / 8;
  while (type != plain && type->getAlignInBytes() == 0) type = base_of(type);
  if (type->getAlignInBytes() != 0) return {is_record, size, type->getAlignInBytes()};
  return {is_record, size, is_record ? 1 : size};
}

bool is_const(const llvm::DIType* type) {
  for (; type != canonical(type); type = base_of(type)) {
    if (type->getTag() == dwarf::DW_TAG_const_type) return true;
  }
  return false;
}

std::pair<std::size_t, const llvm::DIType*> viewer_arguments(const llvm::DIType* type) {
  const auto* dense = llvm::dyn_cast_or_null<llvm::DICompositeType>(canonical(type));
  const llvm::StringRef name = dense != nullptr ? dense->getIdentifier() : "";
  if (!name.starts_with("_ZTSN6simgpu5DenseI") && !name.starts_with("_ZTSN6simgpu6ViewerI")) return {};
  const auto arguments = dense->getTemplateParams();
  const auto* rank =
      llvm::mdconst::extract<llvm::ConstantInt>(llvm::cast<llvm::DITemplateValueParameter>(arguments[1])->getValue());
  return {rank->getZExtValue(), arguments[0]->getType()};
}

std::string_view tag_of(const llvm::DIType* type) {
  while (is_qualifier(type)) type = base_of(type);
  switch (type != nullptr ? type->getTag() : dwarf::DW_TAG_null) {
    case dwarf::DW_TAG_structure_type: return "struct ";
    case dwarf::DW_TAG_union_type: return "union ";
    case dwarf::DW_TAG_enumeration_type: return "enum ";
    default: return "";
  }
}

}  // namespace simgpu::compiler
