#pragma once

#include <simgpu/error.hpp>

#include <array>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu {

/// The language of a kernel.
enum class Language : std::uint8_t { opencl, cuda };

/// A place in a kernel's or the host's source.
struct SourceLocation {
  std::string file{};
  unsigned line = 0;       ///< From 1; 0 when unknown.
  unsigned column = 0;     ///< In bytes, from 1; 0 when unknown.
  std::string function{};  ///< Empty when unknown.
  std::string text{};      ///< The whole line; empty when unknown.

  bool operator==(const SourceLocation&) const = default;
};

/// A defect that the simulator saw. It describes the first occurrence at one place and counts the rest.
///
/// `missing_wait` and `leak` are the host's mistakes, as is any finding with no `kernel`. They have no work-item, and
/// their places are in the host's source.
struct Finding {
  /// Later releases may add kinds.
  enum class Kind : std::uint8_t {
    out_of_bounds,
    misaligned,
    division_by_zero,
    assertion,
    hang,
    uninitialized,
    data_race,
    barrier_divergence,
    warp_sync,
    access_flags,
    non_finite,
    use_after_free,
    missing_wait,
    leak,
    address_space,
    aliasing,
  };

  /// The buffer or array that a faulty access was meant for.
  struct Memory {
    std::uint64_t buffer_id = 0;  ///< 0 for a variable that the kernel's source declares.
    std::string label{};          ///< The buffer's label or the variable's name.
    std::string parameter{};      ///< The kernel parameter that passed it, if one did.
    std::uint64_t size_bytes = 0;
    std::int64_t offset_bytes = 0;  ///< Where the access began, from the first byte.

    bool operator==(const Memory&) const = default;
  };

  /// One occurrence of a race.
  struct Conflict {
    /// A work-item's part in it.
    struct Side {
      std::uint64_t group = 0;  ///< The group's index in the grid, with x varying fastest.
      std::uint32_t item = 0;   ///< The work-item's index in the group, counted in the same way.
      bool writes = false;

      bool operator==(const Side&) const = default;
    };

    std::int64_t offset_bytes = 0;
    std::uint64_t size_bytes = 0;
    std::array<Side, 2> sides{};  ///< At `where`, and at `other`.

    bool operator==(const Conflict&) const = default;
  };

  /// A command, or something that the host did, in a timeline of the queues.
  struct Step {
    std::optional<std::uint64_t> queue{};  ///< Absent for the host.
    std::uint64_t column = 0;              ///< It is greater than that of each step that this one waits for.
    std::string name{};
    std::vector<std::array<std::uint64_t, 2>> after{};  ///< The queue and the column of others that it waits for.
    bool is_party = false;                              ///< Whether it is one of the two that lack an order.

    bool operator==(const Step&) const = default;
  };

  Kind kind = Kind::out_of_bounds;
  std::string message{};  ///< One line, without the place or the kind.
  std::string kernel{};
  SourceLocation where{};
  std::vector<SourceLocation> callers{};     ///< The calls that led to `where`, innermost first.
  std::optional<SourceLocation> other{};     ///< The second party, or where an uninitialised value came from.
  std::optional<Memory> memory{};            ///< Set when the defect concerns one buffer or array.
  std::array<std::uint64_t, 3> work_item{};  ///< The global id.
  std::array<std::uint64_t, 3> group{};      ///< The group's (block's) id.
  SourceLocation launched_at{};              ///< The host line that launched the kernel.
  std::uint64_t seed = 0;                    ///< Replays the run.
  std::uint64_t count = 1;
  std::string condition{};  ///< The expression of a failed `assert`, as its source has it.
  std::string subject{};    ///< For a mistake of the host's, the calls, commands or kind of object that it concerns.
  Language language = Language::opencl;     ///< The kernel's, in whose terms the finding speaks.
  std::array<std::uint64_t, 3> local_id{};  ///< The work-item's (thread's) id in its group.
  std::vector<Conflict> conflicts{};        ///< The first few occurrences of a `data_race`.
  std::vector<Step> timeline{};             ///< The steps around a `missing_wait`.

  bool operator==(const Finding&) const = default;
};

/// The kind as reports spell it, such as "out-of-bounds".
SIMGPU_API std::string_view to_string(Finding::Kind kind) noexcept;
/// The report for a person to read: several lines, with no newline after the last.
SIMGPU_API std::string to_string(const Finding& finding);
/// Prints `to_string(kind)`.
SIMGPU_API std::ostream& operator<<(std::ostream& out, Finding::Kind kind);
/// Prints `to_string(finding)`.
SIMGPU_API std::ostream& operator<<(std::ostream& out, const Finding& finding);

namespace detail {

/// A first base, which gives a `Fault` another address than its `Error`. That tells which of the two a handler names.
struct SIMGPU_API FaultMark {
  virtual ~FaultMark() = default;
};

}  // namespace detail

/// Thrown by the first wait after a kernel's defect. The wait has done its work, and the device stays usable.
class SIMGPU_API Fault : public detail::FaultMark, public Error {
 public:
  explicit Fault(std::vector<Finding> findings);

  /// In the order in which they first occurred.
  [[nodiscard]] const std::vector<Finding>& findings() const noexcept { return *findings_; }

 private:
  std::shared_ptr<const std::vector<Finding>> findings_;  // shared, so that copying the exception cannot throw
};

}  // namespace simgpu
