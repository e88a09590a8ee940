#include "sparse/across/share.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "blas/elements.hpp"
#include "core/scan.hpp"
#include "runtime/launch.hpp"
#include "sparse/across/halo.hpp"
#include "sparse/assemble.hpp"
#include "sparse/inspect.hpp"
#include "sparse/spgemm/spgemm.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(share);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(share, T, i32);
#include "sparse/across/share.cl"
#include "sparse/symmetry.cl"
};

template <class T>
using Placed = std::vector<PlacedEntry<T>>;

void check_narrow(Index count) {
  if (count < std::numeric_limits<i32>::max()) return;
  fail(Status::unsupported, "a rank would get ", count,
       " columns or entries, but must have fewer than 2^31. Use more ranks");
}

// Of entries that are sorted, and numbered within the result.
template <class T>
NarrowCsr<T> upload(Queue& queue, Index rows, Index cols, const Placed<T>& entries) {
  check_narrow(std::max<Index>(cols, std::ssize(entries)));
  HostSparse<T> host{rows, cols, std::vector<i32>(rows + 1), std::vector<i32>(entries.size()),
                     std::vector<T>(entries.size())};
  for (std::size_t k = 0; k < entries.size(); ++k) {
    ++host.offsets[entries[k].row + 1];
    host.columns[k] = static_cast<i32>(entries[k].col);
    host.values[k] = entries[k].value;
  }
  std::partial_sum(host.offsets.begin(), host.offsets.end(), host.offsets.begin());
  return to_device(queue, host);
}

// Row `row` of A, whose block's part is row `at` of `own`.
template <class T>
void append_row(const Share<T>& a, Index row, const HostSparse<T>& own, Index at, Placed<T>& to) {
  const Index whole_row = a.rows->first() + row;
  for (i32 k = own.offsets[at]; k < own.offsets[at + 1]; ++k)
    to.push_back({whole_row, a.cols->first() + own.columns[k], own.values[k]});
  auto entry = std::lower_bound(a.coupling.begin(), a.coupling.end(), PlacedEntry<T>{whole_row, 0, {}});
  for (; entry != a.coupling.end() && entry->row == whole_row; ++entry) to.push_back(*entry);
}

// Rows of other ranks, in ascending order. Multiplying by rows of the identity picks them out on the device.
template <class T>
Placed<T> fetch_rows(Queue& queue, const Share<T>& a, const std::vector<Index>& wanted) {
  const Delivery<Index> needed = ask_for(*a.rows, wanted);
  Placed<T> entries(needed.items.size());
  for (Index k = 0; k < std::ssize(entries); ++k) entries[k] = {k, needed.items[k], make<T>(1)};
  const HostSparse<T> picked =
      to_host(queue, sparse_product(queue, upload(queue, std::ssize(entries), a.own.rows, entries), a.own));
  entries.clear();
  std::vector<Consignment> to;
  for (const auto& [rank, first, count] : needed.from) {
    const Index before = std::ssize(entries);
    for (Index k = first; k < first + count; ++k) append_row(a, needed.items[k], picked, k, entries);
    to.push_back({rank, before, std::ssize(entries) - before});
  }
  return a.rows->ranks().deliver(entries, to).items;
}

// A's wide rows, and below them those of `fetched`, which are rows `below` of the whole.
template <class T>
NarrowCsr<T> join(Queue& queue, const Share<T>& a, const std::vector<Index>& ghosts, const Placed<T>& fetched,
                  const std::vector<Index>& below) {
  Placed<T> entries = a.coupling;
  entries.insert(entries.end(), fetched.begin(), fetched.end());
  for (auto& [row, col, value] : entries) {
    row = a.rows->owns(row) ? row - a.rows->first() : a.own.rows + place_in(below, row);
    col = a.cols->owns(col) ? col - a.cols->first() : a.own.cols + place_in(ghosts, col);
  }
  std::sort(entries.begin() + std::ssize(a.coupling), entries.end());
  const NarrowCsr<T> rest = upload(queue, a.own.rows + std::ssize(below), a.own.cols + std::ssize(ghosts), entries);
  const Index nnz = a.own.nnz() + rest.nnz();
  check_narrow(nnz);
  NarrowCsr<T> wide{rest.rows, rest.cols, {queue, rest.rows + 1}, {queue, nnz}, {queue, nnz}, {}};
  launch_over(queue, wide.rows + 1,
              typename Kernels<T>::join_rows{.rows = wide.rows,
                                             .own_rows = a.own.rows,
                                             .own_offsets = a.own.offsets.data(),
                                             .own_columns = a.own.columns.data(),
                                             .own_values = a.own.values.data(),
                                             .rest_offsets = rest.offsets.data(),
                                             .rest_columns = rest.columns.data(),
                                             .rest_values = rest.values.data(),
                                             .offsets = wide.offsets.data(),
                                             .columns = wide.columns.data(),
                                             .values = wide.values.data()},
              pattern_of(wide).mean_length() + 1);
  return wide;
}

// The adjoint of entries that lie in other ranks' columns, at the ranks that own its rows.
template <class T>
Placed<T> mirror_across(const Partition& cols, Placed<T> entries) {
  for (PlacedEntry<T>& entry : entries) entry = {entry.col, entry.row, conjugate(entry.value)};
  std::sort(entries.begin(), entries.end());
  const auto to = cols.consign(std::ssize(entries), [&](Index k) { return entries[k].row; });
  entries = cols.ranks().deliver(entries, to).items;
  std::sort(entries.begin(), entries.end());
  return entries;
}

}  // namespace

void make_distinct(std::vector<Index>& numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

i32 place_in(const std::vector<Index>& sorted, Index number) {
  return static_cast<i32>(std::lower_bound(sorted.begin(), sorted.end(), number) - sorted.begin());
}

template <class T>
std::vector<Index> ghosts_of(const Share<T>& a) {
  std::vector<Index> ghosts(a.coupling.size());
  for (std::size_t k = 0; k < ghosts.size(); ++k) ghosts[k] = a.coupling[k].col;
  make_distinct(ghosts);
  return ghosts;
}

template <class T>
NarrowCsr<T> wide_rows(Queue& queue, const Share<T>& a, const std::vector<Index>& ghosts) {
  return join(queue, a, ghosts, {}, {});
}

template <class T>
Share<T> cut(Queue& queue, const NarrowCsr<T>& wide, const std::vector<Index>& ghosts, SharedPartition rows,
             SharedPartition cols) {
  const Index n = wide.rows;
  const Index own_cols = cols->rows();
  Array<i32> offsets(queue, n + 1);
  launch_over(queue, n,
              typename Kernels<T>::count_own_entries{.rows = n,
                                                     .own_cols = own_cols,
                                                     .offsets = wide.offsets.data(),
                                                     .columns = wide.columns.data(),
                                                     .counts = offsets.data()},
              4);
  counts_to_offsets(queue, offsets.data(), n);
  const Index nnz = queue.read(offsets.data() + n);
  Share<T> a{std::move(rows), std::move(cols), {n, own_cols, std::move(offsets), {queue, nnz}, {queue, nnz}, {}}, {}};
  const Array<i32> rest_rows(queue, wide.nnz() - nnz);
  const Array<i32> rest_columns(queue, rest_rows.size());
  const Array<T> rest_values(queue, rest_rows.size());
  launch_over(queue, n,
              typename Kernels<T>::cut_rows{.rows = n,
                                            .offsets = wide.offsets.data(),
                                            .columns = wide.columns.data(),
                                            .values = wide.values.data(),
                                            .own_offsets = a.own.offsets.data(),
                                            .own_columns = a.own.columns.data(),
                                            .own_values = a.own.values.data(),
                                            .rest_rows = rest_rows.data(),
                                            .rest_columns = rest_columns.data(),
                                            .rest_values = rest_values.data()},
              pattern_of(wide).mean_length() + 1);
  const std::vector<i32> in_rows = to_host(queue, rest_rows);
  const std::vector<i32> in_columns = to_host(queue, rest_columns);
  const std::vector<T> values = to_host(queue, rest_values);
  a.coupling.resize(values.size());
  for (std::size_t k = 0; k < values.size(); ++k)
    a.coupling[k] = {a.rows->first() + in_rows[k], ghosts[in_columns[k] - own_cols], values[k]};
  return a;
}

template <class T>
Share<T> adjoint_of(Queue& queue, const Share<T>& a) {
  NarrowCsr<T> own = transpose(queue, a.own);
  own.map = {};
  const MatrixView<T> values(own.values.data(), own.nnz(), 1);
  if (has_imaginary<T> && own.nnz() > 0) copy_part<T>(queue, Part::all, {values, true}, values);
  return {a.cols, a.rows, std::move(own), mirror_across(*a.cols, a.coupling)};
}

template <class T>
std::optional<Share<T>> product_of(Queue& queue, const Share<T>& a, Share<T> b, double most_terms) {
  const std::vector<Index> below = ghosts_of(a);
  const Placed<T> fetched = fetch_rows(queue, b, below);
  std::vector<Index> ghosts = ghosts_of(b);
  for (const PlacedEntry<T>& entry : fetched) {
    if (!b.cols->owns(entry.col)) ghosts.push_back(entry.col);
  }
  make_distinct(ghosts);
  NarrowCsr<T> wide;
  {
    const NarrowCsr<T> right = join(queue, b, ghosts, fetched, below);
    b.own = {};
    const NarrowCsr<T> left = wide_rows(queue, a, below);
    const Index terms = left.nnz() == 0 ? 0 : count_terms(queue, pattern_of(left), pattern_of(right)).total;
    if (a.rows->ranks().sum(static_cast<double>(terms)) > most_terms) return std::nullopt;
    wide = sparse_product(queue, left, right);
  }
  return cut(queue, wide, ghosts, a.rows, b.cols);
}

template <class T>
NarrowCsr<T> gather_whole(Queue& queue, const Share<T>& a) {
  const HostSparse<T> own = to_host(queue, a.own);
  Placed<T> entries;
  for (Index row = 0; row < own.rows; ++row) append_row(a, row, own, row, entries);
  std::sort(entries.begin(), entries.end());
  Ranks& ranks = a.rows->ranks();
  std::vector<Consignment> to(ranks.count());
  for (int rank = 0; rank < ranks.count(); ++rank) to[rank] = {rank, 0, std::ssize(entries)};
  return upload(queue, a.rows->order(), a.cols->order(), ranks.deliver(entries, to).items);
}

// The scale of an entry's rounding needs the diagonal of its row, which is sent after it in the same way.
template <class T>
bool is_hermitian_across(Queue& queue, const Share<T>& a) {
  const NarrowCsr<T>& own = a.own;
  const AnyCsr<T> block = borrowed(own);
  const Array<T> on_device(queue, own.rows);
  copy_diagonal(queue, block, on_device.data());
  const std::vector<T> diagonal = to_host(queue, on_device);
  const auto diagonal_of = [&](const PlacedEntry<T>& entry) { return diagonal[entry.row - a.rows->first()]; };
  Placed<T> scales = a.coupling;
  for (PlacedEntry<T>& entry : scales) entry.value = diagonal_of(entry);
  scales = mirror_across(*a.cols, std::move(scales));
  const Placed<T> mirrored = mirror_across(*a.cols, a.coupling);

  bool hermitian = own.rows == 0 || is_hermitian(queue, block);
  for (std::size_t k = 0; k < mirrored.size() && hermitian; ++k) {
    const auto found = std::lower_bound(a.coupling.begin(), a.coupling.end(), mirrored[k]);
    const bool is_there = found != a.coupling.end() && !(mirrored[k] < *found);
    const RealOf<T> gap = abs_sum(mirrored[k].value - (is_there ? found->value : T{}));
    hermitian = gap == 0 || Kernels<T>::is_rounding(gap, diagonal_of(mirrored[k]), scales[k].value);
  }
  return a.rows->ranks().all(hermitian);
}

#define INSTANTIATE(T)                                                                                             \
  template std::vector<Index> ghosts_of(const Share<T>&);                                                          \
  template NarrowCsr<T> wide_rows(Queue&, const Share<T>&, const std::vector<Index>&);                             \
  template Share<T> cut(Queue&, const NarrowCsr<T>&, const std::vector<Index>&, SharedPartition, SharedPartition); \
  template Share<T> adjoint_of(Queue&, const Share<T>&);                                                           \
  template std::optional<Share<T>> product_of(Queue&, const Share<T>&, Share<T>, double);                          \
  template NarrowCsr<T> gather_whole(Queue&, const Share<T>&);                                                     \
  template bool is_hermitian_across(Queue&, const Share<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
