#include "jit/build.hpp"

#include <fmt/format.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/raw_ostream.h>

#include <array>

#include "compiler/ir.hpp"
#include "jit/host_code.hpp"
#include "jit/read_kernel.hpp"
#include "module/cache.hpp"
#include "module/digest.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace simgpu::sim {
namespace {

struct Pass {
  std::string_view name;
  void (*run)(Unit&);
};

// Nothing that could delete or invent a defect runs before the checks are in.
constexpr std::array passes{
    Pass{"cover_source", cover_source},
    Pass{"name_variables", name_variables},
    Pass{"resolve_indirect_calls", resolve_indirect_calls},
    Pass{"isolate_kernel", isolate_kernel},
    Pass{"translate_ptx", translate_ptx},
    Pass{"trust_library", trust_library},
    Pass{"restore_alignments", restore_alignments},
    Pass{"optimize_as_for_gpu", optimize_as_for_gpu},
    Pass{"trace_accesses", trace_accesses},
    Pass{"drop_assumptions", drop_assumptions},
    Pass{"guard_operations", guard_operations},
    Pass{"mark_accesses", mark_accesses},
    Pass{"inline_calls", inline_calls},
    Pass{"refuse_unsupported", refuse_unsupported},
    Pass{"lower_images", lower_images},
    Pass{"connect_runtime", connect_runtime},
    Pass{"fuse_products", fuse_products},
    Pass{"pass_context", pass_context},
    Pass{"follow_quotients", follow_quotients},
    Pass{"guard_accesses", guard_accesses},
    Pass{"add_yields", add_yields},
    Pass{"watch_non_finite", watch_non_finite},
    Pass{"place_variables", place_variables},
    Pass{"count_instructions", count_instructions},
    Pass{"rank_convergence", rank_convergence},
    Pass{"choose_tier", choose_tier},
    Pass{"interleave_strides", interleave_strides},
    Pass{"plan_claims", plan_claims},
    Pass{"classify_accesses", classify_accesses},
    Pass{"track_divergence", track_divergence},
    Pass{"add_preemptions", add_preemptions},
    Pass{"survey_accesses", survey_accesses},
    Pass{"analyze_independence", analyze_independence},
    Pass{"count_steps", count_steps},
    Pass{"propagate_shadows", propagate_shadows},
    Pass{"add_late_values", add_late_values},
    Pass{"flush_subnormals", flush_subnormals},
    Pass{"lower_claims", lower_claims},
    Pass{"lower_accesses", lower_accesses},
    Pass{"choose_lockstep", choose_lockstep},
    Pass{"lower_hooks", lower_hooks},
    Pass{"lower_primitives", lower_primitives},
    Pass{"show_variables", show_variables},
    Pass{"split_at_waits", split_at_waits},
    Pass{"add_entry", add_entry},
};

void dump(const std::string& folder, const Unit& unit, std::size_t step, std::string_view name) {
  std::string text;
  llvm::raw_string_ostream(text) << unit.ir;
  const std::string file = fmt::format("{}/{:.200}.{:02}.{}.ll", folder, unit.signature.symbol, step, name);
  if (!write_file(file, text)) {
    fail(Errc::invalid_argument, "cannot write {} for SIMGPU_DUMP_IR: {}", file, last_system_error());
  }
}

KernelImage lower(const Module& program, const Signature& signature, const BuildMode& mode,
                  const std::optional<std::string>& dump_folder) {
  llvm::LLVMContext context;
  const auto ir = read_kernel(program.bitcode, signature.symbol, context);
  Unit unit(*ir, program, signature, mode);
  std::size_t step = 0;
  for (const Pass& pass : passes) {
    pass.run(unit);
    if (!dump_folder) continue;
    dump(*dump_folder, unit, ++step, pass.name);
    compiler::verify(*ir, pass.name);
  }
  compiler::verify(*ir, "the simulator's passes");
  const Effort usual = unit.checked ? Effort::brief : Effort::full;
  unit.image.object = compile_for_host(*ir, mode.debug || unit.image.tier == Tier::quick ? Effort::none : usual);
  if (dump_folder) dump(*dump_folder, unit, ++step, "optimize");
  return std::move(unit.image);
}

void run_until_refusal(llvm::Module& ir, const Module& program, const Signature& signature, void (*isolate)(Unit&)) {
  Unit unit(ir, program, signature, {});
  for (const Pass& pass : passes) {
    (pass.run == isolate_kernel ? isolate : pass.run)(unit);
    if (pass.run == refuse_unsupported) return;
  }
}

std::string cache_key(const Module& program, std::vector<std::string> parts) {
  parts.insert(parts.end(), {std::string(build_fingerprint()), digest(program.bitcode)});
  for (const auto& [name, text] : program.files) parts.insert(parts.end(), {name, digest(text)});
  return digest_parts(parts);
}

}  // namespace

KernelImage build_kernel(const Module& program, const Signature& signature, const BuildMode& mode) {
  const auto dump_folder = environment("SIMGPU_DUMP_IR");
  std::string formats;
  for (const TexelFormat& format : mode.formats)
    formats += fmt::format("{} {} {},", format.channels(), static_cast<int>(format.kind), format.channel_bytes);
  const std::string key = cache_key(program, {"kernel", formats, signature.symbol, mode.checks.names(),
                                              fmt::format("{} {} {} {}", mode.debug, mode.counts_instructions,
                                                          static_cast<int>(mode.tier), static_cast<int>(mode.hooks)),
                                              host_identity()});
  if (const auto entry = dump_folder ? std::nullopt : cache::load(key)) {
    if (auto image = decode_kernel_image(*entry)) return std::move(*image);
  }
  KernelImage image = lower(program, signature, mode, dump_folder);
  cache::store(key, encode(image));
  return image;
}

void check_support(const Module& program) {
  const auto& kernels = program.interface.kernels;
  if (kernels.empty()) return;
  try {
    llvm::LLVMContext context;
    run_until_refusal(*compiler::read_bitcode(program.bitcode, context), program, kernels.front(), isolate_all_kernels);
  } catch (const Error&) {
    // Only now is it worth finding which kernel to name.
    for (const Signature& signature : kernels) {
      llvm::LLVMContext context;
      run_until_refusal(*read_kernel(program.bitcode, signature.symbol, context), program, signature, isolate_kernel);
    }
  }
}

MeasureMap build_coverage_map(const Module& program) {
  const std::string key = cache_key(program, {"coverage"});
  if (const auto entry = cache::load(key)) {
    if (auto map = decode_measure_map(*entry)) return std::move(*map);
  }
  llvm::LLVMContext context;
  MeasureMap map = add_coverage_counts(*compiler::read_bitcode(program.bitcode, context), program);
  cache::store(key, encode(map));
  return map;
}

ProgramImage build_variables(const Module& program) {
  const std::string key = cache_key(program, {"variables"});
  if (const auto entry = cache::load(key)) {
    if (auto image = decode_program_image(*entry)) return std::move(*image);
  }
  llvm::LLVMContext context;
  ProgramImage image = evaluate_variables(*compiler::read_bitcode(program.bitcode, context));
  cache::store(key, encode(image));
  return image;
}

}  // namespace simgpu::sim
