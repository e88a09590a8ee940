// A batch of matrices that owns its memory on a device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <gabbro/batch_view.hpp>
#include <gabbro/vector.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gabbro {

// Each matrix is stored by columns, straight after the one before. Copying one copies its elements.
template <Element T>
class Batch {
 public:
  using value_type = T;

  Batch(const Queue& queue, Index count, Index rows, Index cols, T value = T{})
      : Batch(Vector<T>(queue, volume(count, rows, cols), value), count, rows, cols) {}

  // Zero matrices of rows[k] x cols[k] elements. It waits until the sizes are on the device.
  Batch(const Queue& queue, const std::vector<Index>& rows, const std::vector<Index>& cols)
      : Batch(queue, packed(rows, cols)) {}

  [[nodiscard]] static Batch uninitialized(const Queue& queue, Index count, Index rows, Index cols) {
    return {Vector<T>::uninitialized(queue, volume(count, rows, cols)), count, rows, cols};
  }

  [[nodiscard]] const Queue& queue() const { return elements_.queue(); }
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] bool sizes_vary() const { return tables_.has_value(); }

  // The largest, where sizes vary.
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  [[nodiscard]] BatchView<T> view() { return all(elements_.data()); }
  [[nodiscard]] BatchView<const T> view() const { return all(elements_.data()); }
  operator BatchView<T>() & { return view(); }
  operator BatchView<const T>() const& { return view(); }

  [[nodiscard]] MatrixView<T> matrix(Index k) & { return one(elements_.data(), k); }
  [[nodiscard]] MatrixView<const T> matrix(Index k) const& { return one(elements_.data(), k); }
  void matrix(Index k) const&& = delete;

  // The elements of all matrices.
  [[nodiscard]] VectorView<T> elements() & { return {elements_.data(), size()}; }
  [[nodiscard]] VectorView<const T> elements() const& { return {elements_.data(), size()}; }
  void elements() const&& = delete;

  // These overwrite in place, from the host or the device: all matrices, or matrix k.
  void assign(VectorView<const T> from) { copy(queue(), from, elements()); }
  void assign(Index k, MatrixView<const T> from) { copy(queue(), from, matrix(k)); }

  [[nodiscard]] std::vector<T> to_host() const { return gabbro::to_host(queue(), elements()); }
  [[nodiscard]] std::vector<T> to_host(Index k, Layout layout = Layout::col_major) const {
    const MatrixView<const T> from = matrix(k);
    std::vector<T> host(static_cast<std::size_t>(from.rows() * from.cols()));
    copy(queue(), from, MatrixView<T>(Pointer<T>(host.data()), from.rows(), from.cols(), layout));
    return host;
  }

 private:
  struct Packing {
    std::vector<Index> offsets;
    std::vector<std::int32_t> rows;
    std::vector<std::int32_t> cols;
    Index size = 0;
  };

  struct Tables {
    Vector<Index> offsets;
    Vector<std::int32_t> rows;
    Vector<std::int32_t> cols;
    Packing on_host;
  };

  Batch(Vector<T> elements, Index count, Index rows, Index cols)
      : elements_(std::move(elements)), count_(count), rows_(rows), cols_(cols) {}

  Batch(const Queue& queue, Packing packing)
      // A view whose bounds are not 0 must name memory, even if each of its matrices is empty.
      : Batch(Vector<T>(queue, packing.size > 0 ? packing.size : 1), std::ssize(packing.rows), largest(packing.rows),
              largest(packing.cols)) {
    tables_ = Tables{{queue, packing.offsets}, {queue, packing.rows}, {queue, packing.cols}, std::move(packing)};
  }

  [[nodiscard]] Index size() const { return tables_ ? tables_->on_host.size : elements_.size(); }

  static Index largest(const std::vector<std::int32_t>& sizes) {
    return sizes.empty() ? 0 : *std::max_element(sizes.begin(), sizes.end());
  }

  static Index volume(Index count, Index rows, Index cols) {
    const bool in_range = count >= 0 && rows >= 0 && cols >= 0 && rows <= INT32_MAX && cols <= INT32_MAX;
    if (!in_range || (count > 0 && rows * cols > INT64_MAX / count)) {
      throw Error(Status::invalid_argument, "Batch: " + std::to_string(count) + " of " + std::to_string(rows) + " x " +
                                                std::to_string(cols) + " is not a possible shape");
    }
    return count * (rows * cols);
  }

  static Packing packed(const std::vector<Index>& rows, const std::vector<Index>& cols) {
    if (rows.size() != cols.size()) {
      throw Error(Status::invalid_argument, "Batch: rows has " + std::to_string(rows.size()) + " sizes, but cols has " +
                                                std::to_string(cols.size()));
    }
    Packing packing;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const Index area = volume(1, rows[k], cols[k]);
      if (area > INT64_MAX - packing.size) throw Error(Status::invalid_argument, "Batch: the sizes exceed any memory");
      packing.offsets.push_back(std::exchange(packing.size, packing.size + area));
      packing.rows.push_back(static_cast<std::int32_t>(rows[k]));
      packing.cols.push_back(static_cast<std::int32_t>(cols[k]));
    }
    return packing;
  }

  template <class U>
  [[nodiscard]] BatchView<U> all(Pointer<U> data) const {
    if (!tables_) return {data, count_, rows_, cols_};
    return BatchView<U>::at_offsets({data, rows_, cols_}, tables_->offsets)
        .with_sizes(tables_->rows, tables_->cols, tables_->rows);
  }

  template <class U>
  [[nodiscard]] MatrixView<U> one(Pointer<U> data, Index k) const {
    detail::check_range("Batch::matrix", k, 1, count_);
    if (!tables_) return {data + k * rows_ * cols_, rows_, cols_};
    const Packing& packing = tables_->on_host;
    const auto at = static_cast<std::size_t>(k);
    return {data + packing.offsets[at], packing.rows[at], packing.cols[at]};
  }

  Vector<T> elements_;
  Index count_;
  Index rows_;
  Index cols_;
  std::optional<Tables> tables_;
};

}  // namespace gabbro
