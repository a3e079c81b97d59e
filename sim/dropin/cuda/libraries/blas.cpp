#include "dropin/cuda/libraries/blas.hpp"

namespace simgpu::cudart::blas {
namespace {

using Shape = Term::Shape;
using Wide = std::complex<double>;

/// Gaussian elimination, as LAPACK's `getf2`. Eigen's own cannot do without swaps, and does not tell them.
template <class T>
double eliminate(Matrix<T>& cells, double* swapped_with) {
  double first_zero = 0;
  for (Eigen::Index k = 0, rest = cells.rows() - 1; rest >= 0; ++k, --rest) {
    if (swapped_with != nullptr) {
      Eigen::Index below = 0;
      const auto column = cells.col(k).tail(rest + 1);
      (column.real().cwiseAbs() + column.imag().cwiseAbs()).maxCoeff(&below);
      cells.row(k).swap(cells.row(k + below));
      swapped_with[k] = static_cast<double>(k + below + 1);
    }
    if (cells(k, k) == T{}) {
      if (first_zero == 0) first_zero = static_cast<double>(k + 1);
      continue;
    }
    cells.col(k).tail(rest) /= cells(k, k);
    cells.bottomRightCorner(rest, rest).noalias() -= cells.col(k).tail(rest) * cells.row(k).tail(rest);
  }
  return first_zero;
}

bool is_empty(const Term& term) { return term.operand.rows == 0 || term.operand.columns == 0; }

/// A term that is not read needs no memory, but its other arguments must still be valid.
Term emptied_if(bool is_unread, Term term) {
  if (is_unread && term.operand.rows > 0) term.operand.rows = 0;
  return term;
}

class LocatedTerm {
 public:
  LocatedTerm(const Term& term, std::string_view verb) : term_(term), cells_(term.operand, verb) {
    require(term.operation >= CUBLAS_OP_N && term.operation <= CUBLAS_OP_C, "an operation is unknown");
  }

  template <class T>
  Matrix<T> read(ComputeMemory& memory) const {
    Matrix<T> values = term_.fill == CUBLAS_FILL_MODE_FULL ? cells_.read<T>(memory) : read_triangle<T>(memory);
    if (term_.operation == CUBLAS_OP_C || term_.conjugates) values = values.conjugate();
    if (term_.operation != CUBLAS_OP_N) values = values.transpose().eval();
    return values;
  }

  template <class T>
  void write(ComputeMemory& memory, Matrix<T> values) const {
    // Only a vector is written transposed, which leaves its order.
    if (term_.fill == CUBLAS_FILL_MODE_FULL) return cells_.write<T>(memory, std::move(values));
    for (Eigen::Index column = 0; column < values.cols(); ++column) {
      if (term_.shape == Shape::hermitian) values(column, column) = std::real(values(column, column));
      const auto [first, count] = rows_in(column);
      cells_.block(first, column, count, 1).write<T>(memory, values.block(first, column, count, 1));
    }
  }

  [[nodiscard]] const Term& term() const { return term_; }

 private:
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> rows_in(std::int64_t column) const {
    const std::int64_t skipped = term_.shape == Shape::unit_triangular ? 1 : 0;
    if (term_.fill == CUBLAS_FILL_MODE_UPPER) return {0, column + 1 - skipped};
    return {column + skipped, cells_.rows() - column - skipped};
  }

  template <class T>
  Matrix<T> read_triangle(ComputeMemory& memory) const {
    Matrix<T> values = Matrix<T>::Identity(cells_.rows(), cells_.rows());
    for (Eigen::Index column = 0; column < values.cols(); ++column) {
      const auto [first, count] = rows_in(column);
      values.block(first, column, count, 1) = cells_.block(first, column, count, 1).read<T>(memory);
      if (term_.shape != Shape::symmetric && term_.shape != Shape::hermitian) continue;
      const bool conjugates = term_.shape == Shape::hermitian;
      if (conjugates) values(column, column) = std::real(values(column, column));
      for (Eigen::Index row = first; row < first + count; ++row)
        values(column, row) = conjugates ? Eigen::numext::conj(values(row, column)) : values(row, column);
    }
    return values;
  }

  Term term_;
  Located cells_;
};

struct LocatedProduct {
  Factor alpha;
  LocatedTerm a, b;
  Factor beta;
  LocatedTerm c;

  template <class T>
  void run(ComputeMemory& memory) const {
    if (is_empty(c.term())) return;
    const Operand& target = c.term().operand;
    const bool is_turned = c.term().operation != CUBLAS_OP_N;
    Matrix<T> result =
        Matrix<T>::Zero(is_turned ? target.columns : target.rows, is_turned ? target.rows : target.columns);
    if (const T factor = alpha.read<T>(memory); factor != T{}) {
      const Matrix<T> left = a.read<T>(memory);
      const Matrix<T> right = b.read<T>(memory);
      if (a.term().shape == Shape::diagonal) {
        result = left.row(0).asDiagonal() * right;
      } else if (b.term().shape == Shape::diagonal) {
        result = left * right.row(0).asDiagonal();
      } else {
        result.noalias() = left * right;
      }
      result *= factor;
    }
    if (const T factor = beta.read<T>(memory); factor != T{}) result += factor * c.read<T>(memory);
    c.write<T>(memory, std::move(result));
  }
};

/// Substitutes one column of the triangle at a time, which needs no code of Eigen's for each kind of triangle.
void solve_in_place(const Matrix<Wide>& triangle, bool is_upper, Matrix<Wide>& values) {
  const Eigen::Index size = triangle.rows();
  for (Eigen::Index side = 0; side < values.cols(); ++side) {
    for (Eigen::Index step = 0; step < size; ++step) {
      const Eigen::Index row = is_upper ? size - 1 - step : step;
      const Eigen::Index first = is_upper ? 0 : row + 1;
      const Wide known = values(row, side) /= triangle(row, row);
      values.col(side).segment(first, size - 1 - step) -= known * triangle.col(row).segment(first, size - 1 - step);
    }
  }
}

Wide reduced(Reduction reduction, const Matrix<Wide>& x, const Matrix<Wide>& y) {
  if (reduction == Reduction::dot) return x.cwiseProduct(y).sum();
  if (reduction == Reduction::conjugate_dot) return x.conjugate().cwiseProduct(y).sum();
  if (reduction == Reduction::norm) return x.row(0).stableNorm();
  if (x.size() == 0) return 0;
  const Eigen::RowVectorXd sizes = x.row(0).real().cwiseAbs() + x.row(0).imag().cwiseAbs();
  if (reduction == Reduction::absolute_sum) return sizes.sum();
  const auto found = reduction == Reduction::greatest ? std::max_element(sizes.begin(), sizes.end())
                                                      : std::min_element(sizes.begin(), sizes.end());
  return static_cast<double>(1 + (found - sizes.begin()));
}

}  // namespace

void factorize(cudaStream_t stream, const Operand& first, const void* list, const Operand& pivots,
               const Operand& info) {
  compute_after_reading(stream, [=](cudaStream_t own) -> Work {
    std::vector<Located> matrices;
    for (Operand each = first; const void* start : read_pointers(own, list, info.columns)) {
      each.start = start;
      matrices.push_back(output(each));
    }
    const auto swaps = pivots.start != nullptr ? std::optional(output(pivots)) : std::nullopt;
    return [=, zeros = output(info)](ComputeMemory& memory) {
      Matrix<double> rows(first.rows, info.columns), places(1, info.columns);
      for (Eigen::Index i = 0; i < info.columns; ++i) {
        with_arithmetic(first.type, [&]<class T>(T /*zero*/) {
          Matrix<T> cells = matrices[i].read<T>(memory);
          places(0, i) = eliminate(cells, swaps ? rows.col(i).data() : nullptr);
          matrices[i].write(memory, std::move(cells));
        });
      }
      if (swaps) swaps->write(memory, rows);
      zeros.write(memory, places);
    };
  });
}

void multiply(cudaStream_t stream, const std::function<std::vector<Product>(cudaStream_t)>& list) {
  compute_after_reading(stream, [list](cudaStream_t own) -> Work {
    std::vector<LocatedProduct> products;
    for (const auto& [alpha, a, b, beta, c] : list(own)) {
      products.push_back(
          {alpha, {emptied_if(is_empty(c), a), "reads"}, {emptied_if(is_empty(c), b), "reads"}, beta, {c, "writes"}});
    }
    return [products = std::move(products)](ComputeMemory& memory) {
      for (const LocatedProduct& product : products)
        with_arithmetic(product.c.term().operand.type, [&]<class T>(T /*zero*/) { product.run<T>(memory); });
    };
  });
}

void solve(cudaStream_t stream, bool is_left, const Factor& alpha, const Term& a, const Term& b) {
  compute(stream, [=]() -> Work {
    const LocatedTerm triangle(emptied_if(is_empty(b), a), "reads");
    return [=, sides = LocatedTerm(b, "writes")](ComputeMemory& memory) {
      if (is_empty(b)) return;
      const auto turned = [&](const Matrix<Wide>& values) {
        return is_left ? values : Matrix<Wide>(values.transpose());
      };
      Matrix<Wide> values = turned(alpha.read<Wide>(memory) * sides.read<Wide>(memory));
      const bool is_upper = ((a.fill == CUBLAS_FILL_MODE_UPPER) == (a.operation == CUBLAS_OP_N)) == is_left;
      solve_in_place(turned(triangle.read<Wide>(memory)), is_upper, values);
      sides.write<Wide>(memory, turned(values));
    };
  });
}

void add(cudaStream_t stream, const Factor& alpha, const Term& a, const Factor& beta, const Term& b, const Operand& c) {
  compute(stream, [=]() -> Work {
    std::vector<std::pair<Factor, LocatedTerm>> terms;
    if (!alpha.is_zero()) terms.emplace_back(alpha, LocatedTerm(a, "reads"));
    if (!beta.is_zero()) terms.emplace_back(beta, LocatedTerm(b, "reads"));
    return [terms, c, target = output(c)](ComputeMemory& memory) {
      with_arithmetic(c.type, [&]<class T>(T zero) {
        Matrix<T> sum;
        for (const auto& [given, term] : terms) {
          const T factor = given.template read<T>(memory);
          if (factor == zero) continue;
          Matrix<T> values = term.template read<T>(memory);
          if (factor != T{1}) values *= factor;
          if (sum.size() != 0) values += sum;
          sum = std::move(values);
        }
        if (sum.size() == 0) sum.setZero(c.rows, c.columns);
        target.write<T>(memory, std::move(sum));
      });
    };
  });
}

void rotate(cudaStream_t stream, const Operand& x, const Operand& y,
            const std::optional<std::pair<Factor, Factor>>& by) {
  compute(stream, [=]() -> Work {
    return [by, first = output(x), second = output(y)](ComputeMemory& memory) {
      const Matrix<Wide> of_x = first.read<Wide>(memory);
      const Matrix<Wide> of_y = second.read<Wide>(memory);
      const Wide cosine = by ? by->first.read<Wide>(memory) : 0;
      const Wide sine = by ? by->second.read<Wide>(memory) : 0;
      first.write<Wide>(memory, by ? Matrix<Wide>(cosine * of_x + sine * of_y) : of_y);
      second.write<Wide>(memory, by ? Matrix<Wide>(cosine * of_y - std::conj(sine) * of_x) : of_x);
    };
  });
}

void reduce(cudaStream_t stream, Reduction reduction, const Operand& x, const Operand& y, const Operand& result,
            bool is_on_device) {
  const auto on_host = is_on_device ? nullptr : std::make_shared<Wide>();
  if (on_host) {
    check_on_host(result.name, result.start);
    queue_for(stream);  // a capture cannot have the wait below
  }
  compute(stream, [=]() -> Work {
    return
        [=, first = input(x), second = input(y), target = on_host ? Located() : output(result)](ComputeMemory& memory) {
          const Wide value = reduced(reduction, first.read<Wide>(memory), second.read<Wide>(memory));
          on_host ? void(*on_host = value) : target.write<Wide>(memory, Matrix<Wide>::Constant(1, 1, value));
        };
  });
  if (!on_host) return;
  await_stream(stream);
  store_on_host(const_cast<void*>(result.start), result.type, *on_host);
}

}  // namespace simgpu::cudart::blas
