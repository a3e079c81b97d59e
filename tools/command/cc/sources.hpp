/// One source to one object.
#pragma once

#include <filesystem>
#include <span>

#include "flags.hpp"
#include "module/module.hpp"

namespace simgpu::command {

/// A step has failed and has said why.
struct StepFailed : std::exception {};

/// Runs a compiler or a linker. Throws `StepFailed`.
void run_step(const CcFlags& flags, const Words& words);

/// "cu", "c++" or "c", or nothing for what only the linker reads.
std::optional<std::string> language_of(const CcFlags& flags, const std::filesystem::path& file);

/// The compiler for sources that are not CUDA, and for linking.
Words host_compiler(const CcFlags& flags);

/// Compiles the file, or as the goal asks only preprocesses it. `output` may then be empty, for standard output.
void compile_source(const CcFlags& flags, const std::string& file, const std::string& output);

/// Links the units' device code, and throws for what is undefined or what the simulator cannot run.
void check_device_code(std::span<const TranslationUnit> units);

/// Those that the compilers' variables add to the search for headers.
std::vector<std::filesystem::path> folders_in_environment();

}  // namespace simgpu::command
