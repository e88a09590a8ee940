#include <gabbro/batched_eigen.h>

#include <algorithm>
#include <tuple>

#include "api/batch_operands.hpp"
#include "batched/eigen/eigen.hpp"

namespace gabbro::impl {
namespace {

bool same_view(const gabbro_batch_view& a, const gabbro_batch_view& b) {
  using View = gabbro_batch_view;
  const auto numbers = [](const View& view) {
    return std::tie(view.type, view.count, view.rows, view.cols, view.row_stride, view.col_stride, view.stride);
  };
  const auto same_address = [&](gabbro_address View::* member) {
    return (a.*member).handle == (b.*member).handle && (a.*member).offset == (b.*member).offset;
  };
  const auto addresses = {&View::data,      &View::offsets,   &View::pointers,
                          &View::each_rows, &View::each_cols, &View::each_leading};
  return numbers(a) == numbers(b) && std::ranges::all_of(addresses, same_address);
}

// U or V, whose rows are A's `side`.
template <class T>
BatchView<T> singular_vectors(BatchedCall& call, const gabbro_batch_view* view, const char* name, const Extent& side) {
  if (view == nullptr) return {};
  const BatchView<T> vectors = call.batch<T>(view, name);
  check_agree({side, rows_of(vectors, name)});
  return vectors;
}

void check_width(const gabbro_batch_view* vectors, const char* name, Index least) {
  if (vectors == nullptr || vectors->each_cols.handle != nullptr) return;
  require(vectors->cols >= least && vectors->cols <= vectors->rows, name, " has ", vectors->cols,
          " columns, but must have from ", least, " to ", vectors->rows);
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;
using gabbro::BatchView;
using gabbro::Index;

gabbro_status gabbro_batched_eigh(gabbro_queue* queue, gabbro_triangle triangle, const gabbro_batch_view* a,
                                  const gabbro_batch_view* values, const gabbro_batch_view* vectors,
                                  gabbro_vector_view info, const gabbro_batched_options* options) {
  return batched_routine("batched_eigh", queue, a, "a", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const bool in_place = vectors != nullptr && same_view(*a, *vectors);
    const auto found = vectors != nullptr ? call.batch<T>(vectors, in_place ? "a" : "vectors") : BatchView<T>();
    const BatchView<const T> matrices = in_place ? BatchView<const T>(found) : call.batch<const T>(a, "a");
    const BatchView<const T> other = vectors != nullptr ? BatchView<const T>(found) : matrices;
    check_agree({rows_of(matrices, "a"), cols_of(matrices, "a"), rows_of(other, "vectors"), cols_of(other, "vectors")});
    const auto spectra =
        call.column<RealOf<T>>(values, "values", matrices.rows(), matrices.sizes_vary() || other.sizes_vary());
    batched::eigh(on, call.problems(info), triangle_operand(triangle), matrices, spectra, found);
  });
}

gabbro_status gabbro_batched_svd(gabbro_queue* queue, const gabbro_batch_view* a, const gabbro_batch_view* values,
                                 const gabbro_batch_view* u, const gabbro_batch_view* v, gabbro_vector_view info,
                                 const gabbro_batched_options* options) {
  return batched_routine("batched_svd", queue, a, "a", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto matrices = call.batch<const T>(a, "a");
    const auto left = singular_vectors<T>(call, u, "u", rows_of(matrices, "a"));
    const auto right = singular_vectors<T>(call, v, "v", cols_of(matrices, "a"));
    const bool varies = matrices.sizes_vary() || left.rows_vary() || right.rows_vary();
    const Index order = std::min(matrices.rows(), matrices.cols());
    if (!varies) {
      check_width(u, "u", order);
      check_width(v, "v", order);
    }
    const auto spectra = call.column<RealOf<T>>(values, "values", order, varies);
    batched::svd(on, call.problems(info), matrices, spectra, left, right);
  });
}
