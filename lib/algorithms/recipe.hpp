#pragma once

#include <string>
#include <vector>

#include <set>
#include "algorithms/combiner.hpp"

namespace simgpu::algorithms {

/// What kernels may count on. It follows from the device's properties alone, so that the simulator with a device's
/// profile runs that device's code.
struct Abilities {
  explicit Abilities(const DeviceProperties& device);

  /// Warps of 32 through PTX, groups that keep running once started, and the limits of such a GPU.
  bool nvidia;
  std::size_t usual_group;
  std::size_t compute_units;
  std::size_t staging_bytes;  ///< Of local memory, for packing a tile's results.
};

/// One program: the kernels' files, behind the types, sizes and expressions that they are written against.
class Recipe {
 public:
  /// `files` are in the folder `kernels`, without `.cl`. The last one names the program.
  Recipe(const Abilities& device, std::size_t group, std::vector<std::string_view> files);

  Recipe& define(std::string_view name, std::string_view text);
  Recipe& define(std::string_view name, std::size_t number);
  /// As it is in memory.
  Recipe& define(std::string_view name, const Element& type);
  /// For tiles.cl. Returns the size of a tile.
  std::size_t define_tile(std::size_t items);
  /// For order.cl, which ranks a lane of the type.
  Recipe& define_key(const Element& type);
  /// For equality.cl, with order.cl. Returns its type `K`.
  Element define_equality(const Element& type);

  /// A function's parameter, which an expression cannot name if it `is_absent`.
  struct Parameter {
    std::string_view name;
    Element type;
    bool is_absent = false;
  };

  /// Makes the expression a function of elements as they are in memory, with one more parameter, the `Bound` values.
  /// With no `result`, it is statements, which may write the arrays that they name.
  Recipe& function(const std::optional<Element>& result, std::string_view name,
                   const std::vector<Parameter>& parameters, const Expression& expression);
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
  /// Declares the type, and returns its name.
  std::string use(const Element& type);
  /// The same for a declared type with another alignment.
  std::string use_aligned(std::string_view type, std::size_t alignment);
  /// Returns the declaration of its name.
  std::string add_binding(const detail::RawBinding& binding, bool may_write);

  std::size_t group_;
  std::vector<std::string_view> files_;
  std::set<std::string> types_;
  std::string macros_, functions_, members_, parameters_, values_;
  std::vector<Argument> bound_;
  bool has_doubles_ = false, has_viewers_ = false;
};

/// For `map` in transform.cl and reduce.cl.
std::vector<Recipe::Parameter> map_parameters(std::size_t inputs, const Element& x, const Element& y);

/// How many elements of that size a work-item holds at once, where it would hold `usual` of up to 8 bytes.
inline std::size_t items_for(std::size_t usual, std::size_t size) { return size <= 8 ? usual : 4; }

}  // namespace simgpu::algorithms
