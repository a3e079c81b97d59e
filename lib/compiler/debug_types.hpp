/// The source's own types, read from debug information: the IR has lost their names, signs and pointees.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include "core/signature.hpp"

namespace simgpu::compiler {

/// A null `type` is `void`.
DataType describe_type(const llvm::DIType* type);

/// What an array holds, through all its dimensions. Any other type is its own element.
const llvm::DIType* element_type(const llvm::DIType* type);

/// What a pointer or a reference refers to.
const llvm::DIType* pointee_type(const llvm::DIType* type);

struct TypeLayout {
  bool is_record = false;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;  ///< 1 for a record that declares none, since it may be packed.
};

/// Of the type, or of what it points to if it is a pointer.
TypeLayout layout_behind(const llvm::DIType* type);

bool is_const(const llvm::DIType* type);

/// The template arguments of a `simgpu::Dense` or `simgpu::Viewer`: its rank, which is 0 for any other type, and its
/// element.
std::pair<std::size_t, const llvm::DIType*> viewer_arguments(const llvm::DIType* type);

/// The keyword that C needs before the type's name, such as "struct ".
std::string_view tag_of(const llvm::DIType* type);

}  // namespace simgpu::compiler
