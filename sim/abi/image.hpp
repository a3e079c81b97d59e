/// What compiling for the simulator gives, as data that the disk cache can hold.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "abi/site.hpp"
#include "core/signature.hpp"
#include "module/measure_map.hpp"

namespace simgpu::sim {

/// What a kernel's code may do with some memory.
struct Usage {
  bool is_written = false;
  std::uint8_t shift = 4;  ///< Each access is of whole, aligned cells of `1 << shift` bytes.
  bool is_used = false;
  bool has_flags = false;  ///< Whether a work-item may wait for it to change, or signal through it.

  Usage& operator|=(const Usage& other) {
    return *this = {is_written || other.is_written, std::min(shift, other.shift), is_used || other.is_used,
                    has_flags || other.has_flags};
  }
};

/// The cells of memory with a `Variable::skew` can be no larger than that.
inline unsigned aligned_shift(unsigned shift, std::uint32_t skew) { return std::countr_zero(skew | 1U << shift); }

/// Memory that a kernel's code names directly.
struct Variable {
  enum class Kind : std::uint8_t {
    program,         ///< `index` is its place in the `ProgramImage`.
    local,           ///< `offset` is its place in the group's local memory.
    dynamic_local,   ///< CUDA's dynamic shared memory.
    local_argument,  ///< `index` is the parameter's.
    private_,        ///< `offset` is its place in the work-item's private memory.
    stack,           ///< It belongs to one call of a function that is not inlined.
  };

  Kind kind = Kind::program;
  std::string name{};
  DataType element{};
  std::uint64_t size = 0;
  std::uint64_t offset = 0;
  std::uint32_t index = 0;
  Usage usage{};
  /// An array's alignment, if it is less than any type's. Its address is an odd multiple of that, so that an access
  /// that needs more is misaligned.
  std::uint32_t skew = 0;

  [[nodiscard]] bool is_local() const {
    return kind == Kind::local || kind == Kind::dynamic_local || kind == Kind::local_argument;
  }
};

/// A pointer in a struct that is passed by value.
struct HeldPointer {
  std::uint32_t parameter = 0;
  std::uint64_t offset = 0;  ///< In the packed arguments.
  Usage usage{};
};

/// A checked kernel goes through these in order, as its launches call for it.
enum class Tier : std::uint8_t {
  quick,      ///< Speculative code that no optimiser has seen.
  optimized,  ///< Speculative code.
  exact,      ///< Code that can report, or that has no checks.
};

/// What a kernel's code measures, besides checking.
enum class Hooks : std::uint8_t {
  none,
  coverage,
  traffic,  ///< Such code is optimised before its checks go in, so it serves only for a rehearsal.
};

struct KernelImage {
  Tier tier = Tier::exact;
  Hooks hooks = Hooks::none;
  MeasureMap measures;
  std::string object;  ///< Host code that defines `entry_symbol`.
  std::vector<Site> sites;
  std::vector<Variable> variables;
  std::vector<std::uint64_t> argument_offsets;
  std::vector<HeldPointer> held_pointers;  ///< Their `Bounds` follow those of the parameters.
  std::vector<Usage> parameter_usage;
  /// If instructions are counted, how many of each kind each block has.
  std::vector<std::map<std::string, std::uint32_t>> blocks;
  Usage other_usage;  ///< Through pointers that come from no argument or variable.
  std::uint64_t argument_bytes = 0;
  std::uint64_t local_bytes = 0;    ///< That the source declares.
  std::uint64_t private_bytes = 0;  ///< Of one work-item's arrays.
  std::uint64_t frame_bytes = 0;    ///< Of the values that one work-item keeps while it waits.
  std::uint64_t widest_access = 0;
  std::uint64_t length = 0;   ///< Of speculative code, in instructions before the checks.
  bool has_restrict = false;  ///< Whether speculative code has a `restrict` parameter.
  bool suspends = false;
  bool preempts = false;  ///< Whether it looks at `Context::preemptions`.
  bool recursive = false;
  /// Whether the groups of a cluster meet at a barrier, or reach each other's local memory.
  bool has_clusters = false;
  bool launches_children = false;
  /// Whether it has what a flag between it and the host needs: a volatile access to global memory, a fence, or an
  /// atomic that orders or is of the system's scope.
  bool may_signal = false;
  /// Whether it has no checks, and its groups may run at once with the same results.
  bool has_independent_groups = false;

  /// Of the `Bounds` of that index.
  [[nodiscard]] const Usage& argument_usage(std::size_t index) const {
    return index < parameter_usage.size() ? parameter_usage[index]
                                          : held_pointers[index - parameter_usage.size()].usage;
  }

  /// The size of the race check's cells in a variable, as a power of two.
  [[nodiscard]] unsigned cell_shift(std::size_t variable) const {
    return aligned_shift(std::min(variables[variable].usage.shift, other_usage.shift), variables[variable].skew);
  }
};

/// The address of one of the program's variables, to be added to the 64 bits at `offset` in another.
struct Relocation {
  std::uint64_t offset = 0;
  std::uint32_t variable = 0;
};

/// A variable in global or constant memory, which all of a program's kernels share.
struct ProgramVariable {
  std::string symbol{};
  std::string name{};
  DataType element{};
  bool constant = false;
  std::uint64_t size = 0;
  std::uint32_t skew = 0;  ///< As a `Variable` has it.
  std::string bytes{};     ///< The start of its first value. The rest is zeros.
  std::vector<Relocation> relocations{};
};

using ProgramImage = std::vector<ProgramVariable>;

std::string encode(const KernelImage& image);
std::string encode(const ProgramImage& image);
std::optional<KernelImage> decode_kernel_image(std::string_view bytes);
std::optional<ProgramImage> decode_program_image(std::string_view bytes);

}  // namespace simgpu::sim
