#include "core/finding_identity.hpp"

#include <fmt/format.h>

namespace simgpu {
namespace {

std::string places_of(const Finding& finding, Among among) {
  // In one launch several sites share a line: the read and the write of `+=`, or the copies of an inlined function.
  const bool by_line = among == Among::one_launch && finding.other;
  const auto key = [&](const SourceLocation& at) {
    return by_line
               ? fmt::format("{}:{}", at.file, at.line)
               : fmt::format("{}:{}:{}:{}", at.file, at.line, at.column, among == Among::one_run ? "" : at.function);
  };
  std::string first = key(finding.where);
  std::string second = finding.other ? key(*finding.other) : "";
  const bool has_origin = finding.kind == Finding::Kind::uninitialized || finding.kind == Finding::Kind::warp_sync;
  if (by_line && has_origin) return second;
  // Which of the two parties comes first is up to the schedule.
  if ((by_line || finding.kind == Finding::Kind::data_race) && second < first) std::swap(first, second);
  return first + '\n' + second;
}

}  // namespace

std::string identity_of(const Finding& finding, Among among) {
  const Finding::Memory memory = finding.memory.value_or(Finding::Memory{});
  std::string rest;
  if (among == Among::one_wait) {
    rest = fmt::format("{}:{}\n{}\n{}", finding.launched_at.file, finding.launched_at.line, memory.buffer_id,
                       memory.label);
  } else if (among == Among::one_run) {
    rest = fmt::format("{}\n{}", memory.buffer_id != 0 ? memory.parameter : memory.label,
                       finding.where.line == 0 ? finding.subject : "");
  }
  return fmt::format("{}\n{}\n{}\n{}", to_string(finding.kind), finding.kernel, places_of(finding, among), rest);
}

}  // namespace simgpu
