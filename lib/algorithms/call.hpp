#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string_view>

#include "algorithms/recipe.hpp"
#include "algorithms/workshop.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::algorithms {

/// One call of an algorithm: the checks of its operands, and then its launches.
class Call {
 public:
  /// Gives back, as it ends, the scratch memory that was taken during its life.
  class Scope {
   public:
    explicit Scope(Call& call) : call_(call), slots_(call.slots_taken_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { call_.slots_taken_ = slots_; }

   private:
    Call& call_;
    std::size_t slots_;
  };

  Call(std::string_view algorithm, OptionalQueue queue) : algorithm_(algorithm), queue_(std::move(queue)) {}

  /// Inputs come first. With `in_place`, the output may be the very cells of an input that is read in step with it.
  void input(std::string_view name, const Operand& operand, bool is_in_step = true);
  void inputs(const std::vector<Operand>& operands);
  void input(const Expression& expression);
  void output(std::string_view name, const Operand& operand, bool in_place = false);
  void result(std::string_view name, const std::optional<Operand>& var);

  void require_size(std::string_view name, const Operand& operand, std::size_t size, std::string_view reason) const;
  /// The size, and with one rank the extent too.
  void require_like(std::string_view name, const Operand& operand, const Operand& model, std::string_view reason) const;
  [[noreturn]] void refuse(Errc code, std::string_view cause) const;

  /// Ends the checks. Some operand must have cells, or there must be a queue.
  const Abilities& begin();
  [[nodiscard]] const Abilities& device() const { return workshop_->abilities; }
  [[nodiscard]] const Queue& queue() const;

  /// Its contents are left from earlier calls.
  Operand scratch(const Element& type, std::size_t count);
  Operand zeros(const Element& type, std::size_t count);
  /// For tile_scan.cl's look back.
  Operand cleared_board(std::size_t tiles) { return zeros(u64, 1 + tiles + tiles / 32 + 1); }

  /// The user's `Var`, or else scratch memory that `fetch` reads.
  Operand place_for(const std::optional<Operand>& var, const Element& type);
  /// Waits for the result, unless it is in a `Var`.
  Scalar fetch(const std::optional<Operand>& var, const Operand& place);

  /// Passes an operand as its pointer, and the recipe's bound values last.
  template <class... Args>
  void launch(const Recipe& recipe, std::string_view kernel, const Range& groups, const Args&... args) {
    submit(recipe, kernel, groups, {argument(args)...});
  }

  /// The same for a kernel that ends with the parameters of indices.cl, and that checks the operand of that name.
  template <class... Args>
  void launch_checking(std::string_view indices, const Recipe& recipe, std::string_view kernel, const Range& groups,
                       const Args&... args) {
    watch(indices,
          [&](const Argument& status, std::uint32_t call) { launch(recipe, kernel, groups, args..., status, call); });
  }

  /// The same for one of the kernels in <simgpu/lambda.hpp>.
  template <class... Args>
  void launch(const detail::Closure& lambda, std::size_t threads, const Args&... args) {
    detail::launch_closure(queue(), lambda, threads, {argument(args)...}, queue_.call());
  }

 private:
  struct Named {
    std::string name;
    Operand operand;
    bool is_in_step;
  };

  static Argument argument(const Operand& operand) { return argument_of(operand); }
  static Argument argument(const std::optional<Operand>& operand) {
    return operand ? argument_of(*operand) : Argument(nullptr);
  }
  static Argument argument(const Scalar& value) { return argument_of(value); }

  template <class T>
  static Argument argument(const T& value) {
    return Argument(value);
  }

  void submit(const Recipe& recipe, std::string_view kernel, const Range& groups, std::vector<Argument> arguments);
  void watch(std::string_view indices, const std::function<void(Argument, std::uint32_t)>& launch);

  std::string_view algorithm_;
  OptionalQueue queue_;
  bool is_on_default_queue_ = false;
  std::vector<Named> operands_;  // those with cells
  Location location_ = Location::host();
  Workshop* workshop_ = nullptr;
  std::shared_ptr<Scratch> scratch_;
  std::size_t slots_taken_ = 0;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace simgpu::algorithms
