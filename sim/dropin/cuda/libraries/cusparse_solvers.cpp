// cuSPARSE's triangular systems and incomplete LU factorisation.
#include <Eigen/SparseCore>

#include <cstring>

#include "dropin/cuda/libraries/sparse.hpp"

namespace simgpu::cudart::sparse {
namespace {

struct System {
  bool is_analysed = false;
};
struct Factors {
  bool is_analysed = false;
};

System& system_of(const void* handle) {
  return object_of(lasting<HandleTable<System>>(), handle, "a triangular system");
}
Factors& factors_of(const void* handle) {
  return object_of(lasting<HandleTable<Factors>>(), handle, "a factorisation");
}

void set_attribute(Sparse& matrix, cusparseSpMatAttribute_t attribute, const void* value, std::size_t size) {
  int choice = 0;
  require(value != nullptr && size == sizeof choice, "the attribute's value is missing, or has another size");
  std::memcpy(&choice, value, size);
  (attribute == CUSPARSE_SPMAT_FILL_MODE ? matrix.is_upper : matrix.has_unit_diagonal) = choice != 0;
}

/// Values outside the triangle are ignored.
template <class T>
void substitute(ComputeMemory& memory, const Sparse& shape, const LocatedSparse& located, cusparseOperation_t ta,
                Matrix<T>& values) {
  const bool turns = ta != CUSPARSE_OPERATION_NON_TRANSPOSE;
  std::vector<Eigen::Triplet<T, std::int64_t>> cells;
  cells.reserve(shape.rows);
  for (std::int64_t row = 0; row < shape.rows; ++row) cells.emplace_back(row, row, shape.has_unit_diagonal ? 1 : 0);
  located.for_each<T>(memory, [&](std::int64_t row, std::int64_t column, T value) {
    if (row == column ? shape.has_unit_diagonal : (column > row) != shape.is_upper) return;
    if (ta == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE) value = Eigen::numext::conj(value);
    cells.emplace_back(turns ? column : row, turns ? row : column, value);
  });
  Eigen::SparseMatrix<T, Eigen::RowMajor, std::int64_t> triangle(shape.rows, shape.rows);
  triangle.setFromTriplets(cells.begin(), cells.end());
  if (shape.is_upper != turns) return triangle.template triangularView<Eigen::Upper>().solveInPlace(values);
  triangle.template triangularView<Eigen::Lower>().solveInPlace(values);
}

void solve(cusparseHandle_t handle, cusparseOperation_t ta, const void* alpha, const void* a_handle,
           const void* x_handle, const void* y_handle, cudaDataType arithmetic) {
  const Sparse a = sparse_of(a_handle);
  Operand x = dense_of(x_handle).cells;
  Operand y = dense_of(y_handle).cells;
  x.name = "the right-hand side";
  y.name = "the solution";
  require(a.rows == a.columns && x.columns == a.rows && y.columns == a.rows, "the sizes do not agree");
  const Factor factor("alpha", alpha, arithmetic, context_of(handle).pointers == CUSPARSE_POINTER_MODE_DEVICE);
  compute(context_of(handle).stream, [=]() -> Work {
    return [=, located = LocatedSparse(a), source = input(x), target = output(y)](ComputeMemory& memory) {
      with_arithmetic(arithmetic, [&]<class T>(T /*zero*/) {
        Matrix<T> values = factor.read<T>(memory) * source.read<T>(memory).transpose();
        substitute(memory, a, located, ta, values);
        target.write<T>(memory, values.transpose());
      });
    };
  });
}

/// Gaussian elimination that changes only the cells which the matrix has.
template <class T>
void eliminate_within_pattern(const std::vector<std::map<std::int64_t, T*>>& rows) {
  for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
    for (const auto& [column, factor] : rows[row]) {
      if (column >= row) break;
      const auto pivot = rows[column].find(column);
      *factor /= pivot != rows[column].end() ? *pivot->second : 0;
      for (auto above = rows[column].upper_bound(column); above != rows[column].end(); ++above) {
        if (const auto own = rows[row].find(above->first); own != rows[row].end())
          *own->second -= *factor * *above->second;
      }
    }
  }
}

template <class T>
void factorize(cusparseHandle_t handle, int size, int count, cusparseMatDescr_t kind, T* values, const int* starts,
               const int* indices, csrilu02Info_t info) {
  require(factors_of(info).is_analysed, "the analysis has not been made");
  require(size >= 0 && count >= 0, "a size is negative");
  const Sparse a{Format::csr,
                 size,
                 size,
                 count,
                 {starts, CUSPARSE_INDEX_32I},
                 {indices, CUSPARSE_INDEX_32I},
                 values,
                 type_of<T>,
                 kind_of(kind).base};
  compute(context_of(handle).stream, [=]() -> Work {
    return [=, located = LocatedSparse(a),
            target = output(Operand::vector("values", values, type_of<T>, count))](ComputeMemory& memory) {
      Matrix<T> cells = target.template read<T>(memory);
      std::vector<std::map<std::int64_t, T*>> rows(size);
      Eigen::Index next = 0;
      located.template for_each<T>(memory, [&](std::int64_t row, std::int64_t column, T /*value*/) {
        if (next < count) rows[row][column] = &cells(next++);
      });
      eliminate_within_pattern(rows);
      target.write(memory, std::move(cells));
    };
  });
}

}  // namespace
}  // namespace simgpu::cudart::sparse

using namespace simgpu::cudart;

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, void* value,
                                           size_t size) {
  return sparse::call([&] { sparse::set_attribute(sparse::sparse_of(matrix), attribute, value, size); });
}

cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t* system) {
  return sparse::call([&] { out(system) = sparse::add<cusparseSpSVDescr_t>(sparse::System{}); });
}

cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t system) {
  return sparse::call([&] { destroy(lasting<HandleTable<sparse::System>>(), system, "a triangular system"); });
}

cusparseStatus_t cusparseSpSV_bufferSize(cusparseHandle_t /*handle*/, cusparseOperation_t /*ta*/, const void* /*alpha*/,
                                         cusparseConstSpMatDescr_t /*a*/, cusparseConstDnVecDescr_t /*x*/,
                                         cusparseDnVecDescr_t /*y*/, cudaDataType /*arithmetic*/,
                                         cusparseSpSVAlg_t /*algorithm*/, cusparseSpSVDescr_t /*system*/,
                                         size_t* size) {
  return sparse::call([&] { out(size) = 0; });
}

cusparseStatus_t cusparseSpSV_analysis(cusparseHandle_t /*handle*/, cusparseOperation_t /*ta*/, const void* /*alpha*/,
                                       cusparseConstSpMatDescr_t /*a*/, cusparseConstDnVecDescr_t /*x*/,
                                       cusparseDnVecDescr_t /*y*/, cudaDataType /*arithmetic*/,
                                       cusparseSpSVAlg_t /*algorithm*/, cusparseSpSVDescr_t system, void* /*room*/) {
  return sparse::call([&] { sparse::system_of(system).is_analysed = true; });
}

cusparseStatus_t cusparseSpSV_solve(cusparseHandle_t handle, cusparseOperation_t ta, const void* alpha,
                                    cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y,
                                    cudaDataType arithmetic, cusparseSpSVAlg_t /*algorithm*/,
                                    cusparseSpSVDescr_t system) {
  return sparse::call([&] {
    require(sparse::system_of(system).is_analysed, "cusparseSpSV_analysis has not been called");
    sparse::solve(handle, ta, alpha, a, x, y, arithmetic);
  });
}

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info) {
  return sparse::call([&] { out(info) = sparse::add<csrilu02Info_t>(sparse::Factors{}); });
}

cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) {
  return sparse::call([&] { destroy(lasting<HandleTable<sparse::Factors>>(), info, "a factorisation"); });
}

cusparseStatus_t cusparseScsrilu02_bufferSize(cusparseHandle_t /*handle*/, int /*rows*/, int /*count*/,
                                              cusparseMatDescr_t /*kind*/, float* /*values*/, const int* /*starts*/,
                                              const int* /*indices*/, csrilu02Info_t /*info*/, int* size) {
  return sparse::call([&] { out(size) = 0; });
}

cusparseStatus_t cusparseScsrilu02_analysis(cusparseHandle_t /*handle*/, int /*rows*/, int /*count*/,
                                            cusparseMatDescr_t /*kind*/, const float* /*values*/, const int* /*starts*/,
                                            const int* /*indices*/, csrilu02Info_t info,
                                            cusparseSolvePolicy_t /*policy*/, void* /*room*/) {
  return sparse::call([&] { sparse::factors_of(info).is_analysed = true; });
}

cusparseStatus_t cusparseScsrilu02(cusparseHandle_t handle, int rows, int count, cusparseMatDescr_t kind, float* values,
                                   const int* starts, const int* indices, csrilu02Info_t info,
                                   cusparseSolvePolicy_t /*policy*/, void* /*room*/) {
  return sparse::call([&] { sparse::factorize(handle, rows, count, kind, values, starts, indices, info); });
}

cusparseStatus_t cusparseDcsrilu02_bufferSize(cusparseHandle_t /*handle*/, int /*rows*/, int /*count*/,
                                              cusparseMatDescr_t /*kind*/, double* /*values*/, const int* /*starts*/,
                                              const int* /*indices*/, csrilu02Info_t /*info*/, int* size) {
  return sparse::call([&] { out(size) = 0; });
}

cusparseStatus_t cusparseDcsrilu02_analysis(cusparseHandle_t /*handle*/, int /*rows*/, int /*count*/,
                                            cusparseMatDescr_t /*kind*/, const double* /*values*/,
                                            const int* /*starts*/, const int* /*indices*/, csrilu02Info_t info,
                                            cusparseSolvePolicy_t /*policy*/, void* /*room*/) {
  return sparse::call([&] { sparse::factors_of(info).is_analysed = true; });
}

cusparseStatus_t cusparseDcsrilu02(cusparseHandle_t handle, int rows, int count, cusparseMatDescr_t kind,
                                   double* values, const int* starts, const int* indices, csrilu02Info_t info,
                                   cusparseSolvePolicy_t /*policy*/, void* /*room*/) {
  return sparse::call([&] { sparse::factorize(handle, rows, count, kind, values, starts, indices, info); });
}
