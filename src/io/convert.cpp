#include "io/convert.hpp"

#include <algorithm>

#include "core/copy.hpp"
#include "io/parallel.hpp"
#include "sparse/assemble.hpp"

namespace gabbro::impl {
namespace {

// "row i, column j" of the k-th stored value, counting from 1 as files do.
std::string position(const HostMatrix& a, Index k) {
  if (a.dense) return text("row ", a.first_row + k % a.rows + 1, ", column ", k / a.rows + 1);
  const Index col = std::visit([&](const auto& columns) { return Index{columns[k]}; }, a.columns);
  return text("row ", a.first_row + (std::upper_bound(a.offsets.begin(), a.offsets.end(), k) - a.offsets.begin()),
              ", column ", col + 1);
}

template <class R>
R round_part(double part, const HostMatrix& a, Index k) {
  // Halfway between the largest float and 2^128.
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  if (!is_double<R> && fabs(part) >= rounds_to_infinity && isfinite(part)) {
    fail(Status::bad_input, a.name, ": the value ", part, " in ", position(a, k),
         " is too large for single precision; use double precision, or scale the data");
  }
  return static_cast<R>(part);
}

// Subnormal numbers pass, since floats that were written must read back. A part cannot tell what the others hold.
template <class V>
void refuse_underflow(const HostMatrix& a, const HostArray<V>& values) {
  if (a.rows != a.whole_rows()) return;
  double largest = 0;
  for (Index k = 0; k < values.size(); ++k) {
    const double size = std::max(fabs(real_part(values[k])), fabs(imag_part(values[k])));
    if (size > std::numeric_limits<float>::denorm_min() / 2.0) return;
    largest = std::max(largest, size);
  }
  if (largest == 0) return;
  fail(Status::bad_input, a.name, ": even its largest value, ", largest,
       ", is too small for single precision; use double precision, or scale the data");
}

// A matrix's values as T: its own if they have that type, else a copy.
template <class T>
class ValuesAs {
 public:
  ValuesAs(const HostMatrix& a, int threads) {
    if (a.field == Field::complex && !has_imaginary<T>) {
      fail(Status::bad_input, a.name, " holds complex numbers, which ", type_name(type_tag<T>),
           " cannot; use a complex type");
    }
    std::visit([&](const auto& values) { take(a, values, threads); }, a.values);
  }

  [[nodiscard]] VectorView<const T> view() const { return view_; }
  [[nodiscard]] bool copied() const { return copy_.size() > 0; }

 private:
  template <class V>
  void take(const HostMatrix& a, const HostArray<V>& values, int threads) {
    if constexpr (std::is_same_v<V, T>) {
      view_ = values.view();
    } else {
      if constexpr (!is_double<RealOf<T>>) refuse_underflow(a, values);
      constexpr Index piece = Index{1} << 20;
      copy_ = HostArray<T>(values.size());
      for_ranges(threads, values.size(), piece, [&](Index first, Index last) {
        for (Index k = first; k < last; ++k) {
          copy_[k] = make<T>(round_part<RealOf<T>>(real_part(values[k]), a, k),
                             round_part<RealOf<T>>(imag_part(values[k]), a, k));
        }
      });
      view_ = copy_.view();
    }
  }

  HostArray<T> copy_;
  VectorView<const T> view_;
};

// The nonzeros of a dense matrix.
HostMatrix compress(const HostMatrix& dense) {
  HostMatrix a;
  a.name = dense.name;
  a.rows = dense.rows;
  a.first_row = dense.first_row;
  a.cols = dense.cols;
  a.nnz = dense.nnz;
  a.field = dense.field;
  a.offsets = HostArray<i64>(a.rows + 1);
  const auto gather = [&]<class V, class I>(const HostArray<V>& elements, I /*type*/) {
    const auto& columns = a.columns.emplace<HostArray<I>>(a.nnz);
    const auto& values = a.values.emplace<HostArray<V>>(a.nnz);
    Index k = 0;
    for (Index i = 0; i < a.rows; a.offsets[++i] = k) {
      for (Index j = 0; j < a.cols; ++j) {
        if (is_zero(elements[i + j * a.rows])) continue;
        columns[k] = static_cast<I>(j);
        values[k++] = elements[i + j * a.rows];
      }
    }
  };
  std::visit([&](const auto& elements) { with_index_for(a.cols, [&](auto type) { gather(elements, type); }); },
             dense.values);
  return a;
}

template <class T>
AnyCsr<T> assemble(Queue& queue, const HostMatrix& a, VectorView<const T> values, bool wide_indices) {
  const auto indices = []<class I>(const HostArray<I>& array) { return IndexView(VectorView<const I>(array.view())); };
  return assemble_csr<T>(queue, {.rows = a.rows,
                                 .cols = a.cols,
                                 .row_data = indices(a.offsets),
                                 .columns = std::visit(indices, a.columns),
                                 .values = values,
                                 .wide_indices = wide_indices});
}

}  // namespace

template <class T>
AnyCsr<T> to_csr(Queue& queue, const HostMatrix& a, bool wide_indices, int threads) {
  if (a.dense) return consume_to_csr<T>(queue, compress(a), wide_indices, threads);
  return assemble(queue, a, ValuesAs<T>(a, threads).view(), wide_indices);
}

template <class T>
AnyCsr<T> consume_to_csr(Queue& queue, HostMatrix a, bool wide_indices, int threads) {
  if (a.dense) a = compress(a);
  const ValuesAs<T> values(a, threads);
  if (values.copied()) a.values = {};
  return assemble(queue, a, values.view(), wide_indices);
}

template <class T>
void lend_csr(const HostMatrix& a, int threads, const std::function<void(const CsrViews&)>& use) {
  const HostMatrix compressed = a.dense ? compress(a) : HostMatrix();
  const HostMatrix& sparse = a.dense ? compressed : a;
  const ValuesAs<T> values(sparse, threads);
  use({sparse.offsets.view().c_view(),
       std::visit([](const auto& array) { return array.view().c_view(); }, sparse.columns), values.view().c_view()});
}

template <class T>
void to_dense(Queue& queue, const HostMatrix& a, MatrixView<T> to, int threads) {
  const ValuesAs<T> values(a, threads);
  if (a.dense) {
    copy(queue, MatrixView<const T>(values.view().data(), a.rows, a.cols), to);
    return;
  }
  check_fits_on_host(static_cast<double>(a.rows) * static_cast<double>(a.cols) * sizeof(T),
                     text(a.name, " as a dense matrix"));
  const HostArray<T> elements(a.rows * a.cols);
  const T* stored = values.view().data().raw();
  std::visit(
      [&](const auto& columns) {
        for (Index i = 0; i < a.rows; ++i) {
          for (Index k = a.offsets[i]; k < a.offsets[i + 1]; ++k) elements[i + columns[k] * a.rows] = stored[k];
        }
      },
      a.columns);
  copy(queue, MatrixView<const T>(elements.view().data(), a.rows, a.cols), to);
}

#define GABBRO_INSTANTIATE(T)                                                                     \
  template AnyCsr<T> to_csr<T>(Queue&, const HostMatrix&, bool, int);                             \
  template AnyCsr<T> consume_to_csr<T>(Queue&, HostMatrix, bool, int);                            \
  template void lend_csr<T>(const HostMatrix&, int, const std::function<void(const CsrViews&)>&); \
  template void to_dense<T>(Queue&, const HostMatrix&, MatrixView<T>, int);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)
#undef GABBRO_INSTANTIATE

}  // namespace gabbro::impl
