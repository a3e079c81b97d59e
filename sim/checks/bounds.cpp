#include "checks/bounds.hpp"

#include <fmt/format.h>

namespace simgpu::sim {

void report_out_of_bounds(Report& report, const Occurrence& at, const Access& access, const Target& target) {
  const AccessKind kind = report.site(at.site).access;
  // A pointer that a bad read made up is null.
  if (target.kind == Target::Kind::null && report.is_tainted(at.item)) return report.pass_over(at);
  const bool is_freed = target.kind == Target::Kind::freed || target.has_ended;
  report.add(is_freed ? Finding::Kind::use_after_free : Finding::Kind::out_of_bounds, at, target.base,
             [&](Finding& finding) {
               finding.message = describe_access(kind, access, target);
               attach_target(finding, access, target);
             });
  if (kind != AccessKind::write) report.taint(at.item);
}

void report_outside_array(Report& report, const Occurrence& at, const Access& access, const Target& target,
                          std::int64_t index, std::int64_t length) {
  const AccessKind kind = report.site(at.site).access;
  report.add(Finding::Kind::out_of_bounds, at, target.base, [&](Finding& finding) {
    finding.message = fmt::format("index {} is outside a row or member array of {}, in a {}", index, length,
                                  describe_access(kind, access, target));
    attach_target(finding, access, target);
  });
  if (kind != AccessKind::write) report.taint(at.item);
}

void report_between_rows(Report& report, const Occurrence& at, const Access& access, const Target& target,
                         std::uint64_t offset, const backend::Rows& rows) {
  report.add(Finding::Kind::out_of_bounds, at, target.base, [&](Finding& finding) {
    const std::uint64_t in_slice = rows.box.slices > 1 ? offset % rows.pitches.slice : offset;
    finding.message = fmt::format(
        "{} is outside the rows that the kernel was given: it is at byte {} of row {}, and there are {} rows of {} "
        "bytes, {} bytes apart",
        describe_access(report.site(at.site).access, access, target), in_slice % rows.pitches.row,
        in_slice / rows.pitches.row, rows.box.rows, rows.box.row_bytes, rows.pitches.row);
    attach_target(finding, access, target);
  });
}

void report_write_to_const_view(Report& report, const Occurrence& at, const Access& access, const Target& target) {
  report.add(Finding::Kind::access_flags, at, target.base, [&](Finding& finding) {
    finding.message =
        describe_access(report.site(at.site).access, access, target) + ", which was passed as a const view";
    attach_target(finding, access, target);
  });
}

void report_out_of_scope(Report& report, const Occurrence& at, const Access& access, const Target& target) {
  report.add(Finding::Kind::use_after_free, at, target.base, [&](Finding& finding) {
    finding.message = describe_access(report.site(at.site).access, access, target) + ", whose scope has ended";
    attach_target(finding, access, target);
  });
}

void report_overlapping_copy(Report& report, const Occurrence& at, const Access& written, std::uint64_t source,
                             const Target& target) {
  report.add(Finding::Kind::aliasing, at, target.base, [&](Finding& finding) {
    finding.message = fmt::format("a copy's {} overlaps its source, which begins at byte {}",
                                  describe_access(AccessKind::write, written, target),
                                  static_cast<std::int64_t>(source - target.base));
    attach_target(finding, written, target);
  });
}

void report_outside_viewer(Report& report, const Occurrence& at, const ViewerIndex& index, std::uint64_t start,
                           const Target& target) {
  report.add(Finding::Kind::out_of_bounds, at, target.base, [&](Finding& finding) {
    const std::array<const char*, 3> axes{"slice", "row", index.rank == 1 ? "index" : "column"};
    std::vector<std::string> place;
    for (std::size_t axis = 3 - index.rank; axis < 3; ++axis)
      place.push_back(fmt::format("{} {}", axes.at(axis), index.place.at(axis)));
    finding.message = fmt::format("{} is outside a view of {} cells", fmt::join(place, ", "),
                                  fmt::join(std::span(index.extent).last(index.rank), "x"));
    if (target.exists()) finding.message += " of " + name_of(target);
    attach_target(finding, {start, 0}, target);
  });
  report.taint(at.item);
}

void report_misaligned(Report& report, const Occurrence& at, const Access& access, const Target& target) {
  const Site& site = report.site(at.site);
  report.add(Finding::Kind::misaligned, at, target.base, [&](Finding& finding) {
    finding.message = fmt::format("{} needs an address that is a multiple of {}",
                                  describe_access(site.access, access, target), site.alignment);
    if (const std::uint64_t declared = target.base & -target.base; declared < site.alignment && target.buffer_id == 0)
      finding.message += fmt::format(", and the array is declared with an alignment of {}", declared);
    attach_target(finding, access, target);
  });
}

void report_forbidden_access(Report& report, const Occurrence& at, const Access& access, const Target& target,
                             bool may_read) {
  report.add(Finding::Kind::access_flags, at, target.base, [&](Finding& finding) {
    finding.message =
        fmt::format("{}, which is {} for kernels", describe_access(report.site(at.site).access, access, target),
                    may_read ? "read-only" : "write-only");
    attach_target(finding, access, target);
  });
}

void report_stack_overflow(Report& report, const Occurrence& at, std::size_t depth, std::size_t limit_bytes) {
  if (report.is_tainted(at.item)) return;
  report.add_fatal(Finding::Kind::out_of_bounds, at,
                   fmt::format("calls nested {} deep overflow the {}'s {} bytes of private memory", depth,
                               report.terms().work_item, limit_bytes));
}

void report_gpu_stack_overflow(Report& report, const Occurrence& at, std::size_t depth, std::size_t limit_bytes) {
  if (report.is_tainted(at.item)) return;
  report.add(Finding::Kind::out_of_bounds, at,
             fmt::format("calls nested {} deep overflow the thread's stack of {} bytes; raise cudaLimitStackSize",
                         depth, limit_bytes));
}

void report_wild_call(Report& report, const Occurrence& at, std::uint64_t address) {
  if (report.is_tainted(at.item)) return;
  report.add_fatal(Finding::Kind::out_of_bounds, at,
                   fmt::format("call through the pointer {:#x}, which is no function of this type", address));
}

}  // namespace simgpu::sim
