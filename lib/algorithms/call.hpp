#pragma once

#include <mutex>
#include <optional>
#include <string_view>

#include "algorithms/recipe.hpp"
#include "algorithms/workshop.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::algorithms {

/// The uses of scratch memory that one call may have at once. Each level of a scan takes one more.
enum Slot : std::uint8_t { result_slot, keys_slot, values_slot, tiles_slot, chunks_slot, first_scan_slot };

/// One call of an algorithm: the checks of its operands, and then its launches.
class Call {
 public:
  Call(std::string_view algorithm, const OptionalQueue& queue) : algorithm_(algorithm), queue_(queue) {}

  /// Inputs come first. With `in_place`, the output may be the very cells of an input.
  void input(std::string_view name, const Operand& operand);
  void inputs(const std::vector<Operand>& operands);
  void input(const Expression& expression);
  void output(std::string_view name, const Operand& operand, bool in_place = false);
  void result(std::string_view name, const std::optional<Operand>& var);
  void require_size(std::string_view name, const Operand& operand, std::size_t size, std::string_view reason) const;
  [[noreturn]] void refuse(Errc code, std::string_view cause) const;

  /// Ends the checks. Some operand must have cells.
  const Abilities& begin();
  [[nodiscard]] const Abilities& device() const { return workshop_->abilities; }
  [[nodiscard]] const Queue& queue() const;

  /// Its contents are left from earlier calls.
  View<std::byte> scratch(std::size_t slot, std::size_t bytes);
  /// For tile_scan.cl's look back.
  View<std::byte> cleared_board(std::size_t slot, std::size_t tiles);
  /// The argument for a result: the user's `Var`, or else scratch memory that `fetch` reads.
  Argument place_for(const std::optional<Operand>& var, Number type);
  /// Waits for the result, unless it is in a `Var`.
  Scalar fetch(const std::optional<Operand>& var, Number type);

  /// Passes an operand as its pointer, and the recipe's bound values last.
  template <class... Args>
  void launch(const Recipe& recipe, std::string_view kernel, const Range& groups, const Args&... args) {
    submit(recipe, kernel, groups, {argument(args)...});
  }

 private:
  // An empty one may be anywhere.
  static Argument argument(const Operand& operand) { return operand.size == 0 ? Argument(nullptr) : operand.argument; }
  template <class T>
  static Argument argument(const T& value) {
    return Argument(value);
  }

  void submit(const Recipe& recipe, std::string_view kernel, const Range& groups, std::vector<Argument> arguments);

  std::string_view algorithm_;
  OptionalQueue queue_;
  bool is_on_default_queue_ = false;
  std::vector<std::pair<std::string_view, const Operand*>> operands_;  // those with cells
  Workshop* workshop_ = nullptr;
  std::shared_ptr<Scratch> scratch_;
  std::unique_lock<std::mutex> lock_;
};

/// A scan as a step of a call. `initial` has the combiner's type.
void scan_within(Call& call, const Argument& in, const Argument& out, std::size_t count, const Combiner& combiner,
                 bool is_inclusive, Scalar initial, std::size_t slot = first_scan_slot);

}  // namespace simgpu::algorithms
