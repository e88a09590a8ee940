// Each pass reads one factor once, from end to end, so memory bounds it.
#include <algorithm>

#include "sparse/lu/factors.hpp"
#include "sparse/lu/loops.hpp"

namespace gabbro::impl::sparse_lu {
namespace {

template <class W>
void gather(const std::vector<W>& from, const i32* labels, Index first, Index end, W* to) {
  for (Index i = first; i < end; ++i) to[i] = from[labels[i]];
}

template <class W>
void scatter(const W* from, const i32* labels, Index count, std::vector<W>& to) {
  for (Index i = 0; i < count; ++i) to[labels[i]] = from[i];
}

// y is by the labels of rows and x by those of columns; w is room for a front's share of either.
template <class W>
void solve_plain(const Factors<W>& factors, std::vector<W>& y, std::vector<W>& x, W* w) {
  for (const Panel<W>& p : factors.panels) {
    gather(y, p.rows(), 0, p.order, w);
    for (Index k = 0; k < p.pivots; ++k) subtract_multiple(p.order - k - 1, w[k], p.column(k) + k + 1, w + k + 1);
    scatter(w, p.rows(), p.order, y);
  }
  for (auto p = factors.panels.rbegin(); p != factors.panels.rend(); ++p) {
    gather(y, p->rows(), 0, p->pivots, w);
    gather(x, p->cols(), p->pivots, p->order, w);
    for (Index k = 0; k < p->pivots; ++k) w[k] -= sum_of_products(p->border(), p->rest_of_row(k), w + p->pivots);
    for (Index k = p->pivots - 1; k >= 0; --k) {
      w[k] = divide(w[k], p->column(k)[k]);
      subtract_multiple(k, w[k], p->column(k), w);
    }
    scatter(w, p->cols(), p->pivots, x);
  }
}

// Here y is by columns and x by rows.
template <class W>
void solve_transposed(const Factors<W>& factors, std::vector<W>& y, std::vector<W>& x, W* w) {
  for (const Panel<W>& p : factors.panels) {
    gather(y, p.cols(), 0, p.order, w);
    for (Index k = 0; k < p.pivots; ++k) {
      w[k] = divide(w[k] - sum_of_products(k, p.column(k), w), p.column(k)[k]);
      subtract_multiple(p.border(), w[k], p.rest_of_row(k), w + p.pivots);
    }
    scatter(w, p.cols(), p.order, y);
  }
  for (auto p = factors.panels.rbegin(); p != factors.panels.rend(); ++p) {
    gather(y, p->cols(), 0, p->pivots, w);
    gather(x, p->rows(), p->pivots, p->order, w);
    for (Index k = p->pivots - 1; k >= 0; --k) {
      w[k] -= sum_of_products(p->order - k - 1, p->column(k) + k + 1, w + k + 1);
    }
    scatter(w, p->rows(), p->pivots, x);
  }
}

}  // namespace

template <class W>
void substitute(const Tree& tree, const Factors<W>& factors, bool transposed, std::vector<W>& b) {
  const Index n = tree.order();
  std::vector<W> y(n);
  std::vector<W> x(n);
  gather(b, (transposed ? tree.col_of_label : tree.row_of_label).data(), 0, n, y.data());
  (transposed ? solve_transposed<W> : solve_plain<W>)(factors, y, x, b.data());
  scatter(x.data(), (transposed ? tree.row_of_label : tree.col_of_label).data(), n, b);
}

template void substitute(const Tree&, const Factors<double>&, bool, std::vector<double>&);
template void substitute(const Tree&, const Factors<Complex<double>>&, bool, std::vector<Complex<double>>&);

}  // namespace gabbro::impl::sparse_lu
