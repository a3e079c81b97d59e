// The classic litmus tests, with each party in one block or in its own, and with each scope.
#include <fmt/format.h>

#include "sim/simulated.hpp"

namespace simgpu::test {
namespace {

/// How a party orders its access to a flag.
enum class By : std::uint8_t { fence, itself, nothing };

struct Side {
  By by = By::fence;
  bool is_wide = true;  ///< Whether its fence, or the ordered access, has the device's scope.

  [[nodiscard]] const char* scope() const { return is_wide ? "gpu" : "cta"; }
  [[nodiscard]] std::string fence() const { return by == By::fence ? fmt::format("fence.acq_rel.{};", scope()) : ""; }
  [[nodiscard]] std::string access(const char* order) const {
    return by == By::itself ? fmt::format("{}.{}", order, scope()) : "relaxed.gpu";
  }
  [[nodiscard]] bool orders(bool across_blocks) const { return by != By::nothing && (is_wide || !across_blocks); }
};

constexpr std::array sides{Side{By::fence, true}, Side{By::fence, false}, Side{By::itself, true},
                           Side{By::itself, false}, Side{By::nothing}};

std::string signal(int flag, const Side& side) {
  return fmt::format(R"(asm volatile("{} st.{}.s32 [%0], 1;" :: "l"(p + {}) : "memory");)", side.fence(),
                     side.access("release"), flag);
}

std::string await(int flag, const Side& side) {
  return fmt::format(
      R"(for (int set = 0; set == 0;) asm volatile("ld.{}.s32 %0, [%1];" : "=r"(set) : "l"(p + {}) : "memory");
                        asm volatile("{}" ::: "memory");)",
      side.access("acquire"), flag, side.fence());
}

struct Litmus : Simulated {
  struct Party {
    int block;
    std::string code;
  };

  /// Each party is a warp's first thread. `p` is zeroed.
  bool races(const std::vector<Party>& parties) {
    std::string source = "__global__ void k(int* p) {";
    for (std::size_t i = 0; i < parties.size(); ++i)
      source += fmt::format("if (blockIdx.x == {} && threadIdx.x == {}) {{ {} }}\n", parties[i].block, 32 * i,
                            parties[i].code);
    ints.fill(0);
    const std::vector<Finding> found = findings(source + "}", grid(3, 96), ints);
    for (const Finding& each : found) BOOST_TEST(each.kind == data_race, each);
    return !found.empty();
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(litmus, Litmus)

BOOST_AUTO_TEST_CASE(message_passing) {
  for (const int reader_block : {0, 1}) {
    for (const Side& writer : sides) {
      for (const Side& reader : sides) {
        const bool is_ordered = writer.orders(reader_block != 0) && reader.orders(reader_block != 0);
        BOOST_TEST(races({{0, "p[0] = 42;" + signal(1, writer)}, {reader_block, await(1, reader) + "p[2] = p[0];"}}) !=
                   is_ordered);
        BOOST_TEST(ints.to_vector()[2] == 42);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(store_buffering) {
  const auto party = [](int own, const std::string& how, const char* scope) {
    return fmt::format(R"(asm volatile("st{0}.s32 [%1], 1; fence.sc.{1}; ld{0}.s32 %0, [%2];"
                                       : "=r"(p[2 + {2}]) : "l"(p + {2}), "l"(p + 1 - {2}) : "memory");)",
                       how, scope, own);
  };
  for (const int other_block : {0, 1}) {
    for (const char* scope : {"cta", "gpu", "sys"}) {
      const auto with = [&](const std::string& how) {
        return races({{0, party(0, how, scope)}, {other_block, party(1, how, scope)}});
      };
      const bool is_too_narrow = other_block != 0 && scope == std::string("cta");
      BOOST_TEST(with(""));
      BOOST_TEST(with(fmt::format(".relaxed.{}", scope)) == is_too_narrow);
      const std::vector<int> seen = ints.to_vector();
      BOOST_TEST((seen[2] + seen[3] == 0) == is_too_narrow);
    }
  }
}

// The second party reads the first's atomic store, and the third, which follows the second, reads it plainly.
BOOST_AUTO_TEST_CASE(write_to_read_causality) {
  for (const int last_block : {1, 2}) {
    for (const Side& middle : sides) {
      for (const Side& last : {sides[0], sides[1], sides[4]}) {
        const bool is_ordered = middle.orders(last_block != 1) && last.orders(last_block != 1);
        BOOST_TEST(races({{0, signal(0, {By::nothing})},
                          {1, await(0, {By::nothing}) + signal(1, middle)},
                          {last_block, await(1, last) + "p[2] = p[0];"}}) != is_ordered);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(isa2) {
  for (const auto& [middle_block, last_block] : {std::pair{0, 0}, {0, 1}, {1, 1}, {1, 2}}) {
    for (unsigned wide = 0; wide < 8; ++wide) {
      const By by = (wide + middle_block) % 2 == 0 ? By::fence : By::itself;
      const Side first{by, (wide & 1) != 0}, middle{by, (wide & 2) != 0}, last{by, (wide & 4) != 0};
      const bool first_hop = first.orders(middle_block != 0) && middle.orders(middle_block != 0);
      const bool second_hop = middle.orders(last_block != middle_block) && last.orders(last_block != middle_block);
      BOOST_TEST(races({{0, "p[0] = 42;" + signal(1, first)},
                        {middle_block, await(1, middle) + signal(2, middle)},
                        {last_block, await(2, last) + "p[3] = p[0];"}}) != (first_hop && second_hop));
    }
  }
  BOOST_TEST(races({{0, "p[0] = 42;" + signal(1, {})},
                    {1, await(1, {By::nothing}) + signal(2, {By::nothing})},
                    {2, await(2, {}) + "p[3] = p[0];"}}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
