// QR with column pivoting, after Quintana-Orti, Sun and Bischof. Half of the work is in one product with a vector for
// each column, and half in one update for each block. A block never ends early, so the host need not look.
#include "dense/qr/kernels.hpp"
#include "dense/qr/qr.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {
namespace {

template <class T>
class PivotedSteps {
  using Kernels = QrKernels<T>;

 public:
  PivotedSteps(Queue& queue, MatrixView<T> a, Pointer<i32> columns, Pointer<T> tau, Index width)
      : queue_(queue),
        a_(a),
        cols_(static_cast<i32>(a.cols())),
        columns_(columns),
        tau_(tau),
        pending_(queue, a.cols(), width),
        f_(pending_.view().transposed()),
        x_(queue, a.rows()),
        y_(queue, a.cols()),
        norms_(queue, a.cols()),
        trusted_(queue, a.cols()),
        choice_(queue, 2) {
    launch_over(queue, cols_,
                typename Kernels::start_pivoting{.cols = cols_, .columns = columns, .trusted = trusted_.data()});
  }

  // Column k, of the block that starts at `first`.
  void eliminate(i32 first, i32 k) const {
    renew_norms(first, k);
    const typename Kernels::take_pivot take{.rows = a_.rows(),
                                            .cols = cols_,
                                            .first = first,
                                            .k = k,
                                            PASS_STRIDED(a, a_),
                                            PASS_STRIDED(f, f_),
                                            .norms = norms_.data(),
                                            .trusted = trusted_.data(),
                                            .columns = columns_,
                                            .x = x_.data(),
                                            .choice = choice_.data()};
    const Index shared_bytes = queue_.traits().group_size * Index{sizeof(RealOf<T>) + sizeof(i32)};
    launch(queue_, {groups_for<typename Kernels::take_pivot>(queue_, a_.rows(), k - first + 1), shared_bytes}, take);

    const Index below = a_.rows() - k - 1;
    multiply(queue_, adjoint(as_column(x_.view().slice(k + 1, below))), a_.block(k + 1, first, below, cols_ - first),
             as_column(y_.view().slice(first, cols_ - first)).transposed());

    launch_over(queue_, std::max<Index>(below, cols_ - k),
                typename Kernels::finish_step{.rows = a_.rows(),
                                              .cols = cols_,
                                              .first = first,
                                              .k = k,
                                              PASS_STRIDED(a, a_),
                                              PASS_STRIDED(f, f_),
                                              .norms = norms_.data(),
                                              .trusted = trusted_.data(),
                                              .x = x_.data(),
                                              .y = y_.data(),
                                              .choice = choice_.data(),
                                              .taus = tau_},
                k - first + 1);
  }

  // A -= V F, beyond the block.
  void update(Index first, Index end) const {
    const MatrixView<T> rest = split(a_, end).a22;
    subtract_product(queue_, a_.block(end, first, rest.rows(), end - first), f_.block(0, end, end - first, rest.cols()),
                     rest);
  }

 private:
  // Most calls find nothing to do, so a group has up to 32 columns, and fewer if they are long.
  void renew_norms(i32 first, i32 k) const {
    const Index work = std::max<Index>(8, (a_.rows() - k) / 64) * (cols_ - k);
    launch(queue_, {std::min<Index>(cols_ - k, groups_for<typename Kernels::renew_norms>(queue_, work))},
           typename Kernels::renew_norms{.rows = a_.rows(),
                                         .cols = cols_,
                                         .first = first,
                                         .k = k,
                                         PASS_STRIDED(a, a_),
                                         PASS_STRIDED(f, f_),
                                         .norms = norms_.data(),
                                         .trusted = trusted_.data()});
  }

  Queue& queue_;
  MatrixView<T> a_;
  i32 cols_;
  Pointer<i32> columns_;
  Pointer<T> tau_;
  Workspace<T> pending_;
  MatrixView<T> f_;
  Array<T> x_;
  Array<T> y_;
  Array<RealOf<T>> norms_;
  Array<RealOf<T>> trusted_;
  Array<i32> choice_;
};

}  // namespace

template <class T>
void geqp3(Queue& queue, MatrixView<T> a, Pointer<i32> columns, Pointer<T> tau) {
  if (a.cols() == 0) return;
  const auto order = static_cast<i32>(std::min(a.rows(), a.cols()));
  // F has a row for each step of a block, and must stay small beside a wide matrix.
  const auto width = static_cast<i32>(std::clamp<Index>(a.rows() / 16, 1, 32));
  const PivotedSteps<T> steps(queue, a, columns, tau, width);
  for (i32 first = 0; first < order; first += width) {
    const i32 end = std::min(first + width, order);
    for (i32 k = first; k < end; ++k) steps.eliminate(first, k);
    steps.update(first, end);
  }
}

#define GABBRO_INSTANTIATE(T) template void geqp3(Queue&, MatrixView<T>, Pointer<i32>, Pointer<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
