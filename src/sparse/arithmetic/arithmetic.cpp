#include "sparse/arithmetic/arithmetic.hpp"

#include "runtime/launch.hpp"
#include "sparse/arithmetic/pattern.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(sparse_arithmetic);

namespace {

template <class T, class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(sparse_arithmetic, T, I);
#include "sparse/arithmetic/arithmetic.cl"
};

template <class I>
Array<I> copy_of(Queue& queue, const Array<I>& from) {
  Array<I> to(queue, from.size());
  queue.copy(from.data(), to.data(), from.size());
  return to;
}

template <class T, class I>
void scale_values(Queue& queue, const Csr<T, I>& a, const EntryScaling<T>& scaling, Pointer<T> to) {
  const Array<I> rows = scaling.rows.data ? rows_of_entries(queue, a.offsets, a.nnz()) : Array<I>();
  launch_over(queue, a.nnz(),
              typename Kernels<T, I>::scale_entries{.nnz = a.nnz(),
                                                    .conjugated = scaling.conjugate ? 1 : 0,
                                                    .alpha_value = scaling.alpha.value,
                                                    .alpha_on_device = scaling.alpha.on_device,
                                                    .rows = rows.data(),
                                                    .row_factors = scaling.rows.data,
                                                    .row_parts = scaling.rows.parts,
                                                    .columns = a.columns.data(),
                                                    .col_factors = scaling.cols.data,
                                                    .col_parts = scaling.cols.parts,
                                                    .from = a.values.data(),
                                                    .to = to});
}

}  // namespace

template <class T>
AnyCsr<T> scaled_copy(Queue& queue, const AnyCsr<T>& a, const EntryScaling<T>& scaling) {
  const auto scale = [&]<class I>(const Csr<T, I>& csr) -> AnyCsr<T> {
    Csr<T, I> result{csr.rows,           csr.cols, copy_of(queue, csr.offsets), copy_of(queue, csr.columns),
                     {queue, csr.nnz()}, {}};
    scale_values(queue, csr, scaling, result.values.data());
    return in_own_order(std::move(result));
  };
  return std::visit(scale, a);
}

template <class T>
AnyCsr<T> transposed_copy(Queue& queue, const AnyCsr<T>& a, Op op) {
  if (op == Op::none) return scaled_copy(queue, a, {});
  const auto flip = [&]<class I>(const Csr<T, I>& csr) -> AnyCsr<T> {
    Csr<T, I> result = in_own_order(transpose(queue, csr));
    if (op == Op::adjoint && has_imaginary<T>) scale_values(queue, result, {.conjugate = true}, result.values.data());
    return result;
  };
  return std::visit(flip, a);
}

template <class T>
AnyCsr<T> permuted_copy(Queue& queue, const AnyCsr<T>& a, const gabbro_vector_view* row_order,
                        const gabbro_vector_view* col_order) {
  const auto permute = [&]<class I>(const Csr<T, I>& csr) -> AnyCsr<T> {
    return in_own_order(with_values<T>(
        queue, csr.rows, csr.cols, permute_pattern(queue, pattern_of(csr), row_order, col_order), csr.values.view()));
  };
  return std::visit(permute, a);
}

template <class T>
AnyCsr<T> sparse_sum(Queue& queue, Factor<T> alpha, const AnyCsr<T>& a, Factor<T> beta, const AnyCsr<T>& b) {
  const auto values = [](const auto& csr) { return csr.values.data(); };
  const auto add = [&]<class I>(PatternUnion<I> both) -> AnyCsr<T> {
    auto& [rows, cols, offsets, columns] = both.pattern;
    const Index nnz = columns.size();
    Csr<T, I> result{rows, cols, std::move(offsets), std::move(columns), {queue, nnz}, {}};
    launch_over(queue, nnz,
                typename Kernels<T, I>::add_entries{.nnz = nnz,
                                                    .alpha_value = alpha.value,
                                                    .alpha_on_device = alpha.on_device,
                                                    .from_a = both.from_a.data(),
                                                    .a = std::visit(values, a),
                                                    .beta_value = beta.value,
                                                    .beta_on_device = beta.on_device,
                                                    .from_b = both.from_b.data(),
                                                    .b = std::visit(values, b),
                                                    .sums = result.values.data()});
    return in_own_order(std::move(result));
  };
  return std::visit(add, unite(queue, pattern_of(a), pattern_of(b)));
}

#define INSTANTIATE(T)                                                                                              \
  template AnyCsr<T> scaled_copy(Queue&, const AnyCsr<T>&, const EntryScaling<T>&);                                 \
  template AnyCsr<T> transposed_copy(Queue&, const AnyCsr<T>&, Op);                                                 \
  template AnyCsr<T> permuted_copy(Queue&, const AnyCsr<T>&, const gabbro_vector_view*, const gabbro_vector_view*); \
  template AnyCsr<T> sparse_sum(Queue&, Factor<T>, const AnyCsr<T>&, Factor<T>, const AnyCsr<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
