// LU of one band matrix, in place. dense_band.h defines each routine.
#pragma once

#include <gabbro/dense_band.h>

#include <cstdint>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>
#include <type_traits>

namespace gabbro {

// It owns nothing, and a view of T converts to a view of const T.
template <class T>
class BandMatrixView {
 public:
  using value_type = std::remove_const_t<T>;

  // A square matrix, with `lower` diagonals below the main one and `upper` above it.
  BandMatrixView(MatrixView<T> storage, Index lower, Index upper)
      : storage_(storage), rows_(storage.cols()), lower_(lower), upper_(upper) {}
  template <class U>
    requires std::is_same_v<const U, T>
  BandMatrixView(const BandMatrixView<U>& other)
      : storage_(other.storage()), rows_(other.rows()), lower_(other.lower()), upper_(other.upper()) {}

  [[nodiscard]] BandMatrixView with_rows(Index rows) const {
    BandMatrixView band = *this;
    band.rows_ = rows;
    return band;
  }

  [[nodiscard]] MatrixView<T> storage() const { return storage_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return storage_.cols(); }
  [[nodiscard]] Index lower() const { return lower_; }
  [[nodiscard]] Index upper() const { return upper_; }
  [[nodiscard]] gabbro_band_matrix_view c_view() const { return {storage_.c_view(), rows_, lower_, upper_}; }

 private:
  MatrixView<T> storage_;
  Index rows_;
  Index lower_;
  Index upper_;
};

template <ReadableMatrix Storage>
BandMatrixView(Storage&&, Index, Index) -> BandMatrixView<
    std::conditional_t<WritableMatrix<Storage>, detail::ValueOf<Storage>, const detail::ValueOf<Storage>>>;

namespace dense {

template <class T>
void pack_band(const Queue& queue, std::type_identity_t<MatrixView<const T>> a, const BandMatrixView<T>& band) {
  static_assert(!std::is_const_v<T>, "pack_band overwrites the band");
  detail::check(gabbro_pack_band(queue.handle(), a.c_view(), band.c_view()));
}

template <class T>
void gbtrf(const Queue& queue, const BandMatrixView<T>& a, VectorView<std::int32_t> pivots,
           ScalarView<std::int32_t> info) {
  static_assert(!std::is_const_v<T>, "gbtrf overwrites A");
  detail::check(gabbro_gbtrf(queue.handle(), a.c_view(), pivots.c_view(), info.c_view()));
}

template <WritableMatrix B>
void gbtrs(const Queue& queue, Op op, const BandMatrixView<const detail::ValueOf<B>>& lu,
           VectorView<const std::int32_t> pivots, B&& b) {
  const MatrixView<detail::ValueOf<B>> sides = b;
  detail::check(gabbro_gbtrs(queue.handle(), static_cast<gabbro_op>(op), lu.c_view(), pivots.c_view(), sides.c_view()));
}

template <class T>
void gbtrf_log_determinant(const Queue& queue, const BandMatrixView<T>& lu, VectorView<const std::int32_t> pivots,
                           ScalarView<std::remove_const_t<T>> sign, ScalarView<Real<T>> logarithm) {
  detail::check(
      gabbro_gbtrf_log_determinant(queue.handle(), lu.c_view(), pivots.c_view(), sign.c_view(), logarithm.c_view()));
}

}  // namespace dense
}  // namespace gabbro
