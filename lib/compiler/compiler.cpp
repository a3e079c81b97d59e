#include "compiler/compiler.hpp"

#include <fmt/format.h>
#include <llvm/IR/LLVMContext.h>

#include "compiler/clang/clang.hpp"
#include "compiler/clang/inputs.hpp"
#include "compiler/device_library.hpp"
#include "compiler/from_ptx/module/module.hpp"
#include "compiler/interface.hpp"
#include "compiler/ir.hpp"
#include "compiler/linking.hpp"
#include "compiler/nvcc_dialect.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/portable_ptx.hpp"
#include "compiler/spirv.hpp"
#include "module/cache.hpp"
#include "module/digest.hpp"

namespace simgpu::compiler {
namespace {

namespace fs = std::filesystem;

/// Changes when a package upgrade replaces the file.
std::string identity(const std::string& tool) {
  std::error_code absent;
  return fmt::format("{} {} {}", tool, fs::file_size(tool, absent),
                     fs::last_write_time(tool, absent).time_since_epoch().count());
}

std::string cache_key(const std::string& clang, const Source& source) {
  const BuildOptions& options = source.options;
  std::vector<std::string> parts{std::string(build_fingerprint()),
                                 identity(clang),
                                 identity(libclc_path()),
                                 source.text,
                                 source.file,
                                 options.name,
                                 fmt::format("{} {} {} {} {}", source.has_doubles, options.standard, options.fast_math,
                                             options.contract, options.architecture)};
  for (const auto& [name, shown, text] : source.bundled) parts.insert(parts.end(), {"bundled", name, shown, text});
  for (const auto& [name, value] : options.defines) parts.insert(parts.end(), {"define", name, value});
  for (const auto& [name, text] : options.headers) parts.insert(parts.end(), {"header", name, text});
  for (const auto& folder : options.include_paths) parts.insert(parts.end(), {"folder", folder});
  for (const auto& name : options.kernels) parts.insert(parts.end(), {"kernel", name});
  for (const auto& flag : source.clang_flags) parts.insert(parts.end(), {"flag", flag});
  return digest_parts(parts);
}

std::unique_ptr<llvm::Module> read_output(const ClangOutput& output, llvm::LLVMContext& context) {
  auto ir = read_bitcode(output.bitcode, context);
  ir->setSourceFileName("");  // it may be a temporary path, and the same source must give the same bytes
  restore_shared_variables(*ir);
  return ir;
}

Module finish(const Source& source, llvm::Module& ir) {
  Module module;
  module.language = source.language;
  module.interface = export_interface(ir, source);
  take_notes(ir);
  remove_unused(ir);

  narrow_lane_accesses(ir);
  if (source.language == Language::opencl) lower_opencl_printf(ir);
  if (source.language == Language::cuda) {
    lower_child_launches(ir, module.interface);
    clamp_shifts(ir);
    follow_nvcc_arithmetic(ir);
  }
  link_device_library(ir);
  add_group_scratch(ir);
  pin_floating_point(ir);

  verify(ir, "the shared passes");
  module.bitcode = write_bitcode(ir);
  return module;
}

Module read_ptx(const Source& source) {
  if (const auto units = units_behind(source.text); !units.empty()) return link(units);
  const std::string key = digest_parts(
      {"from ptx", std::string(build_fingerprint()), identity(libclc_path()), source.options.name, source.text});
  if (const auto entry = cache::load(key)) {
    if (auto module = decode_module(*entry); module && module->is_current()) return std::move(*module);
  }
  Module module = ptx::translate_module(source);
  cache::store(key, encode(module));
  return module;
}

}  // namespace

Module compile(const Source& source) {
  if (is_ptx(source.text)) return read_ptx(source);
  const std::string clang = find_clang();
  const std::string key = cache_key(clang, source);
  if (const auto entry = cache::load(key)) {
    if (auto module = decode_module(*entry); module && module->is_current()) return std::move(*module);
  }
  const auto start = fs::file_time_type::clock::now();
  const ClangOutput output = is_spirv(source.text) ? translate_spirv(source) : run_clang(clang, source);
  llvm::LLVMContext context;
  Module module = finish(source, *read_output(output, context));
  module.interface.log = output.log;
  if (record_inputs(module, source, output.headers, start)) cache::store(key, encode(module));
  return module;
}

TranslationUnit compile_unit(const Source& source) {
  const std::string clang = find_clang();
  const std::string key = digest_parts({"unit", cache_key(clang, source)});
  if (const auto entry = cache::load(key)) {
    if (auto unit = decode_unit(*entry); unit && unit->is_current()) return std::move(*unit);
  }
  const auto start = fs::file_time_type::clock::now();
  const ClangOutput output = is_spirv(source.text) ? translate_spirv(source) : run_clang(clang, source);
  llvm::LLVMContext context;
  TranslationUnit unit{
      {}, source.language, source.options.name, write_bitcode(*read_output(output, context)), output.log};
  if (record_inputs(unit, source, output.headers, start)) cache::store(key, encode(unit));
  return unit;
}

Module link(std::span<const TranslationUnit> units, const std::vector<std::string>& kernels) {
  std::vector<std::string> parts{"link", std::string(build_fingerprint()), identity(libclc_path())};
  for (const TranslationUnit& unit : units) parts.push_back(unit.bitcode);
  parts.insert(parts.end(), kernels.begin(), kernels.end());
  const std::string key = digest_parts(parts);
  const auto entry = cache::load(key);
  auto module = entry ? decode_module(*entry) : std::nullopt;
  if (!module) {
    llvm::LLVMContext context;
    const auto ir = join_units(units, context);
    module = finish({units.front().language, {}, {}, {.kernels = kernels, .name = units.front().name}}, *ir);
    require_definitions(*ir, units);
    cache::store(key, encode(*module));
  }
  for (const TranslationUnit& unit : units) module->files.insert(unit.files.begin(), unit.files.end());
  return std::move(*module);
}

}  // namespace simgpu::compiler
