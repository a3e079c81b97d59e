/// cuBLAS's arithmetic, for operands of any type. Each function queues one call.
#pragma once

#include "cublas_v2.h"
#include "dropin/cuda/libraries/call.hpp"

namespace simgpu::cudart::blas {

/// A matrix as it enters a product.
struct Term {
  enum class Shape : std::uint8_t { general, symmetric, hermitian, triangular, unit_triangular, diagonal };

  Operand operand;
  cublasOperation_t operation = CUBLAS_OP_N;
  Shape shape = Shape::general;
  cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL;  ///< The only part that is read or written.
  bool conjugates = false;                        ///< With no transposition.
};

/// C = alpha A B + beta C. A result that is a vector is a row.
struct Product {
  Factor alpha;
  Term a, b;
  Factor beta;
  Term c;
};

void multiply(cudaStream_t stream, const std::function<std::vector<Product>(cudaStream_t)>& list);
/// Solves A X = alpha B, or X A = alpha B, and puts X in B's place.
void solve(cudaStream_t stream, bool is_left, const Factor& alpha, const Term& a, const Term& b);
/// C = alpha A + beta B. An operand whose factor is 0 is not read.
void add(cudaStream_t stream, const Factor& alpha, const Term& a, const Factor& beta, const Term& b, const Operand& c);
/// Makes x into c x + s y, and y into c y - s x. With no factors, it swaps them.
void rotate(cudaStream_t stream, const Operand& x, const Operand& y,
            const std::optional<std::pair<Factor, Factor>>& by);

/// Puts L and U in the place of each matrix that the `list` on the device names, and which has the shape of `first`.
/// With null `pivots` no rows are swapped. `info` gets the place of each one's first pivot that is 0, counted from 1.
void factorize(cudaStream_t stream, const Operand& first, const void* list, const Operand& pivots, const Operand& info);

enum class Reduction : std::uint8_t { greatest, least, absolute_sum, norm, dot, conjugate_dot };
/// Waits for the result, unless that goes to the device's memory.
void reduce(cudaStream_t stream, Reduction reduction, const Operand& x, const Operand& y, const Operand& result,
            bool is_on_device);

}  // namespace simgpu::cudart::blas
