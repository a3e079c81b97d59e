#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <string>
#include <vector>

#include "module/module.hpp"
#include "runtime/image.hpp"

namespace simgpu::sim {

using Builder = llvm::IRBuilder<>;

/// The functions that the passes use to speak to each other, and to the device libraries.
namespace primitive {
/// `ptr (ptr address, i64 size, i32 alignment, i32 AccessKind)`: the pointer to use for an access.
inline constexpr llvm::StringLiteral access = "__simgpu_access";
/// `ptr ()`: the launch's packed arguments, on the host.
inline constexpr llvm::StringLiteral arguments = "__simgpu_arguments";
/// `i64 (i32 SyncOperation, i32 mask, i64 value, i32 operand)`.
inline constexpr llvm::StringLiteral sync = "__simgpu_sync";
/// `void (i32 flags)`.
inline constexpr llvm::StringLiteral barrier = "__simgpu_barrier";
inline constexpr llvm::StringLiteral fence = "__simgpu_fence";
}  // namespace primitive

/// One kernel on its way through the passes.
class Unit {
 public:
  Unit(llvm::Module& module, const Module& whole, const Signature& kernel, bool with_checks);

  /// The defined functions that are not trusted.
  [[nodiscard]] std::vector<llvm::Function*> functions() const;

  /// The instruction's line in the user's source, and then its callers'.
  [[nodiscard]] std::vector<SourceLocation> frames_of(const llvm::Instruction& instruction) const;
  SiteId add_site(const llvm::Instruction& at, Site details = {});

  /// Remembers what an alloca or a global is, through inlining.
  void declare(llvm::Value& storage, Variable variable);
  [[nodiscard]] std::optional<Variable> declaration_of(const llvm::Value& storage) const;

  /// What is known of a pointer to the start of a variable.
  struct Placed {
    std::optional<std::uint64_t> size;
    bool is_private = false;
  };

  llvm::Module& ir;
  const Module& program;
  const Signature& signature;
  const bool checked;
  /// `i32 (ptr frame, i32 state)`, which runs one work-item and returns its next state.
  llvm::Function* item = nullptr;
  llvm::DenseMap<const llvm::Value*, Placed> placed;
  bool counts_steps = false;
  KernelImage image;

 private:
  [[nodiscard]] std::string line_of(const std::string& file, unsigned line) const;

  std::vector<Variable> declared_;
  mutable std::map<std::string, llvm::SmallVector<llvm::StringRef, 0>> lines_;
};

inline constexpr llvm::StringLiteral trusted_attribute = "simgpu-trusted";
/// On a function that is in a cycle of calls.
inline constexpr llvm::StringLiteral recursive_attribute = "simgpu-recursive";
/// On a declaration that stands for something that the simulator cannot run. Its value says what.
inline constexpr llvm::StringLiteral refusal_attribute = "simgpu-refusal";

/// Calls the function of that name, declaring it if need be.
llvm::CallInst* call_named(Builder& builder, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments);
bool is_call_of(const llvm::Value* value, llvm::StringRef name);
bool is_wait(const llvm::Value* value);
/// Whether the instruction is a way to see what another work-item has done, with no barrier between.
bool observes_others(const llvm::Instruction& instruction);

/// Calls the runtime. Without a `site`, the call gets a plain one at its own line.
llvm::CallInst* call_service(Builder& builder, llvm::StringRef name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments = {}, std::optional<SiteId> site = {});
std::optional<SiteId> site_of_service(const llvm::CallInst& call);

/// Splits the block at `before`, and returns the end of a new one that runs in the rare case that `condition` holds.
llvm::Instruction* rarely(llvm::Value* condition, llvm::Instruction* before);

// These work once `pass_context` has run.
llvm::Value* context_of(Builder& builder);
/// The work-item's index in its group, as an i64.
llvm::Value* item_of(Builder& builder);
/// Reads memory that is always there, and that does not change while compiled code runs.
llvm::Value* load_fixed(Builder& builder, llvm::Type* type, llvm::Value* base, std::size_t offset = 0);

}  // namespace simgpu::sim
