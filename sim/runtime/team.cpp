#include "runtime/team.hpp"

#include <algorithm>

#include "runtime/host_state.hpp"

namespace simgpu::sim {
namespace {

constexpr std::uint64_t most_threads = 256;
constexpr std::uint64_t items_in_a_share = 1 << 15;

}  // namespace

Team::Team(const Job& job, std::uint64_t threads)
    : job_(job),
      groups_(job.groups()),
      threads_(std::max<std::uint64_t>(std::min({threads, groups_, most_threads}), 1)),
      share_(std::clamp<std::uint64_t>(groups_ / (16 * threads_), 1, items_in_a_share / job.group_items() + 1)),
      progress_(job.signature.name, groups_) {
  // A small launch that is over by then would spend its time starting threads.
  if (threads_ > 1 && job.launch.work_items() < items_in_a_share)
    time_for_help_ = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
}

void Team::take_part() {
  try {
    work_();
  } catch (...) {
    stop();
    throw;
  }
}

void Team::run(std::function<void()> work) {
  work_ = std::move(work);
  with_kernel_host_state(job_.image.recursive, [&] {
    leader_ = std::this_thread::get_id();
    take_part();
  });
  for (auto& helper : helpers_) helper.get();
}

std::optional<Team::Share> Team::next() {
  const std::uint64_t first = is_stopped_ ? groups_ : next_.fetch_add(share_);
  if (first >= groups_) return std::nullopt;
  progress_.set_done(first);
  if (std::this_thread::get_id() == leader_ && helpers_.size() + 1 < threads_ && first + share_ < groups_ &&
      std::chrono::steady_clock::now() >= time_for_help_) {
    while (helpers_.size() + 1 < threads_) {
      helpers_.push_back(std::async(std::launch::async,
                                    [this] { with_kernel_host_state(job_.image.recursive, [this] { take_part(); }); }));
    }
  }
  return Share{first, std::min(first + share_, groups_)};
}

}  // namespace simgpu::sim
