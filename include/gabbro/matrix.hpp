// A dense matrix that owns its memory on a device.
#pragma once

#include <cstdint>
#include <gabbro/vector.hpp>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace gabbro {

// Stored by columns. Copying one copies its elements.
template <Element T>
class Matrix {
 public:
  using value_type = T;

  Matrix(const Queue& queue, Index rows, Index cols, T value = T{})
      : Matrix(Vector<T>(queue, area(rows, cols), value), rows, cols) {}

  // A copy of elements on the host or on the queue's device, in any layout.
  Matrix(const Queue& queue, MatrixView<const T> elements)
      : Matrix(uninitialized(queue, elements.rows(), elements.cols())) {
    assign(elements);
  }

  [[nodiscard]] static Matrix uninitialized(const Queue& queue, Index rows, Index cols) {
    return {Vector<T>::uninitialized(queue, area(rows, cols)), rows, cols};
  }

  Matrix(const Matrix& other) : Matrix(other.elements_, other.rows_, other.cols_) {}
  Matrix(Matrix&& other) noexcept
      : elements_(std::move(other.elements_)),
        rows_(std::exchange(other.rows_, 0)),
        cols_(std::exchange(other.cols_, 0)),
        lifetime_(std::move(other.lifetime_)) {}

  // From the same shape on the same queue it copies in place, so that views, solvers and captured graphs stay valid.
  // Otherwise, and from a temporary, this becomes a new matrix on the other's queue.
  Matrix& operator=(const Matrix& other) {  // NOLINT(bugprone-unhandled-self-assignment): Vector's handles it
    if (rows_ == other.rows_ && cols_ == other.cols_ && queue().handle() == other.queue().handle()) {
      elements_ = other.elements_;
    } else {
      *this = Matrix(other);
    }
    return *this;
  }
  Matrix& operator=(Matrix&& other) noexcept {
    Matrix taken(std::move(other));
    elements_ = std::move(taken.elements_);
    rows_ = taken.rows_;
    cols_ = taken.cols_;
    lifetime_ = std::move(taken.lifetime_);
    return *this;
  }
  ~Matrix() = default;

  [[nodiscard]] const Queue& queue() const { return elements_.queue(); }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  [[nodiscard]] MatrixView<T> view() { return {elements_.data(), rows_, cols_}; }
  [[nodiscard]] MatrixView<const T> view() const { return {elements_.data(), rows_, cols_}; }
  operator MatrixView<T>() & { return view(); }
  operator MatrixView<const T>() const& { return view(); }

  // A temporary matrix gives a copy, since a view would outlive it.
  [[nodiscard]] VectorView<T> col(Index j) & { return view().col(j); }
  [[nodiscard]] VectorView<const T> col(Index j) const& { return view().col(j); }
  [[nodiscard]] Vector<T> col(Index j) const&& { return Vector<T>(queue(), view().col(j)); }

  // For debugging, with expression.hpp: reading one waits for the queue.
  [[nodiscard]] ElementRef<T> operator()(Index i, Index j) { return elements_[position(i, j)]; }
  [[nodiscard]] ElementRef<const T> operator()(Index i, Index j) const { return elements_[position(i, j)]; }

  void assign(MatrixView<const T> elements) { copy(queue(), elements, view()); }

  [[nodiscard]] std::vector<T> to_host(Layout layout = Layout::col_major) const {
    std::vector<T> host(static_cast<std::size_t>(elements_.size()));
    copy(queue(), view(), MatrixView<T>(Pointer<T>(host.data()), rows_, cols_, layout));
    return host;
  }

 private:
  friend struct detail::Owners;
  Matrix(Vector<T> elements, Index rows, Index cols) : elements_(std::move(elements)), rows_(rows), cols_(cols) {}

  [[nodiscard]] Index position(Index i, Index j) const {
    detail::check_range("Matrix (row)", i, 1, rows_);
    detail::check_range("Matrix (column)", j, 1, cols_);
    return i + j * rows_;
  }

  static Index area(Index rows, Index cols) {
    if (rows < 0 || cols < 0 || (cols > 0 && rows > INT64_MAX / cols)) {
      throw Error(Status::invalid_argument,
                  "Matrix: " + std::to_string(rows) + " x " + std::to_string(cols) + " is not a possible shape");
    }
    return rows * cols;
  }

  Vector<T> elements_;
  Index rows_;
  Index cols_;
  std::shared_ptr<const void> lifetime_ = std::make_shared<char>();  // Tells a solver when the elements are gone.
};

}  // namespace gabbro
