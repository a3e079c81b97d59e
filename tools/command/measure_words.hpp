/// Coverage and memory traffic, in words.
#pragma once

#include <string>
#include <vector>

#include "report/measures.hpp"

namespace simgpu::command {

/// The accesses of a line that take more than they need.
struct Waste {
  const report::SourceFile* source;
  const report::AccessKey* key;
  const Traffic* traffic;
};

/// The worst first.
std::vector<Waste> wasteful_lines(const report::Measures& measures);
bool is_wasteful(const Traffic& traffic);

/// Such as "a global load takes 32 sectors a request where 4 would do: the stride is 128 bytes".
std::string describe(const report::AccessKey& key, const Traffic& traffic);

/// How many there are of something, and how many of them ran.
struct Share {
  std::size_t hit = 0, all = 0;

  void add(std::uint64_t count) {
    hit += count != 0 ? 1 : 0;
    ++all;
  }
};

struct Coverage {
  Share lines, arms, functions;

  void add(const report::FileMeasures& file);
  /// Such as "8 of 10 lines, 3 of 4 branches and 1 of 2 functions ran".
  [[nodiscard]] std::string describe() const;
};

/// The totals and the worst lines, for a terminal. Each line ends with a newline.
std::string summary_of(const report::Measures& measures);

}  // namespace simgpu::command
