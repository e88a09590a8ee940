// For testing routines on one dense matrix. As in batches.hpp, the element type is a value:
//
//   using Lu = OnMatrices;
//   GABBRO_FOR_EACH_KIND(Lu);
//   TEST_P(Lu, Factors) {
//     const Dense given = with_condition(40, 40, 1e4);
//     for (const MatrixStorage storage : matrix_storages) {
//       const StoredMatrix a = place(given, storage);
//       ASSERT_EQ(gabbro_getrf(queue.handle(), a.c_view(), ...), GABBRO_OK);
//       const Dense factors = a.download();
#pragma once

#include <array>
#include <functional>

#include "support/batches.hpp"

namespace gabbro::test {

enum class MatrixStorage : unsigned char {
  by_columns,  // In a buffer of exactly the needed size.
  by_rows,     // Likewise.
  padded,      // By columns, with a gap after each, and an odd start.
  padded_rows,
  strided,   // Neither stride is 1.
  reversed,  // Both strides are negative.
};

inline constexpr std::array matrix_storages{MatrixStorage::by_columns, MatrixStorage::by_rows,
                                            MatrixStorage::padded,     MatrixStorage::padded_rows,
                                            MatrixStorage::strided,    MatrixStorage::reversed};

// Each in turn, for a test that cannot afford every storage with every case.
inline MatrixStorage nth_storage(Index n) { return matrix_storages[n % std::ssize(matrix_storages)]; }

std::ostream& operator<<(std::ostream& out, MatrixStorage storage);

// A matrix on the device, rounded to the kind, which may be that of GABBRO_INT32. Every gap holds a sentinel, which is
// NaN as a number. Copies share their elements.
class StoredMatrix {
 public:
  StoredMatrix(const Queue& queue, const Kind& kind, const Dense& a, MatrixStorage storage);

  [[nodiscard]] const gabbro_matrix_view& c_view() const { return view_; }
  // The first column, and the first element.
  [[nodiscard]] gabbro_vector_view c_vector() const { return {view_.type, view_.data, view_.rows, view_.row_stride}; }
  [[nodiscard]] gabbro_scalar_view c_scalar() const { return {view_.type, view_.data}; }
  template <class T>
  [[nodiscard]] MatrixView<T> view() const {
    return {Pointer<T>(view_.data), view_.rows, view_.cols, view_.row_stride, view_.col_stride};
  }

  // It fails the test if a sentinel has changed.
  [[nodiscard]] Dense download() const;

 private:
  Kind kind_;
  gabbro_matrix_view view_{};
  Index start_ = 0;
  Vector<std::int32_t> words_;
};

// Falling geometrically from 1 to 1 / condition.
std::vector<double> spectrum(Index count, double condition);

// Row i times row_fall^(-i / (rows - 1)), and the columns likewise.
Dense graded(Dense a, double row_fall, double col_fall);

// Times a power of two, and rounded: the largest entry becomes about eps / 4 of the largest number, or about 4 / eps
// of the least normal one. LAPACK's tests use these two scales.
Dense near_overflow(const Kind& kind, Dense a);
Dense near_underflow(const Kind& kind, Dense a);

// The matrix that a triangle stands for: Hermitian with Op::adjoint, and symmetric with Op::transpose.
Dense mirrored(Dense a, Triangle triangle, Op op = Op::adjoint);

// A function that multiplies a few columns by a matrix which is too costly to form, such as the product of factors.
using ProductWith = std::function<Dense(const Dense&)>;

// The fixture, for each scalar type. What it generates is rounded to the kind, and takes O(n^2 log n) steps.
class OnMatrices : public OnBatches {
 protected:
  // U S V^H with random unitary U and V. Absent singular values are 0.
  Dense with_singular_values(Index rows, Index cols, const std::vector<double>& values);
  Dense with_condition(Index rows, Index cols, double condition);
  Dense with_rank(Index rows, Index cols, Index rank, double condition = 10);

  // Q D Q^H, exactly Hermitian; or with Op::transpose Q D Q^T, exactly symmetric.
  Dense with_eigenvalues(const std::vector<double>& values, Op op = Op::adjoint);
  Dense definite(Index order, double condition);
  // Every third eigenvalue is negative, from the second on: (order + 1) / 3 of them.
  Dense indefinite(Index order, double condition, Op op = Op::adjoint);

  // In O(n^2) steps, the test ratio of (A - F) X for a few random columns X, whose elements are about 1. The scale is
  // |A|: with |A| |X|, any F would pass in single precision at large orders.
  double probe_ratio(const Dense& a, const ProductWith& f);

  [[nodiscard]] StoredMatrix place(const Dense& a, MatrixStorage storage = MatrixStorage::by_columns) const {
    return {queue, kind, a, storage};
  }
  [[nodiscard]] StoredMatrix place_integers(const Dense& a, MatrixStorage storage = MatrixStorage::padded) const {
    return {queue, kind_of(GABBRO_INT32), a, storage};
  }
};

}  // namespace gabbro::test
