// The search of the race check's graph against vector clocks, on graphs large enough that it takes a hub.
#include "checks/race/happens_before_search.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <random>
#include <vector>

namespace simgpu::test {
namespace {

using sim::HappensBeforeGraph;

/// Work-items that acquire and release at random locations, with a vector clock beside each node.
class Synchronizing {
 public:
  /// The first `hot` locations take half of the accesses.
  Synchronizing(unsigned seed, std::uint32_t locations, std::uint32_t hot)
      : random_(seed), hot_(hot), at_(locations + 1, Known(locations)), items_(40, Known(locations)) {
    while (graph_.locations() <= locations) graph_.add_location();
  }

  void step() {
    Known& item = items_[random_() % items_.size()];
    const std::uint32_t location = 1 + random_() % (hot_ != 0 && random_() % 2 == 0 ? hot_ : at_.size() - 1);
    Known& place = at_[location];
    if (random_() % 2 == 0) {
      item.node = graph_.join(item.node, place.node);
      item.take_clock(place);
    } else {
      place.node = graph_.release(location, place.node, item.node, ++now_);
      place.take_clock(item);
      place.clock[location] = now_;
    }
  }

  /// Asks about the last release that a work-item has at a location, and the time after it. Returns the wrong answers.
  int ask() {
    const Known& one = items_[random_() % items_.size()];
    const Known& other = items_[random_() % items_.size()];
    const std::uint32_t location = 1 + random_() % (at_.size() - 1);
    const std::uint32_t last = std::max(one.clock[location], other.clock[location]);
    search_.start(one.node, other.node);
    const bool misses = last != 0 && !finds(location, last);
    const bool invents = finds(location, last + 1);
    return static_cast<int>(misses) + static_cast<int>(invents);
  }

  [[nodiscard]] std::size_t cost() const { return search_.cost(); }

 private:
  struct Known {
    explicit Known(std::uint32_t locations) : clock(locations + 1) {}
    void take_clock(const Known& from) { std::ranges::transform(clock, from.clock, clock.begin(), std::ranges::max); }

    HappensBeforeGraph::Node node;
    std::vector<std::uint32_t> clock;
  };

  bool finds(std::uint32_t location, std::uint32_t time) {
    while (!search_.has_reached(location, time)) {
      if (!search_.widen(time - 1)) return false;
    }
    return true;
  }

  std::mt19937 random_;
  std::uint32_t hot_, now_ = 0;
  std::vector<Known> at_, items_;
  HappensBeforeGraph graph_;
  sim::HappensBeforeSearch search_{graph_};
};

/// The records that were expanded for a question after each step.
std::size_t run(Synchronizing& items, int steps) {
  int wrong = 0;
  for (int step = 0; step < steps; ++step) {
    items.step();
    wrong += items.ask();
  }
  BOOST_TEST(wrong == 0);
  return items.cost();
}

BOOST_AUTO_TEST_CASE(the_search_agrees_with_vector_clocks) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Synchronizing items(seed, seed < 4 ? 20 : 300, seed % 4);
    run(items, 2000);
  }
}

BOOST_AUTO_TEST_CASE(searches_through_one_counter_cost_in_proportion_to_their_number) {
  Synchronizing few(1, 250, 1);
  Synchronizing many(1, 2000, 1);
  BOOST_TEST(run(many, 16000) < 16 * run(few, 2000));
}

}  // namespace
}  // namespace simgpu::test
