/// nvcc's command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace simgpu::command {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

struct CcFlags {
  enum class Goal : std::uint8_t {
    program,
    shared_library,
    archive,
    device_link,
    objects,
    device_code,
    preprocessed,
    dependencies,
    version,
    help,
    print_cflags,
    print_libs,
    print_architectures,
    print_codes
  };

  Goal goal = Goal::program;
  Words inputs;
  std::optional<std::string> output, language, host_compiler, standard;
  std::string extension = ".o";  ///< Of what is made of each source.
  Words include_paths;
  Words macros;        ///< Such as "-DN=1" and "-UN", in order.
  Words preprocessor;  ///< Other flags that both sides of a source need, with whole paths.
  Words host;          ///< For the host's compiler, also when it links.
  Words linker;
  Words dependencies;  ///< Such as "-MMD" and "-MP".
  std::optional<std::string> depfile, dep_target;
  std::vector<unsigned> architectures;
  bool is_relocatable = false, fast_math = false, contract = true, is_verbose = false, runs = false;
  std::optional<std::string> toolkit;  ///< The folder whose `nvcc` has been called.
  std::optional<bool> flushes;         ///< What `-ftz` says, whatever `fast_math` implies.
  bool divides_exactly = false;        ///< Even with `fast_math`.

  /// The one that the simulator compiles for: what an H100 would pick, or else the earliest.
  [[nodiscard]] unsigned architecture() const;
};

/// Adds the flags of `NVCC_PREPEND_FLAGS` and `NVCC_APPEND_FLAGS`. Throws `UsageError`, which names any flag that
/// cannot be honoured.
CcFlags parse_cc_flags(const Words& typed);

}  // namespace simgpu::command
