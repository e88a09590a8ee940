#include "dense/schur/host_schur.hpp"

#include <algorithm>

#include "core/copy.hpp"
#include "dense/schur/iteration.hpp"
#include "dense/schur/lapack.hpp"
#include "dense/schur/substitution.hpp"
#include "runtime/backends.hpp"

namespace gabbro::impl::dense::schur {
namespace {

// A smaller iteration is not worth opening a library for.
constexpr Index least_for_lapack = 76;

std::unique_ptr<Queue> host_queue_for(const Queue& queue) {
  if (queue.traits().backend == Backend::cpu) return nullptr;
  const std::shared_ptr<Device>& cpu = discover_cpu().devices.front();
  return std::make_unique<Queue>(cpu, cpu->create_stream(0));
}

// A CPU queue's matrix as any queue can copy it.
AnyView as_host_memory(AnyView a) {
  a.data.device = nullptr;
  return a;
}

// Both are on the host and stored by columns, and are both real or both complex.
template <class From, class To>
void convert_parts(const AnyView& from, const AnyView& to) {
  const Index parts = has_two_parts(from.type) ? 2 : 1;
  for (Index j = 0; j < from.cols; ++j) {
    const From* const column = Pointer<const From>(columns_of(from, j, 1).data).raw();
    std::transform(column, column + parts * from.rows, Pointer<To>(columns_of(to, j, 1).data).raw(),
                   [](From part) { return static_cast<To>(part); });
  }
}

// From a matrix of the queue's to one in double precision on the host, and back.
void fetch(Queue& queue, Queue& host, const AnyView& a, const AnyView& wide) {
  if (!is_single(a.type)) return copy_elements(queue, a, wide);
  const AnyMatrix stage(host, a.type, a.rows, a.cols);
  copy_elements(queue, a, as_host_memory(stage));
  convert_parts<float, double>(stage, wide);
}

void send(Queue& queue, Queue& host, const AnyView& wide, const AnyView& a) {
  if (!is_single(a.type)) return copy_elements(queue, wide, a);
  const AnyMatrix stage(host, a.type, a.rows, a.cols);
  convert_parts<double, float>(wide, stage);
  copy_elements(queue, as_host_memory(stage), a);
}

}  // namespace

HostSchur::HostSchur(Queue& queue, const AnyView& h, Index first, Index end, const AnyView& q)
    : queue_(queue), own_host_(host_queue_for(queue)), host_(own_host_ ? *own_host_ : queue) {
  if (has_two_parts(h.type)) t_.emplace<OwnedSquare<Wide>>();
  const bool has_lapack = end - first >= least_for_lapack && queue.may_use_blas() && has_hseqr(host_, h.type);
  if (!has_lapack || !by_lapack(h, first, end, q)) by_own_iteration(h, q);
}

// It works on copies, so that a failure leaves H and Q as they were.
bool HostSchur::by_lapack(const AnyView& h, Index first, Index end, const AnyView& q) {
  // Rows of a power of two's length would meet in a cache.
  const AnyMatrix t_room(host_, h.type, h.rows + (h.rows % 32 == 0 ? 16 : 0), h.cols);
  const AnyView t = rows_of(t_room, 0, h.rows);
  const AnyMatrix z(host_, h.type, q.rows, q.cols);
  copy_elements(queue_, h, as_host_memory(t));
  copy_elements(queue_, q, as_host_memory(z));
  auto values = hseqr(host_, t, first, end, z);
  if (!values) return false;
  values_ = std::move(*values);
  if (is_empty(q)) return true;
  copy_elements(queue_, as_host_memory(z), q);
  std::visit(
      [&]<class T>(OwnedSquare<T>& wide) {
        wide = OwnedSquare<T>(h.rows);
        fetch(host_, host_, t, wide.all().view().c_view());
      },
      t_);
  return true;
}

void HostSchur::by_own_iteration(const AnyView& h, const AnyView& q) {
  std::visit(
      [&]<class T>(OwnedSquare<T>& t) {
        t = OwnedSquare<T>(h.rows);
        OwnedSquare<T> z(q.rows);
        fetch(queue_, host_, h, t.all().view().c_view());
        if (!is_empty(q)) fetch(queue_, host_, q, z.all().view().c_view());
        const Iterations done = iterate<T>(host_, {t.all(), z.all()});
        iterations_ = done.count;
        if (!done.converged) return;
        values_ = eigenvalues_of_form(t.all(), h.rows);
        if (!is_empty(q)) send(queue_, host_, z.all().view().c_view(), q);
      },
      t_);
}

void HostSchur::write_vectors(Side side, const AnyView& x) {
  std::visit(
      [&]<class T>(OwnedSquare<T>& t) {
        OwnedSquare<T> vectors = eigenvectors_of_form<T>(host_, side, t.all(), values_, epsilon(x.type));
        send(queue_, host_, vectors.all().view().c_view(), x);
      },
      t_);
}

}  // namespace gabbro::impl::dense::schur
