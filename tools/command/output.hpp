/// What the command prints.
#pragma once

#include <simgpu/simgpu.hpp>

#include <cstdint>
#include <optional>
#include <vector>

#include "compare.hpp"
#include "report/measures.hpp"

namespace simgpu::command {

struct Comparison {
  std::string device;
  std::vector<Difference> differences;
};

/// How the results under `seed` differ from those under the first.
struct OrderDependence {
  std::uint64_t seed = 0;
  std::vector<Difference> differences;
};

struct Outcome {
  std::vector<Finding> findings{};
  std::uint64_t seed = 0;
  bool is_checked = true;  ///< False on hardware, under `--checks none`, and with no work-items.
  double compile_seconds = 0;
  double kernel_seconds = 0;
  std::optional<Comparison> comparison{};
  std::optional<OrderDependence> order_dependence{};
  bool differs = false;  ///< By more than is allowed, in either of those.
  report::Measures measures{};
};

/// With `json`, standard output is kept for the report, and what a kernel prints goes to standard error.
class Output {
 public:
  explicit Output(bool json);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void report(const Outcome& outcome) const;

 private:
  bool json_;
  int real_output_;
};

/// To an open file.
void print_json(int file, const report::Json& json);

}  // namespace simgpu::command
