#include "io/entries.hpp"

#include <algorithm>

#include "io/csr_builder.hpp"
#include "io/lines.hpp"
#include "io/progress.hpp"

namespace gabbro::impl {
namespace {

using Value = Complex<double>;

constexpr Index batch_entries = 65536;

void check_finite(Index row, Index col, Value value) {
  if (!is_finite(value)) throw LineFault{text("row ", row + 1, ", column ", col + 1, " is ", not_finite(value))};
}

template <class V, class I>
void build_sparse(HostMatrix& a, const ReadOptions& options, const std::function<void(const AddEntry&)>& list) {
  CsrBuilder<V, I> builder(options.part.of(a.rows), options.threads);
  typename CsrBuilder<V, I>::Batch batch;
  Index count = 0;
  list([&](Index row, Index col, Value given) {
    if (options.finite_only) check_finite(row, col, given);
    const V value = make<V>(given.x, given.y);
    builder.add(batch, row, col, value);
    if (row == col) {
      if (const char* fault = diagonal_fault(value, a.symmetry)) throw LineFault{fault};
    } else if (a.symmetry != Symmetry::general) {
      builder.add_mirror(batch, col, row, mirrored(value, a.symmetry));
    }
    if (++count % batch_entries != 0) return;
    builder.append({&batch, 1});
    batch.clear();
  });
  builder.append({&batch, 1});
  builder.finish(a, options.finite_only);
}

template <class V>
void build_dense(HostMatrix& a, const ReadOptions& options, const std::function<void(const AddEntry&)>& list) {
  const auto& values = a.values.emplace<HostArray<V>>(a.rows * a.cols);
  Index count = 0;
  list([&](Index row, Index col, Value value) {
    if (++count % batch_entries == 0) stop_if_asked();
    if (options.finite_only) check_finite(row, col, value);
    values[row - a.first_row + col * a.rows] = make<V>(value.x, value.y);
  });
  a.nnz = std::count_if(values.begin(), values.end(), [](V value) { return !is_zero(value); });
}

}  // namespace

void check_shape_fits(Index rows, Index cols, const std::string& where, const RowPart& part) {
  // Row offsets on the host and on a device, and a vector on either side of a product.
  check_fits_on_host((24 * static_cast<double>(rows) + 8 * static_cast<double>(cols)) * part.share(),
                     text(where, ": a matrix of ", rows, " x ", cols));
}

void fill_sparse(HostMatrix& a, const ReadOptions& options, const std::function<void(const AddEntry&)>& list) {
  with_index_for(std::max(a.rows, a.cols), [&]<class I>(I /*type*/) {
    (a.field == Field::complex ? build_sparse<Value, I> : build_sparse<double, I>)(a, options, list);
  });
}

void fill_dense(HostMatrix& a, const ReadOptions& options, const std::function<void(const AddEntry&)>& list) {
  a.dense = true;
  (a.field == Field::complex ? build_dense<Value> : build_dense<double>)(a, options, list);
}

}  // namespace gabbro::impl
