#include "checks/report.hpp"

namespace simgpu::sim {
namespace {

constexpr std::uint64_t flood_by_one_item = 1 << 20;
constexpr std::uint64_t flood_in_all = 1 << 25;
/// Beyond this many, every work-item counts as tainted.
constexpr std::size_t max_tainted = 1 << 16;

}  // namespace

void Report::add(Finding::Kind kind, const Occurrence& at, std::uint64_t object,
                 const std::function<void(Finding&)>& describe) {
  pass_over(at);
  const auto& frames = site(at.site).frames;
  const auto [known, is_new] = known_.try_emplace({kind, at.site, object}, 0);
  std::size_t& index = known->second;
  if (is_new) {
    // Several sites share a place: the read and the write of `+=`, or the copies of an inlined function.
    const auto is_same = [&](std::size_t i) {
      return findings_[i].kind == kind && objects_[i] == object && findings_[i].where == frames.front();
    };
    while (index < findings_.size() && !is_same(index)) ++index;
  }
  if (index < findings_.size()) {
    ++findings_[index].count;
    return;
  }
  Finding& finding = findings_.emplace_back(common_);
  objects_.push_back(object);
  finding.kind = kind;
  finding.where = frames.front();
  finding.callers.assign(frames.begin() + 1, frames.end());
  finding.work_item = at.item.id;
  finding.group = at.item.group;
  describe(finding);
}

void Report::add(Finding::Kind kind, const Occurrence& at, const std::string& message) {
  add(kind, at, 0, [&](Finding& finding) { finding.message = message; });
}

void Report::pass_over(const Occurrence& at) {
  ++occurrences_;
  by_last_item_ = at.item.id == last_item_ ? by_last_item_ + 1 : 1;
  last_item_ = at.item.id;
}

void Report::taint(const WorkItem& item) {
  if (tainted_.size() < max_tainted) tainted_.insert(item.id);
}

bool Report::is_tainted(const WorkItem& item) const {
  return tainted_.size() == max_tainted || tainted_.contains(item.id);
}

bool Report::is_flooded() const { return by_last_item_ > flood_by_one_item || occurrences_ > flood_in_all; }

}  // namespace simgpu::sim
