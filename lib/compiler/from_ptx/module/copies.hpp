#pragma once

#include <llvm/IR/Function.h>

namespace simgpu::ptx {

/// PTX copies a struct word by word, with its padding. This gives such stores `moves_note` and `copies_note`, so that
/// padding that was never written is no finding.
void note_copies(llvm::Function& function);

}  // namespace simgpu::ptx
