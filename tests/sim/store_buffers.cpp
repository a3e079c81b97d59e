// The outcomes that the store buffers give, against the axioms of the memory model.
#include "checks/race/store_buffers.hpp"

#include <array>
#include <bit>
#include <boost/test/unit_test.hpp>
#include <random>
#include <vector>

namespace simgpu::test {
namespace {

using sim::StoreBuffers;

constexpr std::size_t events_in_a_run = 24;

/// For each event, the bits of those that it leads to.
struct Relation {
  template <class Holds>
  static Relation where(Holds holds) {
    Relation made;
    for (std::size_t from = 0; from < events_in_a_run; ++from) {
      for (std::size_t to = 0; to < events_in_a_run; ++to) made.rows.at(from) |= holds(from, to) ? 1U << to : 0;
    }
    return made;
  }
  [[nodiscard]] bool has(std::size_t from, std::size_t to) const { return (rows.at(from) >> to & 1) != 0; }
  [[nodiscard]] Relation then(const Relation& next) const {
    Relation made;
    for (std::size_t from = 0; from < events_in_a_run; ++from) {
      for (unsigned rest = rows.at(from); rest != 0; rest &= rest - 1)
        made.rows.at(from) |= next.rows.at(std::countr_zero(rest));
    }
    return made;
  }
  Relation operator|(Relation other) const {
    for (std::size_t from = 0; from < events_in_a_run; ++from) other.rows.at(from) |= rows.at(from);
    return other;
  }
  [[nodiscard]] Relation closure() const {
    const Relation longer = *this | then(*this);
    return longer.rows == rows ? *this : longer.closure();
  }
  [[nodiscard]] bool has_loop() const {
    for (std::size_t event = 0; event < events_in_a_run; ++event) {
      if (has(event, event)) return true;
    }
    return false;
  }

  std::array<std::uint32_t, events_in_a_run> rows{};
};

/// Two groups of two work-items make random accesses to three words. Each write stores its own index, plus 1.
class Run {
 public:
  explicit Run(unsigned seed) : random_(seed) {
    while (events_.size() < events_in_a_run) add_event();
  }

  /// Whether no schedule gives these values.
  [[nodiscard]] bool is_weak() const { return (program_order() | coherence()).closure().has_loop(); }

  /// Every read counts as an acquire, since a reader of volatile data needs none.
  [[nodiscard]] bool is_allowed() const {
    const Relation before = happens_before();
    const Relation around = before | before.then(coherence()).then(before);
    const Relation total_order = Relation::where([&](std::size_t from, std::size_t to) {
      const Event &first = events_[from], &second = events_[to];
      return first.operation == total_fence && second.operation == total_fence && covers(first, second) &&
             covers(second, first) && around.has(from, to);
    });
    return !before.then(coherence()).has_loop() && !total_order.closure().has_loop();
  }

 private:
  enum Operation : std::uint8_t { load, store, update, fence, total_fence, barrier };
  struct Event {
    Operation operation = load;
    StoreBuffers::Party by;
    std::size_t word = 0;
    bool releases = false;
    MemoryScope scope = scope_device;
    std::uint32_t value = 0;  ///< That it has read.

    [[nodiscard]] bool reads() const { return operation == load || operation == update; }
    [[nodiscard]] bool writes() const { return operation == store || operation == update; }
  };

  static bool covers(const Event& event, const Event& other) {
    return event.scope == scope_device || event.by.group == other.by.group;
  }

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }

  void add_event() {
    constexpr std::array operations{load,  load,  load,  load,   load,  load,        store,       store,
                                    store, store, store, update, fence, total_fence, total_fence, barrier};
    Event event{operations.at(below(operations.size())), {below(2), below(2)}, below(memory_.size())};
    event.releases = event.writes() ? below(4) == 0 : event.operation == fence || event.operation == total_fence;
    if (event.releases && !event.writes() && below(2) == 0) event.scope = scope_group;
    std::uint32_t& word = memory_.at(event.word);
    StoreBuffers::Access access{event.by, reinterpret_cast<const std::byte*>(&word), sizeof word, 0, 0, 0, false};
    if (event.reads()) {
      access.may_be_late = event.operation == load;
      const auto miss = buffers_.read(access);
      event.value = miss ? static_cast<std::uint32_t>(miss->value) : word;
    }
    if (event.writes()) {
      access.may_be_late = below(8) != 0;
      buffers_.write(access, event.releases, event.operation == update);
      word = static_cast<std::uint32_t>(events_.size() + 1);
    } else if (event.releases) {
      buffers_.fence(event.by, event.operation == total_fence, event.scope);
    } else if (event.operation == barrier) {
      buffers_.drain(event.by.group);
    }
    events_.push_back(event);
  }

  [[nodiscard]] Relation program_order() const {
    return Relation::where([&](std::size_t from, std::size_t to) {
      const Event &first = events_[from], &second = events_[to];
      const bool has_barrier = first.operation == barrier || second.operation == barrier;
      return from < to && (has_barrier ? first.by.group == second.by.group : first.by == second.by);
    });
  }

  [[nodiscard]] Relation reads_from() const {
    return Relation::where([&](std::size_t from, std::size_t to) { return events_[to].value == from + 1; });
  }

  /// From a write to its readers and to later writes, and from a read to the writes that it has not seen.
  [[nodiscard]] Relation coherence() const {
    const Relation overwritten = Relation::where([&](std::size_t from, std::size_t to) {
      const Event &first = events_[from], &second = events_[to];
      return second.writes() && first.word == second.word &&
             (first.writes() ? from < to : first.reads() && first.value <= to);
    });
    return (reads_from() | overwritten).closure();
  }

  [[nodiscard]] Relation happens_before() const {
    const Relation order = program_order().closure();
    const Relation observed = reads_from().closure();
    const Relation through_writes = observed | order.then(observed);
    const Relation synchronizes = Relation::where([&](std::size_t from, std::size_t to) {
      const Event& release = events_[from];
      return release.releases && covers(release, events_[to]) &&
             (release.writes() ? observed : through_writes).has(from, to);
    });
    return (order | synchronizes).closure();
  }

  std::mt19937 random_;
  std::array<std::uint32_t, 3> memory_{};
  StoreBuffers buffers_{true};
  std::vector<Event> events_;
};

}  // namespace

BOOST_AUTO_TEST_CASE(store_buffers_give_weak_outcomes_and_only_those_that_the_model_allows) {
  constexpr unsigned runs = 50'000;
  unsigned weak = 0;
  for (unsigned seed = 0; seed < runs; ++seed) {
    const Run run(seed);
    if (!run.is_weak()) continue;
    ++weak;
    BOOST_TEST_REQUIRE(run.is_allowed(), "seed " << seed);
  }
  BOOST_TEST(weak > runs / 10);
}

BOOST_AUTO_TEST_CASE(a_wide_total_fence_passes_on_what_a_narrow_one_has_shown) {
  for (const bool has_wide_fence : {false, true}) {
    const std::array<std::byte, 2> memory{};
    const auto access = [&](std::uint64_t group, std::size_t byte) {
      return StoreBuffers::Access{{group, 0}, &memory.at(byte), 1, 0, 0, 0, true};
    };
    StoreBuffers buffers(true);
    buffers.write(access(0, 0), false, false);
    buffers.fence({0, 0}, true, scope_group);
    if (has_wide_fence) buffers.fence({0, 1}, true, scope_device);
    buffers.write(access(1, 1), false, false);
    BOOST_TEST(buffers.read(access(1, 0)).has_value() != has_wide_fence);
  }
}

BOOST_AUTO_TEST_CASE(a_write_of_another_size_ends_the_chance_to_miss_what_it_overlaps) {
  for (const std::size_t offset : {2, 4}) {
    alignas(8) const std::array<std::byte, 16> memory{};
    const auto access = [&](std::uint64_t group, std::size_t byte, std::size_t size) {
      return StoreBuffers::Access{{group, 0}, &memory.at(byte), size, 0, 0, 0, true};
    };
    StoreBuffers buffers(true);
    buffers.write(access(0, 0, 4), false, false);
    buffers.write(access(1, offset, 2), false, false);
    BOOST_TEST(buffers.read(access(1, 0, 4)).has_value() == (offset == 4));
  }
}

}  // namespace simgpu::test
