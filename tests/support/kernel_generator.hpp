#pragma once

#include <string>

namespace simgpu::test {

/// A generated kernel is named `k`, and its one parameter is a buffer of this many words for each work-item.
inline constexpr int generated_words = 4;
inline constexpr int generated_group = 32, generated_items = 4 * generated_group;

struct KernelKind {
  bool is_cuda = false;
  /// A tame kernel has no race and no undefined behaviour, and only operations whose results both languages fix. A wild
  /// one also has a few statements that may be defects.
  bool is_wild = false;
};

std::string generate_kernel(unsigned seed, KernelKind kind);

}  // namespace simgpu::test
