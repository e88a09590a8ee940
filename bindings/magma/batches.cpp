#include "magma/batches.hpp"

#include <gabbro/batched_blas.h>
#include <gabbro/batched_cholesky.h>
#include <gabbro/batched_lu.h>
#include <gabbro/batched_qr.h>

#include <cmath>

namespace gabbro::magma {
namespace {

gabbro_batched_options pivoting(Int* const* pivots) {
  return {sizeof(gabbro_batched_options), {}, pivots == nullptr ? GABBRO_PIVOTING_NONE : GABBRO_PIVOTING_PARTIAL, 0};
}

}  // namespace

Sizes::Sizes(const Call& on, const Int* sizes, Int count) : each(sizes), values(on.fetch(sizes, std::max(count, 0))) {}

bool Sizes::valid() const { return values.empty() || std::ranges::min(values) >= 0; }

bool Sizes::lead(const Sizes& rows) const { return std::ranges::equal(values, rows.values, leads); }

Sizes::operator Extent() const { return {each, values.empty() ? 0 : std::max(std::ranges::max(values), 0)}; }

Batch::Batch(Call& call, Int count) : on_(call), count_(count) {
  if (count < 0) fail(MAGMA_ERR_ILLEGAL_VALUE, "the number of problems is negative");
}

gabbro_address Batch::table(const void* values) const {
  if (values == nullptr && count_ > 0) fail(MAGMA_ERR_INVALID_PTR, "an array of pointers or of sizes is NULL");
  return on_.at(values);
}

gabbro_batch_view Batch::matrices(Starts starts, Extent rows, Extent cols, Extent ld) const {
  gabbro_batch_view view{};
  view.type = starts.type;
  view.count = count_;
  view.rows = rows.bound;
  view.cols = cols.bound;
  view.row_stride = 1;
  view.col_stride = ld.bound;
  view.stride = starts.stride;
  if (starts.by_pointers)
    view.pointers = table(starts.data);
  else
    view.data = on_.at(starts.data);
  if (rows.varies) view.each_rows = table(rows.each);
  if (cols.varies) view.each_cols = table(cols.each);
  if (ld.varies) view.each_leading = table(ld.each);
  if (count_ == 0 && ld.varies) view.col_stride = rows.bound;
  return view;
}

gabbro_batch_view Batch::vectors(Starts starts, Extent size, Extent step) const {
  if (!step.varies && step.bound < 0) not_covered("a batch's increment", step.bound);
  gabbro_batch_view view = matrices(starts, size, 1, step);
  std::swap(view.row_stride, view.col_stride);
  return view;
}

gabbro_batch_view Batch::pivots_of(const gabbro_batch_view& a, Int* const* pivots) const {
  if (pivots != nullptr) return vectors(pivots, static_cast<Int>(std::min(a.rows, a.cols)));
  return {};
}

// Gabbro leaves the result of a singular problem alone, where MAGMA divides by zero. A caller that reads no info must
// not take that for a solution, so it becomes NaN: the product of nothing, plus NaN times itself.
void Batch::spoil_failures(const Vector& info, const gabbro_batch_view& result) const {
  const HostArray nan(result.type, 1);
  store(nan, 0, {NAN, NAN});
  const Starts nothing({result.type, nullptr}, 0);
  const auto rows = static_cast<Int>(result.rows);
  const gabbro_batch_view left = matrices(nothing, rows, 0, rows);
  const gabbro_batch_view right = matrices(nothing, 0, static_cast<Int>(result.cols), 1);
  const gabbro_batched_options failed{sizeof failed, info, GABBRO_PIVOTING_PARTIAL, 0};
  check(gabbro_batched_gemm(on_, GABBRO_OP_NONE, GABBRO_OP_NONE, constant(result.type, 0), &left, &right,
                            host_scalar(nan), &result, on_.temporary(GABBRO_INT32, count_), &failed));
}

// NOLINTBEGIN(readability-non-const-parameter): infos are written through a view
void Batch::getrf(const gabbro_batch_view& a, Int* const* pivots, Int* info) const {
  const auto swaps = pivots_of(a, pivots);
  const auto options = pivoting(pivots);
  check(gabbro_batched_getrf(on_, &a, &swaps, on_.vector(info, count_), &options));
}

void Batch::getrs(magma_trans_t trans, const gabbro_batch_view& a, Int* const* pivots, const gabbro_batch_view& b,
                  Int* info) const {
  const auto swaps = pivots_of(a, pivots);
  const auto options = pivoting(pivots);
  const Vector statuses = info == nullptr ? on_.temporary(GABBRO_INT32, count_) : on_.vector(info, count_);
  check(gabbro_batched_getrs(on_, op(trans), &a, &swaps, &b, statuses, &options));
  spoil_failures(statuses, b);
}

void Batch::gesv(const gabbro_batch_view& a, Int* const* pivots, const gabbro_batch_view& b, Int* info) const {
  const auto swaps = pivots_of(a, pivots);
  const auto options = pivoting(pivots);
  check(gabbro_batched_gesv(on_, &a, &swaps, &b, on_.vector(info, count_), &options));
  spoil_failures(on_.vector(info, count_), b);
}

void Batch::getri(const gabbro_batch_view& a, Int* const* pivots, const gabbro_batch_view& inverse, Int* info) const {
  const auto swaps = pivots_of(a, pivots);
  check(gabbro_batched_getri(on_, &a, &swaps, &inverse, on_.vector(info, count_), nullptr));
  spoil_failures(on_.vector(info, count_), inverse);
}

void Batch::potrf(magma_uplo_t uplo, const gabbro_batch_view& a, Int* info) const {
  check(gabbro_batched_potrf(on_, triangle(uplo), &a, on_.vector(info, count_), nullptr));
}

void Batch::potrs(magma_uplo_t uplo, const gabbro_batch_view& a, const gabbro_batch_view& b) const {
  const Vector statuses = on_.temporary(GABBRO_INT32, count_);
  check(gabbro_batched_potrs(on_, triangle(uplo), &a, &b, statuses, nullptr));
  spoil_failures(statuses, b);
}

void Batch::posv(magma_uplo_t uplo, const gabbro_batch_view& a, const gabbro_batch_view& b, Int* info) const {
  check(gabbro_batched_posv(on_, triangle(uplo), &a, &b, on_.vector(info, count_), nullptr));
  spoil_failures(on_.vector(info, count_), b);
}

void Batch::geqrf(const gabbro_batch_view& a, Starts tau, Int* info) const {
  const auto scales = vectors(tau, static_cast<Int>(std::min(a.rows, a.cols)));
  check(gabbro_batched_geqrf(on_, &a, &scales, on_.vector(info, count_), nullptr));
}
// NOLINTEND(readability-non-const-parameter)

void Batch::gemm(magma_trans_t trans_a, magma_trans_t trans_b, Extent m, Extent n, Extent k, Array alpha, Starts a,
                 Extent lda, Starts b, Extent ldb, Array beta, Starts c, Extent ldc) const {
  const auto left = trans_a == MagmaNoTrans ? matrices(a, m, k, lda) : matrices(a, k, m, lda);
  const auto right = trans_b == MagmaNoTrans ? matrices(b, k, n, ldb) : matrices(b, n, k, ldb);
  const auto result = matrices(c, m, n, ldc);
  const Vector info = c.by_pointers ? on_.temporary(GABBRO_INT32, count_) : Vector{};
  check(gabbro_batched_gemm(on_, op(trans_a), op(trans_b), host_scalar(alpha), &left, &right, host_scalar(beta),
                            &result, info, nullptr));
  on_.queue.watch(on_.routine, info);
}

void Batch::gemv(magma_trans_t trans, Extent m, Extent n, Array alpha, Starts a, Extent lda, Starts x, Extent incx,
                 Array beta, Starts y, Extent incy) const {
  const auto left = matrices(a, m, n, lda);
  const auto from = vectors(x, trans == MagmaNoTrans ? n : m, incx);
  const auto to = vectors(y, trans == MagmaNoTrans ? m : n, incy);
  if (!m.varies && (m.bound == 0 || n.bound == 0)) return;  // BLAS then leaves y alone.
  const Vector info = y.by_pointers ? on_.temporary(GABBRO_INT32, count_) : Vector{};
  check(gabbro_batched_gemv(on_, op(trans), host_scalar(alpha), &left, &from, host_scalar(beta), &to, info, nullptr));
  on_.queue.watch(on_.routine, info);
}

void Batch::trsm(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, Extent m, Extent n,
                 Array alpha, Starts a, Extent lda, Starts b, Extent ldb) const {
  const auto triangles = side == MagmaLeft ? matrices(a, m, m, lda) : matrices(a, n, n, lda);
  const auto sides = matrices(b, m, n, ldb);
  const Vector info = on_.temporary(GABBRO_INT32, count_);
  check(gabbro_batched_trsm(on_, from_side(side), triangle(uplo), op(trans), unit(diag), host_scalar(alpha), &triangles,
                            &sides, info, nullptr));
  on_.queue.watch(on_.routine, info);
}

void set_pointers(Call& on, void* pointers, Array first, Index offset, Index stride, Int count) {
  require({any, any, any, any, any, any, count >= 0});
  std::vector<std::uintptr_t> table(static_cast<std::size_t>(count));
  for (Int k = 0; k < count; ++k) {
    table[k] = reinterpret_cast<std::uintptr_t>(first.data) + (offset + k * stride) * bytes_of(first.type);
  }
  const Array kept(GABBRO_INT64, on.queue.keep(std::move(table)));
  check(gabbro_copy_async(on, host_vector(kept, count), on.vector({GABBRO_INT64, pointers}, count)));
}

}  // namespace gabbro::magma
