#include "sparse/matrix.hpp"

#include "sparse/assemble.hpp"
#include "sparse/inspect.hpp"
#include "sparse/residual.hpp"

namespace gabbro::impl {
namespace {

template <class T>
Index stored_bytes(const AnyCsr<T>& a) {
  const auto bytes = [](const auto& csr) {
    return csr.offsets.bytes() + csr.columns.bytes() + csr.values.bytes() + csr.map.source.bytes();
  };
  return std::visit(bytes, a);
}

}  // namespace

template <class T>
SparseMatrix<T>::SparseMatrix(Queue& queue, AnyCsr<T> csr, Storage wish)
    : Operator<T>(queue, std::visit([](const auto& a) { return a.rows; }, csr),
                  std::visit([](const auto& a) { return a.cols; }, csr)),
      csr_(std::move(csr)),
      wish_(static_cast<gabbro_storage>(wish)),
      home_(queue.shared_stream()),
      writer_(home_) {}

// Another queue's pool would hand a plan's memory out again while work on the matrix's own queue may still read it.
template <class T>
SparseMatrix<T>::~SparseMatrix() {
  try {
    if (planned_elsewhere_ && !home_->capturing()) home_->finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the queue's next call reports a lost device
  }
}

// Another queue would otherwise read the old values, and a solver would call their solution right.
template <class T>
void SparseMatrix<T>::follow_writer(const Queue& queue) const {
  const std::shared_ptr<Stream> writer = writer_.lock();
  if (writer == queue.shared_stream() || (writer && writer->capturing()) || queue.stream().capturing()) return;
  if (writer) writer->finish();
  if (written_) written_->finish();
  writer_.reset();
  written_.reset();
}

template <class T>
void SparseMatrix<T>::begin_planning(const Queue& queue) const {
  require(!queue.stream().capturing(),
          "the product has no plan yet, and making one cannot be captured in a graph; call plan() first");
  planned_elsewhere_ = planned_elsewhere_ || queue.shared_stream() != home_;
}

// A new plan is waited for, so that other queues can use it too.
template <class T>
const Plan<T>& SparseMatrix<T>::own_plan(Queue& queue) const {
  const std::scoped_lock lock(planning_);
  follow_writer(queue);
  if (plan_) return *plan_;
  begin_planning(queue);
  Plan<T> plan(queue, csr_, wish_);
  queue.finish();
  return plan_.emplace(std::move(plan));
}

template <class T>
auto SparseMatrix<T>::transposed(Queue& queue) const -> const Transposed& {
  const std::scoped_lock lock(planning_);
  follow_writer(queue);
  if (transposed_) return *transposed_;
  begin_planning(queue);
  AnyCsr<T> csr = std::visit([&](const auto& a) { return AnyCsr<T>(transpose(queue, a)); }, csr_);
  Plan<T> plan(queue, csr, wish_);
  queue.finish();
  return transposed_.emplace(Transposed{std::move(csr), std::move(plan)});
}

template <class T>
void SparseMatrix<T>::update(Queue& queue, VectorView<const T> values) {
  const std::scoped_lock lock(planning_);
  follow_writer(queue);
  writer_ = queue.shared_stream();
  ++version_;
  if (queue.stream().capturing()) update_captured_ = true;
  const auto gather = [&]<class I>(const Csr<T, I>& a) {
    gather_values(queue, values, a);
    if (transposed_) gather_values<T>(queue, a.values.view(), std::get<Csr<T, I>>(transposed_->csr));
  };
  std::visit(gather, csr_);
  if (plan_) plan_->refresh(queue, csr_);
  if (transposed_) transposed_->plan.refresh(queue, transposed_->csr);
  if (queue.shared_stream() != home_ && !queue.stream().capturing()) written_ = queue.stream().record();
}

template <class T>
gabbro_plan_info SparseMatrix<T>::plan(Queue& queue, Op op) const {
  const Plan<T>& plan = op == Op::none ? own_plan(queue) : transposed(queue).plan;
  const Index copy_bytes = op == Op::none ? 0 : stored_bytes(transposed(queue).csr);
  return {.size = sizeof(gabbro_plan_info), .storage = plan.storage(), .bytes = plan.bytes() + copy_bytes};
}

template <class T>
auto SparseMatrix<T>::planned(Queue& queue, Op op) const -> Planned {
  if (op == Op::none) return {csr_, own_plan(queue)};
  const Transposed& other = transposed(queue);
  return {other.csr, other.plan};
}

template <class T>
const AnyCsr<T>& SparseMatrix<T>::csr_for(const Queue& queue) const {
  const std::scoped_lock lock(planning_);
  follow_writer(queue);
  return csr_;
}

template <class T>
void SparseMatrix<T>::multiply(Queue& queue, Op op, Product<T> product) const {
  if (op == Op::none) {
    own_plan(queue).multiply(queue, csr_, product);
    return;
  }
  product.conjugate = op == Op::adjoint;
  const Transposed& other = transposed(queue);
  other.plan.multiply(queue, other.csr, product);
}

template <class T>
void SparseMatrix<T>::apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const {
  multiply(queue, Op::none, {.x = x, .y = y, .stop = stop});
}

template <class T>
Index SparseMatrix<T>::apply_and_dot(Queue& queue, Pointer<const T> x, Pointer<T> y, const ProductDots<T>& dots,
                                     StopFlag stop) const {
  return own_plan(queue).multiply(queue, csr_, {.x = x, .y = y, .dots = dots, .stop = stop});
}

template <class T>
void SparseMatrix<T>::apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const {
  multiply(queue, Op::adjoint, {.x = x, .y = y, .stop = stop});
}

template <class T>
void SparseMatrix<T>::adjoint_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const {
  const Transposed& other = transposed(queue);
  residual_of_adjoint<T>(queue, {x, this->rows()}, {b, this->cols()}, r,
                         [&](Pointer<const T> y, Pointer<const T> c, Pointer<T> s) {
                           accurate_residual(queue, other.csr, other.plan.tiles(), y, c, s, true);
                         });
}

template <class T>
void SparseMatrix<T>::residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const {
  accurate_residual(queue, csr_, own_plan(queue).tiles(), x, b, r, true);
}

// It needs no plan, which could take as much memory as the matrix.
template <class T>
void SparseMatrix<T>::nearest_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const {
  {
    const std::scoped_lock lock(planning_);
    follow_writer(queue);
  }
  const Tiles tiles = std::visit([&](const auto& a) { return find_tiles(queue, a); }, csr_);
  accurate_residual(queue, csr_, &tiles, x, b, r, false);
}

template <class T>
bool SparseMatrix<T>::all_finite(Queue& queue) const {
  return impl::all_finite(queue, csr_);
}

template <class T>
bool SparseMatrix<T>::hermitian(Queue& queue) const {
  const std::scoped_lock lock(planning_);
  follow_writer(queue);
  const std::uint64_t present = version();
  if (!hermitian_ || hermitian_->first != present) hermitian_.emplace(present, is_hermitian(queue, csr_));
  return hermitian_->second;
}

template <class T>
void SparseMatrix<T>::copy_diagonal(Queue& queue, Pointer<T> diagonal) const {
  impl::copy_diagonal(queue, csr_, diagonal);
}

#define INSTANTIATE(T) template class SparseMatrix<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
