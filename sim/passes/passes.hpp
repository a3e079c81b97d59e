/// The steps from a module's IR to one kernel's host code, in their order. Each has its own file.
#pragma once

#include "abi/image.hpp"
#include "module/module.hpp"

namespace llvm {
class Module;
}  // namespace llvm

namespace simgpu::sim {

class Unit;

/// For coverage, counts each call of the user's functions and each way out of their branches.
void cover_source(Unit& unit);
/// Records each variable's name and type while the debug information still has them, and makes it uninitialised
/// at its declaration.
void name_variables(Unit& unit);
/// Turns each call through a pointer into a choice among the functions whose address the program takes.
void resolve_indirect_calls(Unit& unit);
/// Makes the function that runs one work-item, and erases what it does not reach.
void isolate_kernel(Unit& unit);
/// In its place, keeps every kernel as it is. That serves the passes up to `refuse_unsupported`.
void isolate_all_kernels(Unit& unit);
/// Replaces inline PTX and NVVM's intrinsics with plain IR and calls of the PTX table.
void translate_ptx(Unit& unit);
/// Exempts the library's pure functions from all that follows: they cannot hold a user's defect.
void trust_library(Unit& unit);
/// Gives an access through a cast the alignment of the type that it is cast to.
void restore_alignments(Unit& unit);
/// For traffic, leaves the loads and stores that a GPU's compiler would.
void optimize_as_for_gpu(Unit& unit);
/// For traffic, joins those into a GPU's instructions, and tells the runtime of each.
void trace_accesses(Unit& unit);
/// Removes what lets the optimiser assume that the kernel is correct, or compute other bits than a GPU.
void drop_assumptions(Unit& unit);
/// Keeps divisions from trapping, checks assumptions and the indices of vectors, and makes unreachable code report that
/// it was reached.
void guard_operations(Unit& unit);
/// Passes each access's pointer through a mark, which no optimisation can remove.
void mark_accesses(Unit& unit);
/// Inlines calls, and keeps in registers each variable whose accesses are all provably right.
void inline_calls(Unit& unit);
/// Throws for the first thing left that the simulator cannot run.
void refuse_unsupported(Unit& unit);
/// Turns the primitives of images into accesses in each image's format.
void lower_images(Unit& unit);
/// Gives `malloc` and `free` their services, and notes whether the kernel needs clusters or launches others. Drops the
/// total order of atomics if no work-item looks at any.
void connect_runtime(Unit& unit);
/// Makes one fused operation of a product and a sum wherever nvcc does.
void fuse_products(Unit& unit);
/// Gives each function the context and the work-item's index.
void pass_context(Unit& unit);
/// Reports a division by zero where its result comes to matter.
void follow_quotients(Unit& unit);
/// Checks for private variables whose scope has ended, and for copies whose ranges overlap.
void guard_accesses(Unit& unit);
/// Makes polling loops let others run.
void add_yields(Unit& unit);
/// Checks each result of arithmetic, if the user has asked for that.
void watch_non_finite(Unit& unit);
/// Lays out the variables that are left in memory, and takes their addresses from the context.
void place_variables(Unit& unit);
/// Counts how often each block runs, if the user has asked for that.
void count_instructions(Unit& unit);
/// Orders the places where a sub-group's lanes converge, so that they meet again after each branch and loop.
void rank_convergence(Unit& unit);
/// Makes the kernel speculative, if that is wanted and no schedule can change what a clean run of it gives.
void choose_tier(Unit& unit);
/// In speculative code, makes work-items take turns in loops that stride over the whole group's elements.
void interleave_strides(Unit& unit);
/// In speculative code, finds what each access must claim, and lets one claim serve for several.
void plan_claims(Unit& unit);
/// Finds the flags, tickets, locks and guesses among the accesses.
void classify_accesses(Unit& unit);
/// Keeps lanes that have taken different branches apart in `__activemask`.
void track_divergence(Unit& unit);
/// Lets the schedule stop a work-item before an atomic or a flag.
void add_preemptions(Unit& unit);
/// Records which memory the kernel may write or poll, in how small pieces, and whether it may signal to the host.
void survey_accesses(Unit& unit);
/// With no checks, finds whether groups can run on several threads, and keeps the atomics that they then need.
void analyze_independence(Unit& unit);
/// Makes loops and recursion count their steps, and tell their state once those have run out.
void count_steps(Unit& unit);
/// Computes beside each value which of its bits are uninitialised, and checks them where they matter.
void propagate_shadows(Unit& unit);
/// Lets the runtime give an atomic read or a flag the value from before a write that is late.
void add_late_values(Unit& unit);
/// Takes subnormal floats for zeros wherever a GPU does.
void flush_subnormals(Unit& unit);
/// In speculative code, turns each mark into a check, a claim and a host address, and gives up in place of reporting.
void lower_claims(Unit& unit);
/// Turns each mark into a check and a host address.
void lower_accesses(Unit& unit);
/// With no checks, finds whether a group's work-items can go from barrier to barrier together.
void choose_lockstep(Unit& unit);
/// Turns the calls that measure into host code.
void lower_hooks(Unit& unit);
/// Turns ids, atomics, fences and calls of the runtime into host code.
void lower_primitives(Unit& unit);
/// For a debugger, keeps the variables and the work-item's indices where it can read them.
void show_variables(Unit& unit);
/// Makes the work-item's function return at each wait, and go on from there when it is called again.
void split_at_waits(Unit& unit);
/// Adds the loop over work-items that the runtime calls.
void add_entry(Unit& unit);

/// As `cover_source`, for a whole module.
MeasureMap add_coverage_counts(llvm::Module& ir, const Module& program);
/// The first values of the module's variables, in the order of its globals.
ProgramImage evaluate_variables(llvm::Module& module);

}  // namespace simgpu::sim
