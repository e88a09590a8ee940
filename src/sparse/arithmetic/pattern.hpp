// The half of sparse arithmetic that concerns only indices, and so is compiled once for all scalar types.
#pragma once

#include <limits>
#include <variant>

#include "sparse/assemble_pattern.hpp"

namespace gabbro::impl {

// A Csr without its values. It may borrow its arrays.
template <class I>
struct CsrPattern {
  Index rows = 0;
  Index cols = 0;
  Array<I> offsets;
  Array<I> columns;

  [[nodiscard]] Index nnz() const { return columns.size(); }
};

using AnyPattern = std::variant<CsrPattern<i32>, CsrPattern<i64>>;

template <class T, class I>
CsrPattern<I> pattern_of(const Csr<T, I>& a) {
  return {a.rows, a.cols, a.offsets.borrow(), a.columns.borrow()};
}

template <class T>
AnyPattern pattern_of(const AnyCsr<T>& a) {
  return std::visit([](const auto& csr) { return AnyPattern(pattern_of(csr)); }, a);
}

inline bool needs_wide_indices(Index count) { return count >= std::numeric_limits<i32>::max(); }

template <class I>
struct PatternUnion {
  CsrPattern<I> pattern;
  Array<I> from_a;  // For each entry, its place in A, or -1.
  Array<I> from_b;
};

// Of two patterns of one shape. It is wide if either is, or if it might have to be. It waits.
std::variant<PatternUnion<i32>, PatternUnion<i64>> unite(Queue& queue, const AnyPattern& a, const AnyPattern& b);

// Each order is null, or has the right length, and its contents are checked here. The map leads from a's values.
template <class I>
AssembledPattern<I> permute_pattern(Queue& queue, const CsrPattern<I>& a, const gabbro_vector_view* row_order,
                                    const gabbro_vector_view* col_order);

}  // namespace gabbro::impl
