// The race check against the model of race_model.hpp, on generated programs.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include <ranges>
#include "sim/race_model.hpp"
#include "sim/simulated.hpp"

namespace simgpu::test {
namespace {

using model::Event;

constexpr int blocks = 2, steps = 14, data_bytes = 8, flags = 2;

/// What one kernel may do. The race check takes shorter ways where a kernel lacks something.
struct Variant {
  bool shared_data, narrow, warps, orders, shared_flags;
};

/// One kind of step, which has a line of the kernel to itself.
struct Form {
  model::Operation operation;
  model::Order order = model::relaxed;
  model::Scope scope = model::device;
  int size = 4;
  bool on_flag = false;

  [[nodiscard]] std::string statement(bool keeps_result) const {
    constexpr std::array orders{"relaxed", "acquire", "release", "acq_rel"};
    const std::string how = fmt::format("{}.{}", orders.at(order), scope == model::block ? "cta" : "gpu");
    const std::string cell = fmt::format("({}*)({} + step.y)",
                                         size == 4   ? "int"
                                         : size == 2 ? "short"
                                                     : "char",
                                         on_flag ? "flags" : "data");
    const auto assembly = [&](const std::string& text) {
      return fmt::format(R"({{ int r; asm volatile("{}" : "=r"(r) : "l"({}) : "memory"); {} }})", text, cell,
                         keeps_result ? "seen = r;" : "");
    };
    switch (operation) {
      case model::read: return fmt::format("seen = *{};", cell);
      case model::write: return fmt::format("*{} = step.z * 0x01010101;", cell);
      case model::atomic_load: return assembly(fmt::format("ld.{}.s32 %0, [%1];", how));
      case model::atomic_store: return assembly(fmt::format("st.{}.s32 [%1], 0;", how));
      case model::atomic_update: return assembly(fmt::format("atom.{}.add.s32 %0, [%1], 0;", how));
      default: return fmt::format(R"(asm volatile("fence.{};" ::: "memory");)", how);
    }
  }
};

std::vector<Form> forms_of(const Variant& variant) {
  using namespace model;
  std::vector<Form> forms{{atomic_update}, {atomic_load}};
  for (int size = variant.narrow ? 1 : 4; size <= 4; size *= 2)
    forms.insert(forms.end(), {{.operation = model::read, .size = size}, {.operation = model::write, .size = size}});
  for (const Scope scope : {block, device}) {
    for (const Order order : {relaxed, acquire, release, acquire_release}) {
      if (!variant.orders) break;
      forms.push_back({atomic_update, order, scope, 4, true});
      if ((order & release) == 0) forms.push_back({atomic_load, order, scope, 4, true});
      if ((order & acquire) == 0) forms.push_back({atomic_store, order, scope, 4, true});
      if (order != relaxed) forms.push_back({fence, order, scope, 0});
    }
  }
  return forms;
}

/// Form N, counted from 1, is on this line plus N.
constexpr unsigned line_before_forms = 10;

// Each thread follows its own list of steps, notes the time of each, and synchronises after it as all others do.
std::string source_of(const Variant& variant, const std::vector<Form>& forms) {
  std::string source =
      fmt::format(R"(__global__ void k(const uchar4* steps, const char* syncs, int* global, long2* log) {{
    __shared__ int local_data[2], local_flags[2];
    if (threadIdx.x < 2) local_data[threadIdx.x] = local_flags[threadIdx.x] = 0;
    __syncthreads();
    char* data = (char*){};
    char* flags = (char*){};
    for (int i = 0; i < {}; ++i) {{
      const int own = (blockIdx.x * blockDim.x + threadIdx.x) * {} + i;
      const uchar4 step = steps[own];
      int seen = 0;
)",
                  variant.shared_data ? "local_data" : "global", variant.shared_flags ? "local_flags" : "(global + 2)",
                  steps, steps);
  for (std::size_t i = 0; i < forms.size(); ++i)
    source += fmt::format("if (step.x == {}) {}\n", i + 1, forms[i].statement(variant.orders));
  source += "if (step.x != 0) log[own] = {clock64(), seen};\nif (syncs[i] == 1) __syncthreads();\n";
  if (variant.warps)
    source += "if (syncs[i] >= 2) __syncwarp(syncs[i] == 2 ? ~0u : threadIdx.x & 16 ? 0xffff0000 : 0xffff);\n";
  return source + "}}";
}

struct Step {
  std::uint8_t form = 0, offset = 0, value = 0, unused = 0;
};

struct Logged {
  std::int64_t time = 0, seen = 0;
};

class Pattern {
 public:
  Pattern(std::mt19937& random, const Variant& variant, const std::vector<Form>& forms)
      : random_(random), variant_(variant), forms_(forms) {
    for (auto& sync : syncs)
      sync = static_cast<model::Sync>(variant.orders && pick(8) != 0 ? 0 : pick(variant.warps ? 4 : 2));
    if (variant.orders) {
      add_hand_overs();
    } else {
      add_crowd();
    }
  }

  [[nodiscard]] model::Run run(const std::vector<Logged>& log) const {
    std::map<std::int64_t, Event> by_time;
    for (int i = 0; i < std::ssize(all); ++i) {
      if (all[i].form == 0) continue;
      const Form& form = forms_[all[i].form - 1];
      const int thread = i / steps;
      const int copy =
          (form.on_flag ? variant_.shared_flags : variant_.shared_data) ? thread / model::block_threads : 0;
      by_time[log[i].time] = {thread,     i % steps,  form.operation,
                              form.order, form.scope, copy * 100 + (form.on_flag ? data_bytes : 0) + all[i].offset,
                              form.size};
    }
    std::vector<Event> events;
    events.reserve(by_time.size());
    for (const auto& [time, event] : by_time) events.push_back(event);
    return {events, syncs};
  }

  [[nodiscard]] unsigned line_of(const Event& event) const {
    return line_before_forms + all[event.thread * steps + event.step].form;
  }

  std::vector<Step> all = std::vector<Step>(blocks * model::block_threads * steps);
  std::vector<model::Sync> syncs = std::vector<model::Sync>(steps);

 private:
  static constexpr std::array busy{0, 1, 2, 17, 18, 32, 33, 64, 65, 96};

  int pick(std::size_t count) { return static_cast<int>(random_() % count); }

  template <class Test>
  void add(int thread, int step, int word, const Test& is_wanted) {
    int chosen = 0;
    do {
      chosen = pick(forms_.size());
    } while (!is_wanted(forms_[chosen]));
    const int size = forms_[chosen].size != 0 ? forms_[chosen].size : 4;
    all.at(thread * steps + step) = {static_cast<std::uint8_t>(chosen + 1),
                                     static_cast<std::uint8_t>(4 * word + pick(4 / size) * size), ++values_};
  }

  /// Many like accesses, and one or two of any kind.
  void add_crowd() {
    const std::size_t reach = 2 + pick(busy.size() - 1);
    constexpr std::array usual_ones{model::read, model::read, model::atomic_update, model::atomic_load};
    const model::Operation usual = usual_ones.at(pick(usual_ones.size()));
    const int count = 2 + pick(12);
    for (int i = 0; i < count; ++i) {
      const int thread = busy.at(pick(reach));
      const int step = pick(5);
      add(thread, step, pick(2), [&](const Form& form) { return i < 2 || form.operation == usual; });
    }
  }

  /// Threads that each read a flag, touch the data and write a flag, mostly with enough order and scope.
  void add_hand_overs() {
    const int narrow_one_in = 2 + pick(20);
    const auto mostly = [&](model::Order wanted, auto is_right) {
      const bool is_wide = pick(narrow_one_in) != 0;
      const bool is_ordered = pick(3) != 0;
      return [=](const Form& form) {
        return is_right(form) && (!is_wide || form.scope == model::device) &&
               (!is_ordered || (form.order & wanted) == wanted);
      };
    };
    const auto is_fence = [](const Form& form) { return form.operation == model::fence; };
    const int count = 2 + pick(4);
    int flag = pick(flags);
    std::vector<int> threads(busy.begin(), busy.end());
    for (int left = count; left > 0; --left) {
      const auto chosen = threads.begin() + pick(threads.size());
      const int thread = *chosen;
      threads.erase(chosen);
      int step = pick(2);
      // Threads take turns at each atomic, so one that looks more often comes later.
      for (int looks = std::min(3 * (count - left), steps - 6); looks > 0; --looks)
        add(thread, step++, flag, [](const Form& form) {
          return form.on_flag && form.operation == model::atomic_load && form.order == model::relaxed &&
                 form.scope == model::device;
        });
      const bool stores = pick(3) == 0;  // and then it makes no other write to a flag
      add(thread, step++, flag, mostly(pick(2) == 0 ? model::acquire : model::relaxed, [=](const Form& form) {
            return form.on_flag &&
                   (form.operation == model::atomic_load || (!stores && form.operation == model::atomic_update));
          }));
      if (pick(4) != 0) add(thread, step++, 0, mostly(model::acquire, is_fence));
      if (pick(4) != 0)
        add(thread, step++, pick(5) / 4, [](const Form& form) { return !form.on_flag && form.size != 0; });
      if (pick(4) != 0) add(thread, step++, 0, mostly(model::release, is_fence));
      if (pick(4) == 0) flag = pick(flags);
      add(thread, step, flag, mostly(pick(2) == 0 ? model::release : model::relaxed, [=](const Form& form) {
            return form.on_flag && form.operation == (stores ? model::atomic_store : model::atomic_update);
          }));
    }
  }

  std::mt19937& random_;
  const Variant& variant_;
  const std::vector<Form>& forms_;
  std::uint8_t values_ = 0;
};

struct Tally {
  int racy = 0;
  int ordered_by_flags = 0;
};

/// Each finding must name a pair that races, and the first access that races must have one.
void compare(const Pattern& pattern, const model::Run& run, const std::vector<Finding>& findings, Tally& tally) {
  const auto names = [&](const Finding& finding, const Event& earlier, const Event& later) {
    const std::string other = fmt::format("by thread {} of block {}", earlier.thread % model::block_threads,
                                          earlier.thread / model::block_threads);
    return finding.kind == data_race && finding.where.line == pattern.line_of(later) &&
           std::cmp_equal(finding.work_item[0], later.thread) &&
           finding.other.value_or(SourceLocation{}).line == pattern.line_of(earlier) &&
           finding.message.find(other) != std::string::npos;
  };
  const std::vector<Event>& events = run.events();
  std::string trace =
      fmt::format("syncs {}", fmt::join(pattern.syncs | std::views::transform([](int sync) { return sync; }), " "));
  for (const Event& event : events) {
    trace += fmt::format("\n    thread {} step {}: operation {}, order {}, scope {}, address {}", event.thread,
                         event.step, int{event.operation}, int{event.order}, int{event.scope}, event.address);
  }
  BOOST_TEST_INFO_SCOPE(trace);
  std::vector<bool> is_true(findings.size());
  bool has_raced = false;
  bool has_handed_over = false;
  for (std::size_t later = 0; later < events.size(); ++later) {
    bool races = false;
    bool is_reported = false;
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (!run.race(earlier, later)) {
        has_handed_over |= events[earlier].operation == model::write && events[later].size != 0 &&
                           events[earlier].address == events[later].address && !run.is_synchronized(earlier, later);
        continue;
      }
      races = true;
      for (std::size_t i = 0; i < findings.size(); ++i) {
        if (names(findings[i], events[earlier], events[later])) is_true[i] = is_reported = true;
      }
    }
    if (races && !std::exchange(has_raced, true))
      BOOST_TEST(is_reported, "a race of thread " << events[later].thread << " on line "
                                                  << pattern.line_of(events[later]) << " is missed");
  }
  for (std::size_t i = 0; i < findings.size(); ++i) BOOST_TEST(is_true[i], "this is no race: " << findings[i]);
  tally.racy += has_raced ? 1 : 0;
  tally.ordered_by_flags += has_handed_over ? 1 : 0;
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_race_check_agrees_with_the_model) {
  constexpr int patterns = 1000;
  for (unsigned number = 0; number < 16; ++number) {
    const bool orders = number >= 8;
    const Variant variant{(number & 1) != 0, !orders && (number & 2) != 0, (number & 4) != 0, orders,
                          orders && (number & 2) != 0};
    const std::vector<Form> forms = forms_of(variant);
    const Device device = sim::open({.seed = number % 3, .checks = "all"});
    const Kernel kernel = Program::cuda(device, source_of(variant, forms)).kernel("k");
    std::mt19937 random(number);
    Tally tally;
    for (int i = 0; i < patterns; ++i) {
      BOOST_TEST_INFO_SCOPE("variant " << number << ", pattern " << i);
      const Pattern pattern(random, variant, forms);
      const Buffer<Logged> log(device, pattern.all.size(), Logged{});
      kernel.launch(grid(blocks, model::block_threads), Buffer<Step>(device, pattern.all),
                    Buffer<std::uint8_t>(device, std::vector<std::uint8_t>(pattern.syncs.begin(), pattern.syncs.end())),
                    Buffer<int>(device, 4, 0), log);
      const std::vector<Finding> findings = findings_of(device);
      compare(pattern, pattern.run(log.to_vector()), findings, tally);
    }
    BOOST_TEST((tally.racy > patterns / 20 && tally.racy < patterns / 10 * 9), tally.racy << " patterns race");
    BOOST_TEST((!orders || tally.ordered_by_flags > patterns / 20),
               tally.ordered_by_flags << " patterns hand data over");
  }
}

}  // namespace simgpu::test
