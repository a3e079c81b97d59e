/// Reading Clang's log, and editing the text at the places that it names.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

#include "compiler/nvcc_dialect.hpp"

namespace simgpu::compiler {

inline constexpr llvm::StringLiteral both_sides = " __host__ __device__ ";

struct Diagnostic {
  std::string file;
  std::size_t line = 0, column = 0;
  llvm::StringRef message{};
};

/// Each of the log's errors, followed by its notes.
std::vector<std::vector<Diagnostic>> errors_in(std::string_view log);

/// Has `change` edit the file, given the offset of the diagnostic's place. Returns whether the text has changed.
bool edit_at(MendedFiles& files, const Diagnostic& at, llvm::function_ref<void(std::string&, std::size_t)> change);

inline std::size_t declaration_start(const std::string& text, std::size_t name) {
  return text.find_last_of(";{}", name) + 1;
}

}  // namespace simgpu::compiler
