// Dynamic parallelism. A parent cannot wait for its children, so they run when it has ended, depth first.
//
// On a GPU they run beside it and beside each other, and conflicts are found as they are among the host's commands.
// Each grid counts as a queue, whose commands are the stretches of its run between two of its requests. A child follows
// the stretches before its launch and what its stream holds. Whatever the parent does later cannot be before the
// launch, and so has no order with the child. A grid is complete when all its children are, and tail launches come
// last.
#include "device/family.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/outbox.hpp"
#include "runtime/children.hpp"

namespace simgpu::sim {
namespace {

using Request = Children::Request;

class Family {
 public:
  Family(const Kernel& root, Machine& machine, Footprints* footprints, const LaunchObserver& observer)
      : root_(root), machine_(machine), footprints_(footprints), observer_(observer) {}

  std::vector<Finding> run(const QueuedLaunch& launch) {
    stack_bytes_ = launch.stack_bytes;
    run_grid(root_, launch, {}, 0);
    while (!grids_.empty() && !has_crashed()) {
      Grid& grid = grids_.back();
      if (grid.next < grid.order.size()) {
        serve(grid, grid.order[grid.next++]);
        continue;
      }
      const Grid ended = std::move(grid);
      grids_.pop_back();
      if (grids_.empty()) break;
      grids_.back().streams[ended.stream] = ended.complete;
      grids_.back().complete.learn(ended.complete);
    }
    return std::move(findings_);
  }

 private:
  /// One that has run, and whose requests are being served.
  struct Grid {
    std::uint64_t queue = 0;
    std::uint64_t stream = 0;  ///< Its parent's that it is in.
    VectorClock start{}, complete{};
    std::vector<Request> requests{};
    std::vector<std::size_t> order{};
    std::size_t next = 0;
    std::map<std::uint64_t, VectorClock> streams{}, events{};
  };

  [[nodiscard]] bool has_crashed() const {
    return std::ranges::any_of(findings_, is_fatal, &Finding::kind) ||
           findings_.size() > machine_.settings.max_findings;
  }

  /// Each grid is kept until its descendants have ended, so a chain that never ends would fill the host's memory.
  [[nodiscard]] bool is_too_deep() const {
    constexpr std::uint64_t steps_for_a_grid = 10'000'000, least_depth = 1000;
    return machine_.addresses.checked() &&
           grids_.size() >= std::max(machine_.settings.max_steps / steps_for_a_grid, least_depth);
  }

  void report_endless(const Request& launch) {
    findings_.push_back(
        {.kind = Finding::Kind::hang,
         .message = fmt::format("this launch of kernel {} is nested {} grids deep; if the chain does end, raise "
                                "SIMGPU_MAX_STEPS",
                                root_.interface().kernels.at(launch.kernel).name, grids_.size()),
         .where = *launch.where,
         .seed = machine_.settings.seed,
         .language = Language::cuda});
    observer_.on_finding(findings_.back(), true);
  }

  void serve(Grid& parent, std::size_t index) {
    const Request request = std::move(parent.requests[index]);
    VectorClock clock = request.kind == Request::Kind::tail_launch ? parent.complete : parent.start;
    clock.learn(parent.queue, index + 1);
    clock.learn(parent.streams[request.stream]);
    if (request.kind == Request::Kind::record) {
      parent.events[request.event] = clock;
    } else if (request.kind == Request::Kind::wait) {
      parent.streams[request.stream].learn(parent.events[request.event]);
    } else if (is_too_deep()) {
      report_endless(request);
    } else {
      std::vector<backend::Argument> arguments;
      arguments.reserve(request.arguments.size());
      for (const std::string& value : request.arguments) arguments.push_back({.value = value});
      const std::shared_ptr<backend::Kernel> child = root_.relative(request.kernel);
      QueuedLaunch launch({child, request.geometry, arguments, {request.where->file.c_str(), request.where->line}});
      launch.stack_bytes = stack_bytes_;
      run_grid(static_cast<const Kernel&>(*child), launch, clock, request.stream);
    }
  }

  void run_grid(const Kernel& kernel, const QueuedLaunch& launch, const VectorClock& clock, std::uint64_t stream) {
    Children children(root_.interface());
    Footprints own;
    const bool is_watched = machine_.reports(Finding::Kind::missing_wait) || footprints_ != nullptr;
    std::ranges::move(kernel.run_grid(machine_, launch, is_watched ? &own : nullptr, observer_, &children),
                      std::back_inserter(findings_));
    for (const auto& [thread, cause] : children.refusals) {
      if (!cause.empty()) report::Outbox::get().tell({report::Message::Kind::problem, cause});
    }

    CommandInfo stretch{.queue = ++queues_, .clock = clock, .name = kernel.name(), .launched_at = launch.where};
    stretch.role = grids_.empty() ? "after it has launched a child grid" : "in a child grid";
    for (Request& request : children.requests) visit(stretch, std::exchange(request.touched_before, {}));
    visit(stretch, take_touches(own));

    Grid grid{stretch.queue, stream, clock, clock, std::move(children.requests)};
    grid.complete.learn(stretch.queue, stretch.number);
    for (const bool is_tail : {false, true}) {
      for (std::size_t i = 0; i < grid.requests.size(); ++i) {
        if ((grid.requests[i].kind == Request::Kind::tail_launch) == is_tail) grid.order.push_back(i);
      }
    }
    grids_.push_back(std::move(grid));
  }

  void visit(CommandInfo& stretch, const std::vector<std::pair<Allocation*, Touched>>& touches) {
    ++stretch.number;
    for (const auto& [allocation, touched] : touches) {
      // A block of the heap may have been freed and made anew.
      Visits& visits = visits_[{allocation, allocation->lives}];
      if (auto finding = visits.add(stretch, touched, 0, allocation->target()))
        machine_.findings.add(std::move(*finding));
      if (footprints_ == nullptr) continue;
      Footprint& whole = footprints_->try_emplace(allocation->address, allocation, Footprint()).first->second.second;
      for (const AccessKind kind : access_kinds) {
        for (const auto [begin, end] : of_kind(touched, kind)) whole.add(kind, begin, end - begin);
      }
    }
  }

  const Kernel& root_;
  Machine& machine_;
  Footprints* footprints_;  // of the whole family
  const LaunchObserver& observer_;
  std::size_t stack_bytes_ = 0;
  std::deque<Grid> grids_;  // each is a child of the one before
  std::uint64_t queues_ = 0;
  std::map<std::pair<Allocation*, std::uint64_t>, Visits> visits_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> run_family(const Kernel& root, Machine& machine, const QueuedLaunch& launch,
                                Footprints* footprints, const LaunchObserver& observer) {
  return Family(root, machine, footprints, observer).run(launch);
}

}  // namespace simgpu::sim
