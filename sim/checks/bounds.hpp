/// The findings of the `bounds` check.
#pragma once

#include "checks/report.hpp"
#include "checks/target.hpp"
#include "core/box.hpp"

namespace simgpu::sim {

void report_out_of_bounds(Report& report, const Occurrence& at, const Access& access, const Target& target);
/// The access is in its target, but by an `index` that leaves an array of `length` within that.
void report_outside_array(Report& report, const Occurrence& at, const Access& access, const Target& target,
                          std::int64_t index, std::int64_t length);
void report_out_of_scope(Report& report, const Occurrence& at, const Access& access, const Target& target);
void report_overlapping_copy(Report& report, const Occurrence& at, const Access& written, std::uint64_t source,
                             const Target& target);

/// A cell of a viewer, with the slice first.
struct ViewerIndex {
  int rank;
  std::array<std::int64_t, 3> place;
  std::array<std::uint64_t, 3> extent;
};

/// `start` is the view's first cell.
void report_outside_viewer(Report& report, const Occurrence& at, const ViewerIndex& index, std::uint64_t start,
                           const Target& target);
void report_misaligned(Report& report, const Occurrence& at, const Access& access, const Target& target);
void report_forbidden_access(Report& report, const Occurrence& at, const Access& access, const Target& target,
                             bool may_read);
void report_stack_overflow(Report& report, const Occurrence& at, std::size_t depth, std::size_t limit_bytes);
void report_gpu_stack_overflow(Report& report, const Occurrence& at, std::size_t depth, std::size_t limit_bytes);
void report_wild_call(Report& report, const Occurrence& at, std::uint64_t address);

/// `offset` is from the first row's start.
void report_between_rows(Report& report, const Occurrence& at, const Access& access, const Target& target,
                         std::uint64_t offset, const backend::Rows& rows);
void report_write_to_const_view(Report& report, const Occurrence& at, const Access& access, const Target& target);

}  // namespace simgpu::sim
