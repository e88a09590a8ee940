// LU factorizations of batches of band and tridiagonal matrices. batched_band.h defines each operation.
#pragma once

#include <gabbro/batched_band.h>

#include <cstdint>
#include <gabbro/batch_view.hpp>
#include <gabbro/queue.hpp>
#include <string>
#include <type_traits>

namespace gabbro {

// A batch of band matrices. It owns nothing, and a view of T converts to a view of const T.
template <class T>
class BandView {
 public:
  using value_type = std::remove_const_t<T>;
  using Sizes = VectorView<const std::int32_t>;

  explicit BandView(const gabbro_band_view& view) : view_(view) {}
  template <class U>
    requires std::is_same_v<const U, T>
  BandView(const BandView<U>& other) : view_(other.c_view()) {}

  // Square matrices, with `lower` diagonals below the main one and `upper` above it.
  BandView(BatchView<T> storage, Index lower, Index upper) {
    view_.storage = storage.c_view();
    view_.lower = lower;
    view_.upper = upper;
  }

  // Gives each matrix widths of its own, on the device. What the view had becomes the upper bound.
  [[nodiscard]] BandView with_widths(Sizes lower, Sizes upper) const {
    BandView band = *this;
    band.view_.each_lower = table(lower);
    band.view_.each_upper = table(upper);
    return band;
  }

  // Matrices that need not be square, for gbtrf.
  [[nodiscard]] BandView with_rows(Index rows) const {
    BandView band = *this;
    band.view_.rectangular = 1;
    band.view_.rows = rows;
    band.view_.each_rows = {};
    return band;
  }
  [[nodiscard]] BandView with_rows(Index bound, Sizes rows) const {
    BandView band = with_rows(bound);
    band.view_.each_rows = table(rows);
    return band;
  }

  [[nodiscard]] BatchView<T> storage() const { return BatchView<T>(view_.storage); }
  [[nodiscard]] Index count() const { return view_.storage.count; }
  [[nodiscard]] Index rows() const { return view_.rectangular != 0 ? view_.rows : cols(); }
  [[nodiscard]] Index cols() const { return view_.storage.cols; }
  [[nodiscard]] Index lower() const { return view_.lower; }
  [[nodiscard]] Index upper() const { return view_.upper; }
  [[nodiscard]] const gabbro_band_view& c_view() const { return view_; }

 private:
  [[nodiscard]] gabbro_address table(Sizes sizes) const {
    if (sizes.size() == count() && sizes.contiguous()) return sizes.data().address();
    throw Error(Status::invalid_argument, "BandView: widths and rows must be " + std::to_string(count()) +
                                              " contiguous values, but there are " + std::to_string(sizes.size()) +
                                              " at a stride of " + std::to_string(sizes.stride()));
  }

  gabbro_band_view view_{};
};

template <ReadableBatch Storage>
BandView(Storage&&, Index, Index)
    -> BandView<std::conditional_t<WritableBatch<Storage>, detail::ValueOf<Storage>, const detail::ValueOf<Storage>>>;

namespace batched {

template <class T>
void gbtrf(const Queue& queue, const BandView<T>& a, Vectors<std::int32_t> pivots, Info info,
           const Options& options = {}) {
  static_assert(!std::is_const_v<T>, "gbtrf overwrites A");
  const auto swaps = pivots.for_problems(a.count());
  const auto given = detail::c_options(options);
  detail::check(gabbro_batched_gbtrf(queue.handle(), &a.c_view(), &swaps.c_view(), info.c_view(), &given));
}

template <WritableBatch B>
void gbtrs(const Queue& queue, Op op, const BandView<const detail::ValueOf<B>>& lu, Vectors<const std::int32_t> pivots,
           B&& b, Info info, const Options& options = {}) {
  const BatchView<detail::ValueOf<B>> sides = b;
  const auto swaps = pivots.for_problems(lu.count());
  const auto given = detail::c_options(options);
  detail::check(gabbro_batched_gbtrs(queue.handle(), static_cast<gabbro_op>(op), &lu.c_view(), &swaps.c_view(),
                                     &sides.c_view(), info.c_view(), &given));
}

template <WritableBatch B>
void gbsv(const Queue& queue, const BandView<detail::ValueOf<B>>& a, Vectors<std::int32_t> pivots, B&& b, Info info,
          const Options& options = {}) {
  const BatchView<detail::ValueOf<B>> sides = b;
  const auto swaps = pivots.for_problems(a.count());
  const auto given = detail::c_options(options);
  detail::check(
      gabbro_batched_gbsv(queue.handle(), &a.c_view(), &swaps.c_view(), &sides.c_view(), info.c_view(), &given));
}

// There are as many problems as `info` has values.
template <class D, class T = detail::ValueOf<D>>
  requires std::is_convertible_v<D, Vectors<T>>
void gttrf(const Queue& queue, Vectors<detail::ValueOf<D>> dl, D&& d, Vectors<detail::ValueOf<D>> du,
           Vectors<detail::ValueOf<D>> du2, Vectors<std::int32_t> pivots, Info info, const Options& options = {}) {
  const Index count = info.size();
  const auto given = detail::c_options(options);
  detail::check(gabbro_batched_gttrf(queue.handle(), &dl.for_problems(count).c_view(),
                                     &Vectors<T>(d).for_problems(count).c_view(), &du.for_problems(count).c_view(),
                                     &du2.for_problems(count).c_view(), &pivots.for_problems(count).c_view(),
                                     info.c_view(), &given));
}

template <WritableBatch B>
void gttrs(const Queue& queue, Op op, Vectors<const detail::ValueOf<B>> dl, Vectors<const detail::ValueOf<B>> d,
           Vectors<const detail::ValueOf<B>> du, Vectors<const detail::ValueOf<B>> du2,
           Vectors<const std::int32_t> pivots, B&& b, Info info, const Options& options = {}) {
  const BatchView<detail::ValueOf<B>> sides = b;
  const Index count = sides.count();
  const auto given = detail::c_options(options);
  detail::check(gabbro_batched_gttrs(queue.handle(), static_cast<gabbro_op>(op), &dl.for_problems(count).c_view(),
                                     &d.for_problems(count).c_view(), &du.for_problems(count).c_view(),
                                     &du2.for_problems(count).c_view(), &pivots.for_problems(count).c_view(),
                                     &sides.c_view(), info.c_view(), &given));
}

template <WritableBatch B>
void gtsv(const Queue& queue, Vectors<detail::ValueOf<B>> dl, Vectors<detail::ValueOf<B>> d,
          Vectors<detail::ValueOf<B>> du, B&& b, Info info, const Options& options = {}) {
  const BatchView<detail::ValueOf<B>> sides = b;
  const Index count = sides.count();
  const auto given = detail::c_options(options);
  detail::check(gabbro_batched_gtsv(queue.handle(), &dl.for_problems(count).c_view(), &d.for_problems(count).c_view(),
                                    &du.for_problems(count).c_view(), &sides.c_view(), info.c_view(), &given));
}

}  // namespace batched
}  // namespace gabbro
