// A typed view of a batch of matrices. batch_view.h has the rules of all batched routines.
#pragma once

#include <gabbro/batch_view.h>

#include <cstdint>
#include <gabbro/held_view.hpp>
#include <gabbro/modes.hpp>
#include <gabbro/view.hpp>
#include <string>
#include <type_traits>
#include <utility>

namespace gabbro {

// It owns nothing, and a view of T converts to a view of const T.
template <class T>
class BatchView {
 public:
  using value_type = std::remove_const_t<T>;
  using Sizes = VectorView<const std::int32_t>;

  BatchView() { view_.type = type_tag<T>; }
  explicit BatchView(const gabbro_batch_view& view) : view_(view) {}
  template <class U>
    requires std::is_same_v<const U, T>
  BatchView(const BatchView<U>& other) : view_(other.c_view()) {}

  // Matrices like the first, each `stride` elements after the one before.
  BatchView(MatrixView<T> first, Index count, Index stride) : BatchView() {
    view_.data = first.data().address();
    view_.count = count;
    view_.rows = first.rows();
    view_.cols = first.cols();
    view_.row_stride = first.row_stride();
    view_.col_stride = first.col_stride();
    view_.stride = stride;
  }

  // Matrices with no gaps between them.
  BatchView(Pointer<T> data, Index count, Index rows, Index cols, Layout layout = Layout::col_major)
      : BatchView({data, rows, cols, layout}, count, possible(rows) && possible(cols) ? rows * cols : 0) {}

  // Matrices like `first`, each so many elements after it.
  [[nodiscard]] static BatchView at_offsets(MatrixView<T> first, VectorView<const Index> offsets) {
    BatchView batch(first, offsets.size(), 0);
    batch.view_.offsets = batch.table(offsets, "offsets");
    return batch;
  }

  // Matrices by columns, from an array of pointers that is itself on the device. OpenCL has none: use offsets.
  template <class P>
    requires std::is_pointer_v<P> && std::is_convertible_v<P, T*>
  [[nodiscard]] static BatchView at_pointers(Pointer<P> pointers, Index count, Index rows, Index cols, Index leading) {
    BatchView batch({Pointer<T>(), rows, cols, 1, leading}, count, 0);
    batch.view_.pointers = pointers.address();
    return batch;
  }

  // Gives each matrix a size of its own, on the device. What the view had becomes the upper bound.
  [[nodiscard]] BatchView with_rows(Sizes rows) const { return with(&gabbro_batch_view::each_rows, rows, "rows"); }
  [[nodiscard]] BatchView with_cols(Sizes cols) const { return with(&gabbro_batch_view::each_cols, cols, "cols"); }
  [[nodiscard]] BatchView with_leading(Sizes leading, Layout layout = Layout::col_major) const {
    BatchView batch = with(&gabbro_batch_view::each_leading, leading, "leading");
    batch.view_.row_stride = layout == Layout::col_major ? 1 : 0;
    batch.view_.col_stride = layout == Layout::col_major ? 0 : 1;
    return batch;
  }
  [[nodiscard]] BatchView with_sizes(Sizes rows, Sizes cols, Sizes leading, Layout layout = Layout::col_major) const {
    return with_rows(rows).with_cols(cols).with_leading(leading, layout);
  }

  [[nodiscard]] Pointer<T> data() const { return Pointer<T>(view_.data); }
  [[nodiscard]] Index count() const { return view_.count; }
  [[nodiscard]] Index rows() const { return view_.rows; }
  [[nodiscard]] Index cols() const { return view_.cols; }
  [[nodiscard]] Index row_stride() const { return view_.row_stride; }
  [[nodiscard]] Index col_stride() const { return view_.col_stride; }
  [[nodiscard]] Index stride() const { return view_.stride; }
  [[nodiscard]] bool rows_vary() const { return view_.each_rows.handle != nullptr; }
  [[nodiscard]] bool cols_vary() const { return view_.each_cols.handle != nullptr; }
  [[nodiscard]] bool sizes_vary() const { return rows_vary() || cols_vary(); }
  [[nodiscard]] BatchView view() const { return *this; }
  [[nodiscard]] const gabbro_batch_view& c_view() const { return view_; }

  [[nodiscard]] BatchView transposed() const {
    BatchView batch = *this;
    std::swap(batch.view_.rows, batch.view_.cols);
    std::swap(batch.view_.row_stride, batch.view_.col_stride);
    std::swap(batch.view_.each_rows, batch.view_.each_cols);
    return batch;
  }

  // Matrices first, first + 1, and so on.
  [[nodiscard]] BatchView slice(Index first, Index count) const {
    detail::check_range("slice", first, count, view_.count);
    BatchView batch = *this;
    gabbro_batch_view& to = batch.view_;
    const auto skip = [first](gabbro_address& array, Index bytes) {
      if (array.handle != nullptr) array.offset += first * bytes;
    };
    to.count = count;
    if (to.offsets.handle == nullptr) skip(to.data, to.stride * Index{sizeof(T)});
    skip(to.offsets, sizeof(Index));
    skip(to.pointers, sizeof(void*));
    skip(to.each_rows, sizeof(std::int32_t));
    skip(to.each_cols, sizeof(std::int32_t));
    skip(to.each_leading, sizeof(std::int32_t));
    return batch;
  }

 private:
  static bool possible(Index size) { return size >= 0 && size <= INT32_MAX; }

  template <class Value>
  gabbro_address table(VectorView<const Value> values, const char* name) const {
    if (values.size() == view_.count && values.contiguous()) return values.data().address();
    throw Error(Status::invalid_argument, std::string("BatchView: ") + name + " must be " +
                                              std::to_string(view_.count) + " contiguous values, but has " +
                                              std::to_string(values.size()) + " at a stride of " +
                                              std::to_string(values.stride()));
  }

  BatchView with(gabbro_address gabbro_batch_view::* member, Sizes sizes, const char* name) const {
    BatchView batch = *this;
    batch.view_.*member = table(sizes, name);
    return batch;
  }

  gabbro_batch_view view_{};
};

// What a routine can read, or write, as a batch: a Batch or a BatchView.
template <class X>
concept ReadableBatch = std::is_convertible_v<X, BatchView<const detail::ValueOf<X>>>;
template <class X>
concept WritableBatch = std::is_convertible_v<X, BatchView<detail::ValueOf<X>>>;

namespace batched {

// One status for each problem, on the device.
using Info = VectorView<std::int32_t>;

struct Options {
  HeldView<std::int32_t> active{};        // If given, a problem whose value is 0 is left alone.
  Pivoting pivoting = Pivoting::partial;  // For LU.
};

// A vector for each problem, such as its pivots: a batch of one column, or one long vector that is dealt out evenly.
template <class T>
class Vectors {
 public:
  Vectors() = default;
  template <class Source>
    requires std::is_convertible_v<Source, BatchView<T>>
  Vectors(Source&& batch)  // NOLINT(bugprone-forwarding-reference-overload): constrained to batches
      : batch_(std::forward<Source>(batch)) {}
  template <class Source>
    requires std::is_convertible_v<Source, VectorView<T>>
  Vectors(Source&& all)  // NOLINT(bugprone-forwarding-reference-overload): constrained to vectors
      : all_(std::forward<Source>(all)), flat_(true) {}

  [[nodiscard]] BatchView<T> for_problems(Index count) const {
    if (!flat_ && batch_.count() > 0) return batch_;
    if (count > 0 && all_.size() % count != 0) {
      throw Error(Status::invalid_argument, "a vector of " + std::to_string(all_.size()) +
                                                " elements cannot be dealt out evenly to " + std::to_string(count) +
                                                " problems");
    }
    const Index each = count > 0 ? all_.size() / count : 0;
    return {{all_.data(), each, 1, all_.stride(), 0}, count, each * all_.stride()};
  }

 private:
  BatchView<T> batch_;
  VectorView<T> all_;
  bool flat_ = false;
};

}  // namespace batched

namespace detail {

inline gabbro_batched_options c_options(const batched::Options& options) {
  auto converted = sized<gabbro_batched_options>();
  if (options.active.data() || options.active.size() != 0) converted.active = options.active.c_view();
  converted.pivoting = static_cast<gabbro_pivoting>(options.pivoting);
  return converted;
}

}  // namespace detail
}  // namespace gabbro
