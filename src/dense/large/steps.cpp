#include "dense/large/steps.hpp"

#include "blas/interchange.hpp"
#include "blas/scratch.hpp"
#include "blas/vendor/vendor.hpp"
#include "dense/cholesky/cholesky.hpp"
#include "dense/lu/lu.hpp"
#include "dense/qr/blocking.hpp"
#include "dense/qr/qr.hpp"

namespace gabbro::impl::dense::large {

void factor_block(Queue& queue, const Problem& problem, const AnyView& block, const gabbro_address& scalars,
                  const gabbro_address& info) {
  with_type_of(block, [&]<class T>(T) {
    const MatrixView<T> a = typed<T>(block);
    if (problem.scheme == Scheme::qr) return dense::geqrf(queue, a, Pointer<T>(scalars));
    if (problem.scheme == Scheme::lu) {
      return dense::getrf(queue, a, Pointer<i32>(scalars), Pointer<i32>(info), problem.arithmetic);
    }
    const auto [a11, a12, a21, a22] = split(a, a.cols());
    potrf_lower(queue, a11, Pointer<i32>(info), problem.arithmetic);
    solve_from_right(queue, lower(a11).adjoint(), a21, problem.arithmetic);
  });
}

void update_block(Queue& queue, const Problem& problem, const AnyView& source, const gabbro_address& scalars,
                  const AnyView& target) {
  with_type_of(target, [&]<class T>(T) {
    const MatrixView<T> l = typed<T>(source);
    const MatrixView<T> c = typed<T>(target);
    if (problem.scheme == Scheme::qr)
      return dense::apply_q<T>(queue, Side::left, Op::adjoint, l, Pointer<T>(scalars), c);
    if (problem.scheme == Scheme::cholesky) {
      return subtract_product(queue, l, adjoint(l.block(0, 0, c.cols(), l.cols())), c,
                              {Part::lower, true, problem.arithmetic});
    }
    const auto [l11, l12, l21, l22] = split(l, l.cols());
    const MatrixView<T> u = c.block(0, 0, l.cols(), c.cols());
    interchange_rows(queue, c, Pointer<const i32>(scalars), 0, l.cols());
    solve_from_left(queue, lower(l11, Diagonal::unit), u, problem.arithmetic);
    subtract_product(queue, l21, u, c.block(l.cols(), 0, l21.rows(), c.cols()), {.arithmetic = problem.arithmetic});
  });
}

void prepare_steps(Queue& queue, const Problem& problem, Index width) {
  with_type_of(problem.a, [&]<class T>(T) { vendor::prepare<T>(queue, problem.a.rows, problem.a.cols, width); });
}

Index workspace_bytes(const Queue& queue, const Problem& problem, Index width, Index room) {
  const DeviceTraits& device = queue.traits();
  const Index size = scalar_bytes(problem.a.type);
  const Index column = (problem.a.rows + 32) * size;
  const Index units = device.compute_units;
  const bool tuned = queue.tuned_for(Backend::cuda);

  // What the groups of a panel exchange.
  Index needed = column + (tuned ? std::max(Index{128} << 10, units << 11) : Index{8} << 10);
  // The tuned LU moves the rows of a wide block in a pass of their own.
  if (problem.scheme == Scheme::lu && tuned && width > 15 * units) {
    needed += units * column + width / (15 * units) * problem.a.rows * Index{sizeof(i32)};
  }
  if (problem.scheme == Scheme::qr) {
    const QrBlocking& blocking = qr_blocking(queue);
    // Leaves and blocks each keep a copy of their reflectors, and products with so many columns.
    const auto add_level = [&](Index reflectors, Index cols) {
      needed += std::min(column * reflectors, blocking.buffer_bytes) +
                std::min((cols + reflectors + 32) * size * reflectors, 2 * blocking.buffer_bytes);
    };
    add_level(std::min<Index>(width, 32), 2 * std::min(width, 16 * blocking.width));
    add_level(std::min(width, blocking.width), std::min(problem.a.cols, room / (problem.a.rows * size)));
  }
  return needed + needed / 4 + std::min(large_scratch_bytes + large_scratch_bytes / 8, room / 32);
}

}  // namespace gabbro::impl::dense::large
