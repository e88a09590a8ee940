#include "sparse/arithmetic/pattern.hpp"

#include <vector>

#include "core/flags.hpp"
#include "core/scan.hpp"
#include "core/sort.hpp"
#include "runtime/launch.hpp"
#include "sparse/arithmetic/indices.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(sparse_patterns);

namespace {

template <class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(sparse_patterns, float, I);
#include "sparse/arithmetic/pattern.cl"
};

// A search in a row, in elements' work.
constexpr Index search_cost = 8;

CsrPattern<i64> widened(Queue& queue, const AnyPattern& any) {
  if (const auto* a = std::get_if<CsrPattern<i64>>(&any)) {
    return {a->rows, a->cols, a->offsets.borrow(), a->columns.borrow()};
  }
  const auto& a = std::get<CsrPattern<i32>>(any);
  return {a.rows, a.cols, mapped<i64>(queue, a.offsets.view().c_view()), mapped<i64>(queue, a.columns.view().c_view())};
}

template <class I>
PatternUnion<I> unite_alike(Queue& queue, const CsrPattern<I>& a, const CsrPattern<I>& b) {
  const Array<I> places(queue, b.nnz());
  const Array<I> added(queue, b.nnz() + 1);
  Array<I> rows = rows_of_entries(queue, b.offsets, b.nnz());
  launch_over(queue, b.nnz(),
              typename Kernels<I>::locate_in_other{.b_nnz = b.nnz(),
                                                   .b_rows = rows.data(),
                                                   .b_columns = b.columns.data(),
                                                   .a_offsets = a.offsets.data(),
                                                   .a_columns = a.columns.data(),
                                                   .places = places.data(),
                                                   .lacking = added.data()},
              search_cost);
  counts_to_offsets(queue, added.data(), b.nnz());
  rows = {};
  rows = rows_of_entries(queue, a.offsets, a.nnz());

  const Index nnz = a.nnz() + queue.read(added.data() + b.nnz());
  PatternUnion<I> both{{a.rows, a.cols, {queue, a.rows + 1}, {queue, nnz}}, {queue, nnz}, {queue, nnz}};
  launch_over(queue, std::max(nnz, a.rows),
              typename Kernels<I>::merge_entries{.rows = a.rows,
                                                 .a_nnz = a.nnz(),
                                                 .a_offsets = a.offsets.data(),
                                                 .a_rows = rows.data(),
                                                 .a_columns = a.columns.data(),
                                                 .b_nnz = b.nnz(),
                                                 .b_offsets = b.offsets.data(),
                                                 .b_columns = b.columns.data(),
                                                 .places = places.data(),
                                                 .added = added.data(),
                                                 .offsets = both.pattern.offsets.data(),
                                                 .columns = both.pattern.columns.data(),
                                                 .from_a = both.from_a.data(),
                                                 .from_b = both.from_b.data()},
              search_cost);
  return both;
}

[[noreturn]] void refuse_repeat(const std::vector<Index>& order, const char* name) {
  std::vector<Index> first_at(order.size(), -1);
  for (Index k = 0; k < std::ssize(order); ++k) {
    Index& first = first_at[order[k]];
    require(first < 0, name, "[", first, "] and ", name, "[", k, "] are both ", order[k],
            ", but a permutation holds each index once");
    first = k;
  }
  refuse_changing_indices(name);
}

// Where each old row or column goes.
template <class I>
Array<I> checked_inverse(Queue& queue, const gabbro_vector_view& given, const char* name, const char* counted) {
  const Index n = given.size;
  const Array<I> order = loaded<I>(queue, given, {.name = name, .counted = counted, .count = n, .has_base = false});
  const Array<i32> visits(queue, n);
  queue.zero(visits.data(), n);
  Array<I> inverse(queue, n);
  const Flags<1> repeated(queue);
  launch_over(
      queue, n,
      typename Kernels<I>::invert_order{
          .n = n, .order = order.data(), .visits = visits.data(), .inverse = inverse.data(), .repeated = repeated[0]});
  if (repeated.read().front()) refuse_repeat(indices_on_host(queue, order.view().c_view()), name);
  return inverse;
}

}  // namespace

std::variant<PatternUnion<i32>, PatternUnion<i64>> unite(Queue& queue, const AnyPattern& a, const AnyPattern& b) {
  const auto* const narrow_a = std::get_if<CsrPattern<i32>>(&a);
  const auto* const narrow_b = std::get_if<CsrPattern<i32>>(&b);
  if (narrow_a != nullptr && narrow_b != nullptr && !needs_wide_indices(narrow_a->nnz() + narrow_b->nnz())) {
    return unite_alike(queue, *narrow_a, *narrow_b);
  }
  return unite_alike(queue, widened(queue, a), widened(queue, b));
}

template <class I>
AssembledPattern<I> permute_pattern(Queue& queue, const CsrPattern<I>& a, const gabbro_vector_view* row_order,
                                    const gabbro_vector_view* col_order) {
  const Index nnz = a.nnz();
  Array<I> rows = rows_of_entries(queue, a.offsets, nnz);
  if (row_order != nullptr)
    rows = gathered(queue, checked_inverse<I>(queue, *row_order, "row_order", "rows"), rows, nnz);

  AssembledPattern<I> permuted;
  permuted.map.inputs = nnz;
  if (col_order != nullptr) {
    permuted.columns = gathered(queue, checked_inverse<I>(queue, *col_order, "col_order", "columns"), a.columns, nnz);
    permuted.map.source = sort_entries(queue, rows, permuted.columns, a.rows, a.cols);
  } else {
    // The sort is stable, so each row stays in order.
    permuted.map.source = sort_keys(queue, rows, a.rows);
    permuted.columns = gathered(queue, a.columns, permuted.map.source, nnz);
  }
  permuted.offsets = offsets_of_rows(queue, rows, a.rows);
  return permuted;
}

template AssembledPattern<i32> permute_pattern(Queue&, const CsrPattern<i32>&, const gabbro_vector_view*,
                                               const gabbro_vector_view*);
template AssembledPattern<i64> permute_pattern(Queue&, const CsrPattern<i64>&, const gabbro_vector_view*,
                                               const gabbro_vector_view*);

}  // namespace gabbro::impl
