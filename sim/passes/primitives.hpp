/// The calls and marks that the passes put into a kernel's IR, and find there.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

#include <string>
#include "abi/site.hpp"

namespace simgpu::sim {

using Builder = llvm::IRBuilder<>;

/// The functions that the passes use to speak to each other, and to the device libraries.
namespace primitive {
/// `ptr (ptr address, i64 size, i32 alignment, i32 AccessKind, i32 traits, i32 MemoryOrder, i32 MemoryScope)`: the
/// pointer to use for an access.
inline constexpr llvm::StringLiteral access = "__simgpu_access";
/// `i64 (ptr mark)`: how far that memory's shadow is from it.
inline constexpr llvm::StringLiteral shadow_offset = "__simgpu_shadow_offset";
/// The start of the name of `T (i32 variable)`, which gives a variable's value at its declaration.
inline constexpr llvm::StringLiteral uninitialized = "__simgpu_uninitialized.";
/// `ptr ()`: the launch's packed arguments, on the host.
inline constexpr llvm::StringLiteral arguments = "__simgpu_arguments";
/// `i32 (i32 axis)`.
inline constexpr llvm::StringLiteral local_id = "__simgpu_local_id";
/// `i32 ()`: the work-item's index in its group.
inline constexpr llvm::StringLiteral item_index = "__simgpu_item_index";
/// `ptr ()`: in lockstep, the frame of the values that the whole group has alike.
inline constexpr llvm::StringLiteral uniform_frame = "__simgpu_uniform_frame";
/// `i64 (i32 SyncOperation, i32 mask, i64 value, i32 operand)`.
inline constexpr llvm::StringLiteral sync = "__simgpu_sync";
/// `void (i32 flags)`.
inline constexpr llvm::StringLiteral barrier = "__simgpu_barrier";
/// `void ()`: returns from the kernel, from any depth of calls.
inline constexpr llvm::StringLiteral exit = "__simgpu_exit";
/// `void (i32 flags, i32 MemoryOrder, i32 MemoryScope)`.
inline constexpr llvm::StringLiteral fence = "__simgpu_fence";
/// library/images.cl declares these three.
inline constexpr llvm::StringLiteral image_field = "__simgpu_image_field", read_texel = "__simgpu_read_texel",
                                     write_texel = "__simgpu_write_texel";
/// The start of the name of `void (T quotient, i1 is_zero)`, which follows a division. Vectors have an i1 for each
/// lane.
inline constexpr llvm::StringLiteral divided = "__simgpu_divided.";
/// `void (i32 count)`: adds 1 to that one of `Context::counts`.
inline constexpr llvm::StringLiteral count = "__simgpu_count";
/// `void (i32 access, i64 key, i64 address)`: a lane's part in the request that `key` tells from its warp's others.
inline constexpr llvm::StringLiteral trace = "__simgpu_trace";
}  // namespace primitive

/// A number as metadata, which inlining copies with its instruction.
llvm::MDNode* to_tag(llvm::LLVMContext& context, std::size_t number);
std::size_t from_tag(const llvm::MDNode& tag);

/// On an instruction at the kernel's start that must also run whenever a work-item resumes.
inline constexpr llvm::StringLiteral every_turn_note = "simgpu.every_turn";

/// In lockstep, on an instruction whose result is the same for the whole group.
inline constexpr llvm::StringLiteral uniform_note = "simgpu.uniform";

inline constexpr llvm::StringLiteral trusted_attribute = "simgpu-trusted";
/// On a function that is in a cycle of calls.
inline constexpr llvm::StringLiteral recursive_attribute = "simgpu-recursive";

/// Calls the function of that name, declaring it if need be.
llvm::CallInst* call_named(Builder& builder, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments);
/// The name of the primitive that begins with `start`, for values of one type.
std::string name_for_type(llvm::StringRef start, const llvm::Type& type);
/// Lets others run. `operation` is `sync_yield` or `sync_preempted`.
void yield(Builder& builder, SyncOperation operation);
bool is_call_of(const llvm::Value* value, llvm::StringRef name);
/// Whether it is a call of `primitive::uninitialized`.
bool is_declaration(const llvm::Value* value);
bool is_wait(const llvm::Value* value);
/// Whether it is a call that only measures.
bool is_hook(const llvm::Value* value);
/// The `SyncOperation` of a wait.
std::uint32_t operation_of(const llvm::CallInst& wait);
/// Whether it calls one of `Unit::functions`.
bool calls_untrusted_code(const llvm::Instruction& instruction);
/// Whether the instruction is a way to see what another work-item has done, with no barrier between.
bool observes_others(const llvm::Instruction& instruction);

/// Whether the instruction's result depends on its operands and the work-item's place in the launch alone.
bool only_computes(const llvm::Instruction& instruction);
/// Whether the terminator is a choice that the kernel's source makes, and not one of a check.
bool is_users_choice(const llvm::Instruction& terminator);

/// Of an atomic or a fence instruction. Any other is relaxed, at the device's scope.
MemoryOrder order_of(const llvm::Instruction& instruction);
bool has_total_order(const llvm::Instruction& instruction);
MemoryScope scope_of(const llvm::Instruction& instruction);

/// Splits the block at `before`, and returns the end of a new one that runs in the rare case that `condition` holds.
llvm::Instruction* rarely(llvm::Value* condition, llvm::Instruction* before);

// These work once `pass_context` has run.
llvm::Value* context_of(Builder& builder);
/// The work-item's index in its group, as an i64.
llvm::Value* item_of(Builder& builder);
/// The address of a member of the work-item's `Mailbox`.
llvm::Value* mailbox_member(Builder& builder, std::size_t offset);
/// Reads memory that is always there, and that does not change while compiled code runs.
llvm::Value* load_fixed(Builder& builder, llvm::Type* type, llvm::Value* base, std::size_t offset = 0);

}  // namespace simgpu::sim
