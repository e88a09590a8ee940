#include "io/csr_builder.hpp"

#include <algorithm>
#include <utility>

#include "io/market_header.hpp"
#include "io/parallel.hpp"

namespace gabbro::impl {
namespace {

// Fewer entries are not worth a thread.
constexpr Index entries_per_thread = 8192;

int threads_for(Index entries, int most) {
  return static_cast<int>(std::min<Index>(most, 1 + entries / entries_per_thread));
}

// Makes rows canonical in place, one after the other.
template <class V, class I>
class RowMerger {
 public:
  RowMerger(const HostMatrix& a, bool finite_only)
      : a_(&a),
        columns_(std::get<HostArray<I>>(a.columns).data()),
        values_(std::get<HostArray<V>>(a.values).data()),
        finite_only_(finite_only) {}

  // Moves the row from [first, last) to `to`, which is not after first, and returns its new end.
  Index merge(Index row, Index first, Index last, Index to) {
    const auto not_rising = [](I a, I b) { return plain(a) >= plain(b); };
    if (to == first && std::adjacent_find(columns_ + first, columns_ + last, not_rising) == columns_ + last) {
      if (a_->symmetry != Symmetry::general) std::transform(columns_ + first, columns_ + last, columns_ + first, plain);
      return last;
    }
    sort(first, last);
    for (Index k = first; k < last; ++to) {
      const I marked = columns_[k];
      V sum = values_[k];
      for (++k; k < last && plain(columns_[k]) == plain(marked); ++k) {
        if (columns_[k] != marked) refuse_both_triangles(row + 1, Index{plain(marked)} + 1);
        sum += values_[k];
      }
      if (finite_only_ && !is_finite(sum)) {
        fail(Status::bad_input, a_->name, ": the duplicate entries of row ", row + 1, ", column ", plain(marked) + 1,
             " sum to infinity");
      }
      columns_[to] = plain(marked);
      values_[to] = sum;
    }
    return to;
  }

 private:
  struct Item {
    I column;
    Index place;  // Keeps duplicates in their order.
    V value;
  };

  static I plain(I column) { return column < 0 ? ~column : column; }

  void sort(Index first, Index last) {
    if (std::is_sorted(columns_ + first, columns_ + last, [](I a, I b) { return plain(a) < plain(b); })) return;
    items_.clear();
    for (Index k = first; k < last; ++k) items_.push_back({columns_[k], k, values_[k]});
    std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) {
      return std::pair(plain(a.column), a.place) < std::pair(plain(b.column), b.place);
    });
    for (const Item& item : items_) {
      columns_[first] = item.column;
      values_[first++] = item.value;
    }
  }

  [[noreturn]] void refuse_both_triangles(Index row, Index col) const {
    fail(Status::bad_input, a_->name, ": it is declared ", symmetry_name(a_->symmetry), ", but gives both (", row, ", ",
         col, ") and (", col, ", ", row, "). If it holds both triangles, declare it general");
  }

  const HostMatrix* a_;
  I* columns_;
  V* values_;
  bool finite_only_;
  std::vector<Item> items_;
};

}  // namespace

template <class V, class I>
CsrBuilder<V, I>::CsrBuilder(RowRun kept, int threads) : kept_(kept), threads_(threads) {
  while (band_of(kept.count) >= most_bands) ++shift_;
}

template <class V, class I>
void CsrBuilder<V, I>::append(std::span<const Batch> batches) {
  std::vector<std::array<Entry*, most_bands>> places(batches.size());
  Index total = 0;
  for (std::size_t band = 0; band < most_bands; ++band) {
    for (std::size_t i = 0; i < batches.size(); ++i) {
      places[i][band] = bands_[band].extend(batches[i].counts_[band]);
      total += batches[i].counts_[band];
    }
  }
  run_tasks(threads_for(total, threads_), std::ssize(batches), [&](Index task) {
    const auto i = static_cast<std::size_t>(task);
    auto next = places[i];
    for (const Entry& entry : batches[i].entries_) *next[band_of(entry.row)]++ = entry;
  });
}

template <class V, class I>
void CsrBuilder<V, I>::finish(HostMatrix& a, bool finite_only) {
  std::array<Index, most_bands + 1> starts{};
  std::array<Index, most_bands> ends{};
  for (std::size_t band = 0; band < most_bands; ++band) starts[band + 1] = starts[band] + bands_[band].size();
  a.narrow_to(kept_);
  a.offsets = HostArray<i64>(a.rows + 1);
  auto& columns = a.columns.emplace<HostArray<I>>(starts.back());
  auto& values = a.values.emplace<HostArray<V>>(starts.back());
  i64* const row_ends = a.offsets.data() + 1;
  const auto first_row = [&](std::size_t band) { return std::min(a.rows, static_cast<Index>(band) << shift_); };

  // A counting sort by rows, in which row_ends holds first each row's length, then its next free place.
  run_tasks(threads_for(starts.back(), threads_), most_bands, [&](Index task) {
    const auto band = static_cast<std::size_t>(task);
    bands_[band].for_each([&](const Entry& entry) { ++row_ends[entry.row]; });
    Index place = starts[band];
    for (Index row = first_row(band); row < first_row(band + 1); ++row) place += std::exchange(row_ends[row], place);
    bands_[band].consume([&](const Entry& entry) {
      const Index k = row_ends[entry.row]++;
      columns[k] = entry.col;
      values[k] = entry.value;
    });

    RowMerger<V, I> merger(a, finite_only);
    Index from = starts[band];
    Index to = from;
    for (Index row = first_row(band); row < first_row(band + 1); ++row) {
      to = merger.merge(kept_.first + row, from, row_ends[row], to);
      from = std::exchange(row_ends[row], to);
    }
    ends[band] = to;
  });

  // Duplicates leave gaps between the bands.
  a.nnz = 0;
  for (std::size_t band = 0; band < most_bands; ++band) {
    if (const Index gap = starts[band] - a.nnz; gap > 0) {
      std::copy(columns.begin() + starts[band], columns.begin() + ends[band], columns.begin() + a.nnz);
      std::copy(values.begin() + starts[band], values.begin() + ends[band], values.begin() + a.nnz);
      for (Index row = first_row(band); row < first_row(band + 1); ++row) row_ends[row] -= gap;
    }
    a.nnz += ends[band] - starts[band];
  }
  columns.truncate(a.nnz);
  values.truncate(a.nnz);
}

template class CsrBuilder<double, i32>;
template class CsrBuilder<double, i64>;
template class CsrBuilder<Complex<double>, i32>;
template class CsrBuilder<Complex<double>, i64>;

}  // namespace gabbro::impl
