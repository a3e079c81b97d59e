#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <string>
#include <vector>

#include "jit/build.hpp"
#include "module/module.hpp"
#include "passes/primitives.hpp"

namespace simgpu::sim {

/// One kernel on its way through the passes.
class Unit {
 public:
  Unit(llvm::Module& module, const Module& whole, const Signature& kernel, const BuildMode& mode);

  /// The defined functions that are not trusted.
  [[nodiscard]] std::vector<llvm::Function*> functions() const;

  /// Whether the entry counts out the local ids, so that its loop can be vectorised.
  [[nodiscard]] bool loops_over_ids() const { return !checked && (!image.suspends || runs_in_lockstep); }

  [[nodiscard]] bool speculates() const { return image.tier != Tier::exact; }

  /// The instruction's line in the user's source, and then its callers'.
  [[nodiscard]] std::vector<SourceLocation> frames_of(const llvm::Instruction& instruction) const;
  SiteId add_site(const llvm::Instruction& at, Site details = {});

  /// Remembers what an alloca or a global is, through inlining.
  void declare(llvm::Value& storage, Variable variable);
  [[nodiscard]] std::optional<Variable> declaration_of(const llvm::Value& storage) const;

  llvm::Module& ir;
  const Module& program;
  const Signature& signature;
  const Checks checks;
  const bool checked;
  const bool debug;
  const Tier wanted_tier;
  const bool counts_instructions;
  const std::vector<TexelFormat> formats;
  /// `i32 (ptr frame, i32 state)`, which runs one work-item and returns its next state.
  llvm::Function* item = nullptr;
  /// For a pointer to the start of a variable, its index in the image.
  llvm::DenseMap<const llvm::Value*, std::uint32_t> placed;
  /// The names that `primitive::uninitialized` refers to.
  std::vector<std::string> unset_variables;
  std::vector<bool> restricted;  ///< Whether each parameter is `restrict`.
  bool flushes_subnormals = false;
  bool frees = false;  ///< Whether it may free a block of the heap.
  bool counts_steps = false;
  bool has_atomics = false;
  bool runs_in_lockstep = false;
  std::uint64_t uniform_frame_bytes = 0;
  std::vector<std::uint32_t> wait_states;
  /// The updates that threads may make at once.
  llvm::DenseSet<const llvm::Instruction*> true_atomics;
  /// The `ClaimBits` of each mark that needs a claim.
  llvm::DenseMap<const llvm::Value*, unsigned> claims;
  KernelImage image;

 private:
  [[nodiscard]] bool is_in_library(const SourceLocation& frame) const;
  [[nodiscard]] std::string line_of(const std::string& file, unsigned line) const;

  std::vector<Variable> declared_;
  mutable std::map<std::string, std::vector<std::string_view>> lines_;
};

/// Where the pointer stands in the packed arguments, if it is read from there.
std::optional<std::uint64_t> argument_offset_of(const Unit& unit, const llvm::Value* pointer);
/// The `SyncFlags` of the spaces that the pointer may lead to: none for private memory. Variables must be placed.
std::uint32_t spaces_of(const Unit& unit, const llvm::Value* pointer);
/// The parameter, if the pointer is the value of one.
std::optional<std::size_t> parameter_of(const Unit& unit, const llvm::Value* pointer);

}  // namespace simgpu::sim
