#include "support/batches.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <stdexcept>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace gabbro::test {
namespace {

constexpr std::int32_t sentinel = 0x7FF8DEAD;

template <class T>
Kind describe(const char* name) {
  using Limits = std::numeric_limits<Real<T>>;
  return {type_tag<T>, name, sizeof(T), is_complex<T>, Limits::epsilon(), Limits::min(), Limits::max()};
}

// As with_type, for the kind of pivots too.
template <class Body>
void with_element(const Kind& kind, const Body& body) {
  if (kind.type == GABBRO_INT32) body(std::int32_t{});
  with_type(kind, body);
}

template <class T>
Wide widen(T value) {
  if constexpr (is_complex<T>) {
    return {value.real(), value.imag()};
  } else {
    return value;
  }
}

bool sizes_vary(BatchStorage storage) { return storage >= BatchStorage::variable; }
bool has_leading(BatchStorage storage) { return sizes_vary(storage) && storage != BatchStorage::variable_strided; }
bool has_pointers(BatchStorage storage) {
  return storage == BatchStorage::pointers || storage == BatchStorage::variable_pointers;
}
bool has_table(BatchStorage storage) {
  return storage >= BatchStorage::offsets && storage != BatchStorage::variable_strided;
}

}  // namespace

Wide Kind::round(Wide value) const {
  with_element(*this, [&]<class T>(T /*type*/) {
    // Volatile, so that no optimiser drops the conversion there and back.
    const volatile auto re = static_cast<Real<T>>(value.real());
    const volatile Real<T> im = is_complex<T> ? static_cast<Real<T>>(value.imag()) : Real<T>{};
    value = Wide(re, im);
  });
  return value;
}

const Kind& kind_of(gabbro_type type) {
  static const std::array kinds{describe<float>("float"), describe<double>("double"),
                                describe<std::complex<float>>("complex_float"),
                                describe<std::complex<double>>("complex_double"),
                                Kind{GABBRO_INT32, "int32", sizeof(std::int32_t), false, 0, 0, 0}};
  const auto found = std::ranges::find(kinds, type, &Kind::type);  // NOLINT(readability-qualified-auto): an iterator
  if (found == kinds.end()) throw std::logic_error("no batch has this type");
  return *found;
}

std::vector<Kind> scalar_kinds() {
  return {kind_of(GABBRO_FLOAT), kind_of(GABBRO_DOUBLE), kind_of(GABBRO_COMPLEX_FLOAT), kind_of(GABBRO_COMPLEX_DOUBLE)};
}

std::ostream& operator<<(std::ostream& out, const Kind& kind) { return out << kind.name; }

std::ostream& operator<<(std::ostream& out, BatchStorage storage) {
  constexpr std::array names{"packed",   "padded",   "row_major",          "interleaved",      "offsets",
                             "pointers", "variable", "variable_row_major", "variable_strided", "variable_pointers"};
  return out << names.at(static_cast<std::size_t>(storage));
}

std::vector<BatchStorage> storages(const Queue& queue) {
  const bool pointers_exist = queue.device().backend != Backend::opencl && sizeof(void*) == sizeof(Index);
  std::vector<BatchStorage> all;
  for (int k = 0; k <= static_cast<int>(BatchStorage::variable_pointers); ++k) {
    if (pointers_exist || !has_pointers(static_cast<BatchStorage>(k))) all.push_back(static_cast<BatchStorage>(k));
  }
  return all;
}

std::vector<BatchStorage> variable_storages(const Queue& queue) {
  std::vector<BatchStorage> all = storages(queue);
  std::erase_if(all, [](BatchStorage storage) { return !sizes_vary(storage); });
  return all;
}

StoredBatch::StoredBatch(const Queue& queue, const Kind& kind, const Matrices& matrices, BatchStorage storage)
    : kind_(kind), words_(queue, 0), starts_(queue, 0), sizes_(queue, 0) {
  const Index each = kind.bytes / Index{sizeof(std::int32_t)};
  std::vector<std::int32_t> words(lay_out(matrices, storage) * each, sentinel);
  with_element(kind, [&]<class T>(T /*type*/) {
    for (std::size_t k = 0; k < matrices.size(); ++k) {
      const Place at = places_[k];
      for (Index j = 0; j < at.cols; ++j) {
        for (Index i = 0; i < at.rows; ++i) {
          const T value = number<T>(matrices[k](i, j).real(), matrices[k](i, j).imag());
          std::memcpy(&words[(at.start + i * at.row_stride + j * at.col_stride) * each], &value, sizeof(T));
        }
      }
    }
  });
  words_ = Vector<std::int32_t>(queue, words);
  view_.data = words_.data().address();
  if (!has_table(storage) && !places_.empty()) view_.data.offset += places_.front().start * kind.bytes;
  upload_tables(queue, storage);
}

// Fills in the view's numbers and the places, and returns how many elements the buffer has.
Index StoredBatch::lay_out(const Matrices& matrices, BatchStorage storage) {
  gabbro_batch_view& v = view_;
  v.type = kind_.type;
  v.count = std::ssize(matrices);
  for (const Dense& a : matrices) {
    if (!sizes_vary(storage) && (a.rows != matrices[0].rows || a.cols != matrices[0].cols)) {
      throw std::logic_error("matrices of different sizes need a variable storage");
    }
    v.rows = std::max(v.rows, a.rows);
    v.cols = std::max(v.cols, a.cols);
  }
  const bool by_rows = storage == BatchStorage::row_major || storage == BatchStorage::variable_row_major;
  const Index gap = storage == BatchStorage::packed || storage == BatchStorage::interleaved ? 0 : 3;
  const Index spacing = storage == BatchStorage::interleaved ? v.count : 1;
  const Index line = by_rows ? v.cols : v.rows;
  const Index leading = has_leading(storage) ? 0 : line + gap;
  v.row_stride = (by_rows ? leading : 1) * spacing;
  v.col_stride = (by_rows ? 1 : leading) * spacing;
  const Index room = leading * (by_rows ? v.rows : v.cols) + gap;
  if (!has_table(storage)) v.stride = storage == BatchStorage::interleaved ? 1 : room;

  places_.resize(matrices.size());
  Index end = gap;
  for (Index k = v.count - 1; k >= 0; --k) {
    const Dense& a = matrices[k];
    Place& at = places_[k];
    at = {has_table(storage) ? end : gap + k * v.stride, a.rows, a.cols, v.row_stride, v.col_stride};
    const Index own_leading = (by_rows ? a.cols : a.rows) + k % 3;
    if (has_leading(storage)) (by_rows ? at.row_stride : at.col_stride) = own_leading;
    end += has_leading(storage) ? own_leading * (by_rows ? a.rows : a.cols) + k % 2 : room;
  }
  return end + gap;
}

void StoredBatch::upload_tables(const Queue& queue, BatchStorage storage) {
  const Index count = view_.count;
  if (has_table(storage)) {
    std::vector<Index> starts;
    for (const Place& at : places_) {
      if (!has_pointers(storage)) {
        starts.push_back(at.start);
      } else {
        // An empty matrix needs no memory.
        const auto base = static_cast<Index>(reinterpret_cast<std::intptr_t>(words_.data().raw()));
        starts.push_back(at.rows * at.cols == 0 ? 0 : base + at.start * kind_.bytes);
      }
    }
    starts_ = Vector<Index>(queue, starts);
    (has_pointers(storage) ? view_.pointers : view_.offsets) = starts_.data().address();
    if (has_pointers(storage)) view_.data = {};
  }
  if (!sizes_vary(storage) || count == 0) return;
  std::vector<std::int32_t> sizes(3 * count);
  for (Index k = 0; k < count; ++k) {
    const Place& at = places_[k];
    sizes[k] = static_cast<std::int32_t>(at.rows);
    sizes[count + k] = static_cast<std::int32_t>(at.cols);
    sizes[2 * count + k] = static_cast<std::int32_t>(view_.col_stride == 0 ? at.col_stride : at.row_stride);
  }
  sizes_ = Vector<std::int32_t>(queue, sizes);
  view_.each_rows = sizes_.data().address();
  view_.each_cols = (sizes_.data() + count).address();
  if (has_leading(storage)) view_.each_leading = (sizes_.data() + 2 * count).address();
}

Matrices StoredBatch::download() const {
  const Index each = kind_.bytes / Index{sizeof(std::int32_t)};
  std::vector<std::int32_t> words = words_.to_host();
  Matrices matrices;
  matrices.reserve(places_.size());
  with_element(kind_, [&]<class T>(T value) {
    for (const Place at : places_) {
      Dense& a = matrices.emplace_back(at.rows, at.cols);
      for (Index j = 0; j < at.cols; ++j) {
        for (Index i = 0; i < at.rows; ++i) {
          std::int32_t* const element = &words[(at.start + i * at.row_stride + j * at.col_stride) * each];
          std::memcpy(static_cast<void*>(&value), element, sizeof(T));
          a(i, j) = widen(value);
          std::fill_n(element, each, sentinel);
        }
      }
    }
  });
  EXPECT_EQ(std::ranges::count(words, sentinel), std::ssize(words)) << "something between the matrices was written";
  return matrices;
}

void OnBatches::SetUp() {
#ifdef __GLIBC__
  // With a GPU's large cases, much of the time would go into taking back pages that were just given up.
  if (on_real_gpu()) {
    mallopt(M_MMAP_MAX, 0);         // NOLINT(concurrency-mt-unsafe): between tests
    mallopt(M_TRIM_THRESHOLD, -1);  // NOLINT(concurrency-mt-unsafe)
  }
#endif
  if (kind.eps < eps<float> && !queue.device().fp64) GTEST_SKIP() << "the device has no double precision";
}

Dense OnBatches::random_matrix(Index rows, Index cols) {
  Dense a(rows, cols);
  for (Wide& value : a.values) value = kind.round(random_number<Wide>(rng));
  return a;
}

Matrices OnBatches::random_matrices(Index count, Index rows, Index cols) {
  Matrices all(count);
  for (Dense& a : all) a = random_matrix(rows, cols);
  return all;
}

bool on_real_gpu() { return !emulated() && shared_queue().device().backend == Backend::cuda; }

}  // namespace gabbro::test
