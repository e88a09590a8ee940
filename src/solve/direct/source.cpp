#include "solve/direct/source.hpp"

#include <cmath>

#include "core/copy.hpp"
#include "sparse/matrix.hpp"
#include "sparse/residual.hpp"

namespace gabbro::impl::direct {
namespace {

class DenseSource final : public Source {
 public:
  explicit DenseSource(const AnyView& a) : a_(a) {}

  [[nodiscard]] std::uint64_t version() const override { return 0; }
  AnyView load(Queue& queue) override { return dense::on_device(queue, a_, room_); }

 private:
  AnyView a_;
  AnyMatrix room_;
};

template <class T>
class SparseSource final : public Source {
 public:
  explicit SparseSource(std::shared_ptr<const SparseMatrix<T>> a) : a_(std::move(a)) {}

  [[nodiscard]] std::uint64_t version() const override { return a_->version(); }

  AnyView load(Queue& queue) override {
    // That orders the queue after whichever wrote the values.
    a_->prepare(queue);
    if (dense::is_empty(dense_)) dense_ = {queue, type_tag<T>, a_->rows(), a_->cols()};
    scatter<T>(queue, a_->csr(), dense_);
    return dense_;
  }

 private:
  std::shared_ptr<const SparseMatrix<T>> a_;
  AnyMatrix dense_;
};

template <class T>
class DenseOperator final : public Operator<T> {
 public:
  DenseOperator(const Queue& queue, const AnyView& a) : Operator<T>(queue, a.rows, a.cols), source_(a) {}

  void prepare(Queue& queue) const override { a_ = source_.load(queue); }

  void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag /*stop*/) const override {
    dense::add_product(queue, 1, Op::none, a_, column(x, a_.cols), 0, column(y, a_.rows));
  }
  [[nodiscard]] bool has_adjoint() const override { return true; }
  void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag /*stop*/) const override {
    dense::add_product(queue, 1, Op::adjoint, a_, column(x, a_.rows), 0, column(y, a_.cols));
  }
  void adjoint_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const override {
    residual_of_adjoint<T>(
        queue, {x, a_.rows}, {b, a_.cols}, r, [&](Pointer<const T> y, Pointer<const T> c, Pointer<T> s) {
          accurate_residual(queue, dense::transpose_of(a_), column(y, a_.rows), column(c, a_.cols), column(s, a_.cols));
        });
  }
  void residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const override {
    accurate_residual(queue, a_, column(x, a_.cols), column(b, a_.rows), column(r, a_.rows));
  }
  [[nodiscard]] bool residual_is_certain() const override { return true; }
  [[nodiscard]] bool all_finite(Queue& queue) const override { return std::isfinite(largest_element(queue, a_)); }
  [[nodiscard]] bool hermitian(Queue& queue) const override { return structure_of(queue, a_).hermitian; }
  [[nodiscard]] bool has_diagonal() const override { return true; }
  void copy_diagonal(Queue& queue, Pointer<T> diagonal) const override {
    copy<T>(queue, dense::typed<T>(a_).diagonal(), VectorView<T>(diagonal, a_.rows));
  }

 private:
  static AnyView column(Pointer<const T> x, Index size) { return MatrixView<const T>(x, size, 1).c_view(); }

  mutable DenseSource source_;
  mutable AnyView a_{};
};

void check_room(const Queue& queue, Index rows, Index cols, Index element_bytes) {
  const double bytes = static_cast<double>(rows) * static_cast<double>(cols) * static_cast<double>(element_bytes);
  const auto memory = static_cast<double>(queue.traits().memory_bytes);
  const auto at_once = static_cast<double>(queue.traits().max_alloc_bytes);
  if (has_room(queue.traits(), rows, cols, element_bytes)) return;
  fail(Status::out_of_memory, "a direct method needs two dense copies of this ", rows, " x ", cols, " matrix, of ",
       bytes / 0x1p30, " GiB each, but ", queue.device().label(), " has ", memory / 0x1p30, " GiB, and gives ",
       at_once / 0x1p30, " at once. Use ", "the automatic choice, or a device with more memory");
}

}  // namespace

bool has_room(const DeviceTraits& device, Index rows, Index cols, Index element_bytes) {
  const double bytes = static_cast<double>(rows) * static_cast<double>(cols) * static_cast<double>(element_bytes);
  return bytes <= static_cast<double>(device.max_alloc_bytes) && 2 * bytes <= static_cast<double>(device.memory_bytes);
}

template <class T>
std::shared_ptr<const Operator<T>> dense_operator(const Queue& queue, const AnyView& a) {
  return std::make_shared<DenseOperator<T>>(queue, a);
}

std::unique_ptr<Source> dense_source(const AnyView& a) { return std::make_unique<DenseSource>(a); }

template <class T>
std::unique_ptr<Source> operator_source(const Queue& queue, const std::shared_ptr<const Operator<T>>& a) {
  auto matrix = std::dynamic_pointer_cast<const SparseMatrix<T>>(a);
  require(matrix != nullptr, "the ", a->rows(), " x ", a->cols(),
          " operator is matrix-free, so the method must be iterative");
  check_room(queue, a->rows(), a->cols(), sizeof(T));
  return std::make_unique<SparseSource<T>>(std::move(matrix));
}

#define GABBRO_INSTANTIATE(T)                                                                  \
  template std::shared_ptr<const Operator<T>> dense_operator<T>(const Queue&, const AnyView&); \
  template std::unique_ptr<Source> operator_source<T>(const Queue&, const std::shared_ptr<const Operator<T>>&);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::direct
