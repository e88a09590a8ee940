// The three ways to multiply sparse matrices. Each counts the entries of the product's rows, and then fills them.
#pragma once

#include "sparse/spgemm/operands.hpp"

namespace gabbro::impl::spgemm {

// Both wait.
Tally tally_counts(Queue& queue, Pointer<const i32> counts, Index n);
Tally tally_lengths(Queue& queue, const PatternRows& a);

// Whether one merge makes each row of a product. It waits.
bool has_short_rows(Queue& queue, const PatternRows& a);

void count_by_merging(Queue& queue, const PatternRows& a, const PatternRows& b, Pointer<i32> counts);
template <class T>
void fill_by_merging(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c);

void count_on_cpu(Queue& queue, const PatternRows& a, const PatternRows& b, Pointer<i32> counts);
template <class T>
void fill_on_cpu(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c);

// These return false if a row's table would not fit in shared memory.
[[nodiscard]] bool count_on_cuda(Queue& queue, const PatternRows& a, const PatternRows& b, Pointer<i32> counts);
template <class T>
[[nodiscard]] bool fill_on_cuda(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c);

// For an A with short rows. Returns false if the product's rows are not known to be short too.
template <class T>
[[nodiscard]] bool merge_on_cuda(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c);

}  // namespace gabbro::impl::spgemm
