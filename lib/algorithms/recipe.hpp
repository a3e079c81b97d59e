#pragma once

#include <string>
#include <vector>

#include "algorithms/numbers.hpp"

namespace simgpu::algorithms {

/// What kernels may count on. It follows from the device's properties alone, so that the simulator with a device's
/// profile runs that device's code.
struct Abilities {
  explicit Abilities(const DeviceProperties& device);

  /// Warps of 32 through PTX, groups that keep running once started, and the limits of such a GPU.
  bool nvidia;
  std::size_t usual_group;
  std::size_t compute_units;
};

/// One program: the kernels' files, behind the types, sizes and expressions that they are written against.
class Recipe {
 public:
  /// `files` are in the folder `kernels`, without `.cl`. The last one names the program.
  Recipe(const Abilities& device, std::size_t group, std::vector<std::string_view> files);

  Recipe& define(std::string_view name, std::string_view text);
  Recipe& define(std::string_view name, std::size_t number);
  Recipe& define(std::string_view name, Number type);
  /// For tiles.cl. Returns the size of a tile.
  std::size_t define_tile(std::size_t items);
  /// For order.cl.
  Recipe& define_key(Number type);
  /// Makes the expression a function, which has one more parameter, the `Bound` values.
  Recipe& function(std::string_view result, std::string_view name, const std::string& parameters,
                   const Expression& expression);
  /// `combine` and `SUM`, for group_scan.cl.
  Recipe& define_sum(const Combiner& combiner);

  [[nodiscard]] std::size_t group() const { return group_; }
  [[nodiscard]] std::string name() const { return std::string(files_.back()); }
  /// It tells programs apart, and is quicker to make than their text.
  [[nodiscard]] std::string key() const { return name() + '\n' + head(); }
  [[nodiscard]] std::string text() const;
  /// The arguments for `PARAMETERS`.
  [[nodiscard]] const std::vector<Argument>& bound() const { return bound_; }
  [[nodiscard]] bool has_doubles() const { return has_doubles_; }

 private:
  [[nodiscard]] std::string head() const;

  std::size_t group_;
  std::vector<std::string_view> files_;
  std::string macros_, functions_, members_, parameters_, values_;
  std::vector<Argument> bound_;
  bool has_doubles_ = false;
};

/// For `map` in transform.cl and reduce.cl. An expression cannot name an input that is not there.
std::string map_parameters(std::size_t inputs, Number x, Number y);

}  // namespace simgpu::algorithms
