// OpenCL C 2.0's atomics and fences. They are PTX, which has both the order and the scope where LLVM's NVPTX has neither.
#include "library.h"

// Each target supplies this. It comes before an operation that is sequentially consistent.
void __simgpu_order_totally(void);

static bool is_in_group(memory_scope scope) { return scope != memory_scope_device && scope != memory_scope_all_svm_devices; }
static bool acquires(memory_order order) { return order != memory_order_relaxed && order != memory_order_release; }
static bool releases(memory_order order) { return order != memory_order_relaxed && order != memory_order_acquire; }

#define IN_SCOPE(before, after, ...)                       \
  if (is_in_group(scope)) {                                \
    __asm__ volatile(before ".cta" after __VA_ARGS__ : "memory"); \
  } else {                                                 \
    __asm__ volatile(before ".gpu" after __VA_ARGS__ : "memory"); \
  }

// `strong` is the order that is not relaxed.
#define MOVE(opcode, is_strong, strong, after, ...)         \
  if (order == memory_order_seq_cst) __simgpu_order_totally(); \
  if (is_strong) {                                          \
    IN_SCOPE(opcode strong, after, __VA_ARGS__)             \
  } else {                                                  \
    IN_SCOPE(opcode ".relaxed", after, __VA_ARGS__)         \
  }

#define CHANGE(after, ...)                                            \
  if (order == memory_order_acquire) {                                \
    IN_SCOPE("atom.acquire", after, __VA_ARGS__)                      \
  } else if (order == memory_order_release) {                         \
    IN_SCOPE("atom.release", after, __VA_ARGS__)                      \
  } else {                                                            \
    MOVE("atom", order != memory_order_relaxed, ".acq_rel", after, __VA_ARGS__) \
  }

#define LIST(...) __VA_ARGS__
// Adds the forms with no scope, and with no order either.
#define SHORT_FORMS(Result, name, parameters, arguments)                                            \
  BUILTIN Result name##_explicit(LIST parameters, memory_order order) {                             \
    return name##_explicit(LIST arguments, order, memory_scope_device);                             \
  }                                                                                                 \
  BUILTIN Result name(LIST parameters) { return name##_explicit(LIST arguments, memory_order_seq_cst, memory_scope_device); }

// `Bits` is the unsigned type of its size, and `r` the constraint for that.
#define UPDATE(name, T, Operand, Bits, r, operation, operand)                                                       \
  BUILTIN T name##_explicit(volatile atomic_##T* cell, Operand value, memory_order order, memory_scope scope) {     \
    Bits old;                                                                                                       \
    CHANGE(operation " %0, [%1], %2;", : "=" r(old) : "l"(cell), r(operand))                                        \
    return as_##T(old);                                                                                             \
  }                                                                                                                 \
  SHORT_FORMS(T, name, (volatile atomic_##T * cell, Operand value), (cell, value))

#define SWAP(name, T, Bits, r, width)                                                                               \
  BUILTIN bool name##_explicit(volatile atomic_##T* cell, T* expected, T value, memory_order order,                 \
                               memory_order on_failure, memory_scope scope) {                                       \
    const Bits wanted = as_##Bits(*expected);                                                                       \
    Bits old;                                                                                                       \
    if (acquires(on_failure) && !acquires(order)) order = releases(order) ? memory_order_acq_rel : on_failure;      \
    CHANGE(".cas.b" width " %0, [%1], %2, %3;", : "=" r(old) : "l"(cell), r(wanted), r(as_##Bits(value)))           \
    if (old != wanted) *expected = as_##T(old);                                                                     \
    return old == wanted;                                                                                           \
  }                                                                                                                 \
  BUILTIN bool name##_explicit(volatile atomic_##T* cell, T* expected, T value, memory_order order,                 \
                               memory_order on_failure) {                                                           \
    return name##_explicit(cell, expected, value, order, on_failure, memory_scope_device);                          \
  }                                                                                                                 \
  BUILTIN bool name(volatile atomic_##T* cell, T* expected, T value) {                                              \
    return name##_explicit(cell, expected, value, memory_order_seq_cst, memory_order_seq_cst, memory_scope_device); \
  }

#define MOVES(T, Bits, r, width)                                                                                    \
  BUILTIN void atomic_init(volatile atomic_##T* cell, T value) { *(T*)cell = value; }                               \
  BUILTIN T atomic_load_explicit(volatile atomic_##T* cell, memory_order order, memory_scope scope) {               \
    Bits old;                                                                                                       \
    MOVE("ld", acquires(order), ".acquire", ".b" width " %0, [%1];", : "=" r(old) : "l"(cell))                      \
    return as_##T(old);                                                                                             \
  }                                                                                                                 \
  BUILTIN void atomic_store_explicit(volatile atomic_##T* cell, T value, memory_order order, memory_scope scope) {  \
    MOVE("st", releases(order), ".release", ".b" width " [%0], %1;", : : "l"(cell), r(as_##Bits(value)))            \
  }                                                                                                                 \
  SHORT_FORMS(T, atomic_load, (volatile atomic_##T * cell), (cell))                                                 \
  SHORT_FORMS(void, atomic_store, (volatile atomic_##T * cell, T value), (cell, value))                             \
  UPDATE(atomic_exchange, T, T, Bits, r, ".exch.b" width, as_##Bits(value))                                         \
  SWAP(atomic_compare_exchange_strong, T, Bits, r, width)                                                           \
  SWAP(atomic_compare_exchange_weak, T, Bits, r, width)

#define INTEGER(T, Bits, r, width, sign)                                  \
  MOVES(T, Bits, r, width)                                                \
  UPDATE(atomic_fetch_add, T, T, Bits, r, ".add.u" width, value)          \
  UPDATE(atomic_fetch_sub, T, T, Bits, r, ".add.u" width, -(Bits)value)   \
  UPDATE(atomic_fetch_or, T, T, Bits, r, ".or.b" width, value)            \
  UPDATE(atomic_fetch_xor, T, T, Bits, r, ".xor.b" width, value)          \
  UPDATE(atomic_fetch_and, T, T, Bits, r, ".and.b" width, value)          \
  UPDATE(atomic_fetch_min, T, T, Bits, r, ".min." sign width, value)      \
  UPDATE(atomic_fetch_max, T, T, Bits, r, ".max." sign width, value)

INTEGER(int, uint, "r", "32", "s")
INTEGER(uint, uint, "r", "32", "u")
INTEGER(long, ulong, "l", "64", "s")
INTEGER(ulong, ulong, "l", "64", "u")
MOVES(float, uint, "r", "32")
MOVES(double, ulong, "l", "64")
// An `atomic_uintptr_t` takes a `ptrdiff_t`.
UPDATE(atomic_fetch_add, ulong, long, ulong, "l", ".add.u64", value)
UPDATE(atomic_fetch_sub, ulong, long, ulong, "l", ".add.u64", -(ulong)value)

BUILTIN bool atomic_flag_test_and_set_explicit(volatile atomic_flag* flag, memory_order order, memory_scope scope) {
  return atomic_exchange_explicit(flag, 1, order, scope) != 0;
}
BUILTIN void atomic_flag_clear_explicit(volatile atomic_flag* flag, memory_order order, memory_scope scope) {
  atomic_store_explicit(flag, 0, order, scope);
}
SHORT_FORMS(bool, atomic_flag_test_and_set, (volatile atomic_flag * flag), (flag))
SHORT_FORMS(void, atomic_flag_clear, (volatile atomic_flag * flag), (flag))

// The simulator needs each fence's order and scope as constants, so the optimiser must not merge these.
#define FENCE(own_order)                                                      \
  if (is_in_group(scope)) {                                                   \
    __attribute__((nomerge)) __simgpu_fence(orders, own_order, scope_group);  \
  } else {                                                                    \
    __attribute__((nomerge)) __simgpu_fence(orders, own_order, scope_device); \
  }

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  if (scope == memory_scope_work_item || order == memory_order_relaxed) return;
  const uint orders = spaces_of(flags) | (order == memory_order_acq_rel ? lets_loads_pass : 0);
  if (order == memory_order_acquire) {
    FENCE(order_acquire)
  } else if (order == memory_order_release) {
    FENCE(order_release)
  } else {
    FENCE(order_acquire_release)
  }
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { barrier(flags); }

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (!is_in_group(scope)) atomic_work_item_fence(flags, memory_order_release, scope);
  barrier(flags);
  if (!is_in_group(scope)) atomic_work_item_fence(flags, memory_order_acquire, scope);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (!is_in_group(scope)) atomic_work_item_fence(flags, memory_order_release, scope);
  sub_group_barrier(flags);
  if (!is_in_group(scope)) atomic_work_item_fence(flags, memory_order_acquire, scope);
}
