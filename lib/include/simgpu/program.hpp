#pragma once

#include <simgpu/buffer.hpp>
#include <simgpu/device.hpp>
#include <simgpu/kernel.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu {

namespace detail {
struct ProgramState;
}  // namespace detail

/// How a program is compiled.
struct BuildOptions {
  /// Macros, by name.
  std::map<std::string, std::string> defines{};
  /// Folders that `#include` searches, in order.
  std::vector<std::filesystem::path> include_paths{};
  /// The text of headers that are in no file, by the name that includes them. They are found before `include_paths`.
  std::map<std::string, std::string> headers{};
  /// "CL1.1", "CL1.2" (the default), "CL2.0" or "CL3.0"; "c++11", "c++14", "c++17" (the default) or "c++20".
  std::string standard{};
  /// As `-cl-fast-relaxed-math` or `--use_fast_math`.
  bool fast_math = false;
  /// Whether `a * b + c` is rounded once: within an expression in OpenCL C, and wherever nvcc fuses it in CUDA C++.
  bool contract = true;
  /// CUDA template kernels to instantiate with the program, such as "reduce<float, 128>".
  std::vector<std::string> kernels{};
  /// The file name that messages give for source passed as text.
  std::string name{};
  /// The NVIDIA architecture to compile for, such as "sm_80". The default is the GPU's own, "sm_90" on the simulator,
  /// and "sm_80" for a module.
  std::string architecture{};
};

/// What `compile_module` gives.
struct CompiledModule {
  std::string bytes{};                          ///< For `Program::from_module`, or to be written to a file.
  std::vector<std::filesystem::path> inputs{};  ///< The source and the headers that it read.
  std::string log{};                            ///< The compiler's warnings.
};

/// Compiles a `.cl` or `.cu` file ahead of time, with no device. The result holds the source with its headers, the
/// kernels' signatures and PTX, so that every backend takes it and the hardware backends need no compiler.
[[nodiscard]] SIMGPU_API CompiledModule compile_module(const std::filesystem::path& file,
                                                       const BuildOptions& options = {});

/// A handle to compiled source. Errors in the source are `Errc::compile_failed`, with the compiler's log.
class SIMGPU_API Program : public detail::Queryable<Program, detail::of_program> {
 public:
  /// Compiles OpenCL C.
  [[nodiscard]] static Program opencl(const Device& device, std::string_view source, const BuildOptions& options = {});
  /// Compiles CUDA C++. Host code in it is ignored.
  [[nodiscard]] static Program cuda(const Device& device, std::string_view source, const BuildOptions& options = {});
  /// Takes PTX, for the simulator or the CUDA backend. Of the options only `name` counts.
  [[nodiscard]] static Program ptx(const Device& device, std::string_view text, const BuildOptions& options = {});
  /// Compiles a `.cl`, `.cu`, `.ptx` or `.spv` file, or loads a module. A module has its own options, and takes only
  /// `kernels`.
  [[nodiscard]] static Program from_file(const Device& device, const std::filesystem::path& file,
                                         const BuildOptions& options = {});
  /// Loads the bytes of a module, such as those that `simgpu compile --embed` writes.
  [[nodiscard]] static Program from_module(const Device& device, std::string_view bytes);

  /// Builds the kernel of that name, or throws `Errc::not_found`.
  ///
  /// A template instance that `BuildOptions::kernels` did not list is compiled now. That is refused if the program has
  /// `__device__` or `__constant__` variables, of which the instance would get a second copy.
  [[nodiscard]] Kernel kernel(std::string_view name) const;
  /// The kernels that exist without further compiling.
  [[nodiscard]] std::vector<std::string> kernel_names() const;

  /// The memory of a `__device__` or `__constant__` variable, as elements of `T`. Storing to it sets the variable.
  template <class T>
  [[nodiscard]] Buffer<T> variable(std::string_view name) const {
    return detail::Inside::make<Buffer<T>>(find_variable(name, detail::stored_type_of<T>()));
  }

  /// The compiler's warnings.
  [[nodiscard]] const std::string& log() const;

 private:
  friend detail::Access;
  explicit Program(std::shared_ptr<detail::ProgramState> state) : state_(std::move(state)) {}
  [[nodiscard]] detail::RawBuffer find_variable(std::string_view name, detail::ElementType type) const;
  std::shared_ptr<detail::ProgramState> state_;
};

}  // namespace simgpu
