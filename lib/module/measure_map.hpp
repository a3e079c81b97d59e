/// What the counts of a measured kernel stand for in its source.
#pragma once

#include <simgpu/cost.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu {

/// What the requests of one access add up to, in one memory space.
struct Traffic {
  enum Field : std::uint8_t {
    requests,
    lanes,        ///< That were active.
    units,        ///< Sectors of global memory, or passes of local memory.
    least_units,  ///< If the same lanes had touched neighbouring cells.
    wasteful,     ///< The requests that took more than that.
    strided,      ///< Of those, the ones whose lanes were evenly spaced.
    strides,      ///< The sum of their strides in bytes.
    fields,
  };

  std::array<std::uint64_t, fields> counts{};

  [[nodiscard]] std::uint64_t operator[](Field field) const { return counts.at(field); }
  [[nodiscard]] std::uint64_t waste() const { return counts[units] - counts[least_units]; }
  Traffic& operator+=(const Traffic& other) {
    for (std::size_t field = 0; field < fields; ++field) counts.at(field) += other.counts.at(field);
    return *this;
  }

  /// Where the counts of an access begin among a kernel's.
  static std::size_t place_of(std::size_t access, bool is_local) { return (2 * access + (is_local ? 1 : 0)) * fields; }
  static Traffic at(const std::uint64_t* counts, std::size_t access, bool is_local);
  SIMGPU_API void add_to(sim::Cost& cost, bool is_local, bool is_store) const;
};

/// A kernel has either the members for coverage, or `accesses`.
struct MeasureMap {
  struct Source {
    std::string name, digest;
  };
  struct Place {
    std::uint32_t source = 0, line = 0;

    auto operator<=>(const Place&) const = default;
  };
  /// A line ran as often as the most frequent of its blocks, and a block as often as the sum of some counts.
  struct Line {
    Place place;
    std::vector<std::vector<std::uint32_t>> blocks;
  };
  struct Branch {
    Place place;
    std::uint32_t column = 0, ordinal = 0;  ///< Among its function's on that line.
    std::vector<std::uint32_t> arms;        ///< Their counts.
  };
  struct Function {
    Place place;
    std::string symbol;
    std::uint32_t count = 0;
  };
  struct Access {
    Place place;
    std::uint32_t bytes = 0;  ///< For each lane.
    bool is_store = false;
  };

  std::string kernel{};
  std::string failure{};  ///< Why a launch's traffic was not counted, if that is all that the map tells.
  std::size_t counts = 0;
  std::vector<Source> sources{};
  std::vector<Line> lines{};
  std::vector<Branch> branches{};
  std::vector<Function> functions{};
  std::vector<Access> accesses{};

  /// `files` are the module's, with their text.
  Place place_of(const std::string& file, unsigned line, const std::map<std::string, std::string>& files);
};

std::string encode(const MeasureMap& map);
std::optional<MeasureMap> decode_measure_map(std::string_view bytes);

}  // namespace simgpu
