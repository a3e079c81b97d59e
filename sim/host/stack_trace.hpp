#pragma once

#include <simgpu/finding.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace simgpu::sim {

/// The calls that are under way. Taking it is cheap, and finding their lines is not.
class SIMGPU_API StackTrace {
 public:
  /// While one exists, this thread's `here` gives another trace: that of the call whose work it is carrying out.
  class StandIn {
   public:
    explicit StandIn(const StackTrace& trace);
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
    ~StandIn();

    static bool exists();

   private:
    const StackTrace* outer_;
  };

  static StackTrace here();

  /// Sets the finding's `where` to the innermost line that is the user's, and its `callers` to the next few.
  void place(Finding& finding) const;
  /// That line alone.
  [[nodiscard]] std::optional<SourceLocation> line() const;
  /// The addresses that the calls return to, innermost first.
  [[nodiscard]] std::span<void* const> returns() const { return std::span(returns_).first(count_); }

 private:
  [[nodiscard]] std::vector<SourceLocation> lines() const;

  std::array<void*, 48> returns_{};
  std::size_t count_ = 0;
};

/// Whose code an instruction is.
enum class Author : std::uint8_t { user, simgpu, c_library, system };
Author author_of(const void* code);

}  // namespace simgpu::sim
