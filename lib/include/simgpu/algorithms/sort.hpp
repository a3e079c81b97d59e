/// In the order that these use, the two zeros are equal, and NaNs are equal and greater than all else.
#pragma once

#include <simgpu/algorithms/operand.hpp>

namespace simgpu {

/// Which keys come first.
enum class Order : std::uint8_t { ascending, descending };

namespace detail {
SIMGPU_API void sort(const Operand& keys, const std::optional<Operand>& values, Order order,
                     const OptionalQueue& queue);
SIMGPU_API void search(bool is_upper, const Operand& sorted, const Operand& wanted, const Operand& indices,
                       const OptionalQueue& queue);
}  // namespace detail

/// Sorts in place, and keeps equal keys in their order. It needs scratch memory of about their size.
template <detail::Array Keys>
void sort(Keys&& keys, Order order = Order::ascending, const OptionalQueue& queue = {}) {
  detail::require_order<Keys>();
  detail::sort(detail::output(keys), {}, order, queue);
}

/// The same, moving each value, of any type, with its key.
template <detail::Array Keys, detail::Array Values>
void sort_by_key(Keys&& keys, Values&& values, Order order = Order::ascending, const OptionalQueue& queue = {}) {
  detail::require_order<Keys>();
  detail::sort(detail::output(keys), detail::output(values), order, queue);
}

/// For each of `wanted`, gives the index of the first element of `sorted` that is not less, or else its size.
template <detail::Array Sorted, detail::Array Wanted, detail::Array Indices>
void lower_bound(const Sorted& sorted, const Wanted& wanted, Indices&& indices, const OptionalQueue& queue = {}) {
  detail::require_one_type<Sorted, Wanted>();
  detail::require_integers<Indices>();
  detail::require_order<Sorted>();
  detail::search(false, detail::input(sorted), detail::input(wanted), detail::output(indices), queue);
}

/// The same for the first element that is greater.
template <detail::Array Sorted, detail::Array Wanted, detail::Array Indices>
void upper_bound(const Sorted& sorted, const Wanted& wanted, Indices&& indices, const OptionalQueue& queue = {}) {
  detail::require_one_type<Sorted, Wanted>();
  detail::require_integers<Indices>();
  detail::require_order<Sorted>();
  detail::search(true, detail::input(sorted), detail::input(wanted), detail::output(indices), queue);
}

}  // namespace simgpu
