/// For calls of LLVM that no input should make fail.
#pragma once

#include <llvm/Support/Error.h>

#include "support/fail.hpp"

namespace simgpu::sim {

inline void expect(llvm::Error error) {
  if (error) fail_internally(llvm::toString(std::move(error)));
}

template <class T>
T expect(llvm::Expected<T> result) {
  if (!result) expect(result.takeError());
  return std::forward<T>(*result);
}

}  // namespace simgpu::sim
