/// Files that the build puts into the library, so that it needs no data folder.
#pragma once

#include <span>
#include <string_view>

namespace simgpu::embedded {

struct File {
  std::string_view name;
  std::string_view contents;
};

/// One file: <simgpu/kernel.h>.
std::span<const File> kernel_header();
/// The algorithms' sources.
std::span<const File> algorithm_kernels();
/// One file, which may be empty: what `simgpu compile-algorithms` wrote.
std::span<const File> algorithm_modules();
/// The headers that stand in for the CUDA Toolkit's.
std::span<const File> cuda_headers();
/// One file, which may be empty: what every CUDA source includes, precompiled.
std::span<const File> cuda_prelude();
/// One file: Clang's declarations of OpenCL C's types and macros.
std::span<const File> opencl_header();
/// One bitcode file: the built-in functions that libclc lacks or gets wrong, and those that CUDA's headers call.
std::span<const File> device_library();
/// One bitcode file, if the simulator is built: the PTX instructions that it defines as functions.
std::span<const File> ptx_table();
/// One file, which only the command has: the style sheet of its page.
std::span<const File> page_style();

}  // namespace simgpu::embedded
