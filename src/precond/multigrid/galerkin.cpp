#include "precond/multigrid/galerkin.hpp"

#include <algorithm>

#include "precond/multigrid/aggregate.hpp"

namespace gabbro::impl::multigrid {
namespace {

// Few, since a part with few rows cannot fill a GPU. A sample tells how many terms make an entry of R A.
Index count_parts(Queue& queue, const PatternRows& r, const PatternRows& a, Index terms, Index room) {
  if (terms <= room) return 1;
  const PatternRows sample = r.part(r.rows / 2, std::min<Index>(r.rows - r.rows / 2, 256));
  const Index terms_per_entry = count_terms(queue, sample, a).total / (shape_of_product(queue, sample, a).nnz + 1);
  constexpr Index most_terms = Index{1} << 30;
  return 1 + std::max(terms / std::max<Index>(terms_per_entry, 1) / room, terms / most_terms);
}

template <class T>
NarrowCsr<T> left_product(Queue& queue, const Triple<T>& factors, const GalerkinPlan::Part& part) {
  const ProductShape& shape = part.of_left;
  NarrowCsr<T> left{part.rows, factors.a.cols, shape.offsets.borrow(), {queue, shape.nnz}, {queue, shape.nnz}, {}};
  fill_product<T>(queue, rows_of(factors.r).part(part.first, part.rows), rows_of(factors.a),
                  {left.offsets.data(), left.columns.data(), left.values.data(), shape.longest_row, RowOrder::any});
  return left;
}

template <class T>
NarrowCsr<T> stacked(Queue& queue, std::vector<NarrowCsr<T>> pieces, Index nnz) {
  if (pieces.size() == 1) return std::move(pieces.front());
  const Index order = pieces.front().cols;
  NarrowCsr<T> whole{order, order, {queue, order + 1}, {queue, nnz}, {}, {}};
  Index row = 0;
  Index entry = 0;
  for (NarrowCsr<T>& piece : pieces) {
    shift_indices(queue, piece.offsets, entry, whole.offsets.data() + row);
    queue.copy(piece.columns.data(), whole.columns.data() + entry, piece.nnz());
    piece.columns = {};
    row += piece.rows;
    entry += piece.nnz();
  }
  whole.values = {queue, nnz};
  entry = 0;
  for (const NarrowCsr<T>& piece : pieces) {
    queue.copy(piece.values.data(), whole.values.data() + entry, piece.nnz());
    entry += piece.nnz();
  }
  return whole;
}

}  // namespace

template <class T>
std::optional<NarrowCsr<T>> galerkin_product(Queue& queue, const Triple<T>& factors, GalerkinLimits limits,
                                             GalerkinPlan& plan) {
  const PatternRows r = pattern_of(factors.r);
  const Index terms = count_terms(queue, r, pattern_of(factors.a)).total;
  constexpr Index most_terms_per_entry = 64;
  if (terms / most_terms_per_entry > limits.most_entries) return std::nullopt;
  const Index rows_at_once = r.rows / count_parts(queue, r, pattern_of(factors.a), terms, limits.room) + 1;

  plan.parts.clear();
  std::vector<NarrowCsr<T>> pieces;
  Index nnz = 0;
  for (Index first = 0; first < r.rows; first += rows_at_once) {
    const Index rows = std::min(rows_at_once, r.rows - first);
    auto& part = plan.parts.emplace_back(
        GalerkinPlan::Part{first, rows, shape_of_product(queue, r.part(first, rows), pattern_of(factors.a))});
    const NarrowCsr<T> left = left_product(queue, factors, part);
    ProductShape shape = shape_of_product(queue, pattern_of(left), pattern_of(factors.p));
    nnz += shape.nnz;
    if (nnz > limits.most_entries) return std::nullopt;
    part.longest_row = shape.longest_row;
    const auto& piece = pieces.emplace_back(
        NarrowCsr<T>{rows, r.rows, std::move(shape.offsets), {queue, shape.nnz}, {queue, shape.nnz}, {}});
    fill_product<T>(queue, rows_of(left), rows_of(factors.p),
                    {piece.offsets.data(), piece.columns.data(), piece.values.data(), part.longest_row});
  }
  return stacked(queue, std::move(pieces), nnz);
}

template <class T>
void refill_galerkin_product(Queue& queue, const Triple<T>& factors, const GalerkinPlan& plan,
                             const NarrowCsr<T>& result) {
  for (const GalerkinPlan::Part& part : plan.parts) {
    const NarrowCsr<T> left = left_product(queue, factors, part);
    fill_product<T>(queue, rows_of(left), rows_of(factors.p),
                    {result.offsets.data() + part.first, result.columns.data(), result.values.data(), part.longest_row,
                     RowOrder::as_it_is});
  }
}

#define INSTANTIATE(T)                                                                                            \
  template std::optional<NarrowCsr<T>> galerkin_product(Queue&, const Triple<T>&, GalerkinLimits, GalerkinPlan&); \
  template void refill_galerkin_product(Queue&, const Triple<T>&, const GalerkinPlan&, const NarrowCsr<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl::multigrid
