// The portable product. A thread merges a few rows of B. Longer rows of A are cut into pieces, whose results are the
// right factor of a further product that adds them up. So it needs no atomics and no tables, and long rows are shared.
#include "core/scan.hpp"
#include "runtime/launch.hpp"
#include "sparse/spgemm/kernels.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(merge);
GABBRO_DECLARE_FAMILY(pieces);

namespace spgemm {
namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(merge, T, i32);
#include "sparse/spgemm/merge.cl"
};

struct Cutting {
  GABBRO_PORTABLE_KERNELS(pieces, float, i32);
#include "sparse/spgemm/pieces.cl"
};

constexpr i32 most_lists = Kernels<float>::merged_at_once;

struct Pieces {
  Index count = 0;
  Array<i32> of_rows;
  Array<i32> starts;
};

Pieces cut(Queue& queue, const PatternRows& a) {
  Pieces pieces{.count = 0, .of_rows = {queue, a.rows + 1}, .starts = {}};
  launch_over(
      queue, a.rows,
      Cutting::count_pieces{.rows = a.rows, .most = most_lists, .offsets = a.offsets, .counts = pieces.of_rows.data()});
  counts_to_offsets(queue, pieces.of_rows.data(), a.rows);
  pieces.count = queue.read(pieces.of_rows.data() + a.rows);
  pieces.starts = {queue, pieces.count + 1};
  launch_over(queue, pieces.count + 1,
              Cutting::start_pieces{.rows = a.rows,
                                    .pieces = pieces.count,
                                    .most = most_lists,
                                    .offsets = a.offsets,
                                    .first_pieces = pieces.of_rows.data(),
                                    .starts = pieces.starts.data()});
  return pieces;
}

// Counts if `counts` is not null, and else fills.
template <class T>
void merge_short_rows(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, Pointer<i32> counts,
                      const ProductRows<T>& c) {
  const Index cost = most_lists * (b.pattern.mean_length() + 1);
  if (counts) {
    launch_over(queue, a.pattern.rows,
                Kernels<float>::count_merged{.rows = a.pattern.rows,
                                             .a_offsets = a.pattern.offsets,
                                             .a_columns = a.pattern.columns,
                                             .b_offsets = b.pattern.offsets,
                                             .b_columns = b.pattern.columns,
                                             .counts = counts},
                cost);
  } else if (!queue.tuned_for(Backend::cuda) || !merge_on_cuda(queue, a, b, c)) {
    launch_over(queue, a.pattern.rows,
                typename Kernels<T>::fill_merged{.rows = a.pattern.rows,
                                                 .a_offsets = a.pattern.offsets,
                                                 .a_columns = a.pattern.columns,
                                                 .weights = a.values,
                                                 .b_offsets = b.pattern.offsets,
                                                 .b_columns = b.pattern.columns,
                                                 .b_values = b.values,
                                                 .offsets = c.offsets,
                                                 .columns = c.columns,
                                                 .values = c.values},
                cost);
  }
}

template <class T>
void merge(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, Pointer<i32> counts, ProductRows<T> c) {
  const Index rows = a.pattern.rows;
  if (has_short_rows(queue, a.pattern)) return merge_short_rows(queue, a, b, counts, c);

  Pieces pieces = cut(queue, a.pattern);
  const SparseRows<T> cut_a{{pieces.count, a.pattern.cols, a.pattern.nnz, pieces.starts.data(), a.pattern.columns},
                            a.values};
  Array<i32> offsets(queue, pieces.count + 1);
  merge_short_rows<T>(queue, cut_a, b, offsets.data(), {});
  const Index nnz = tally_counts(queue, offsets.data(), pieces.count).total;

  // The pieces' results take no more room than the operands do, unless those are small.
  const Index room = std::min({std::max((a.pattern.nnz + b.pattern.nnz) / 2, Index{1} << 20),
                               queue.traits().max_alloc_bytes / Index{sizeof(T)}, Index{1} << 30});
  if (nnz > room && rows > 1) {
    pieces = {};
    offsets = {};
    const Index part_rows = std::max<Index>(1, rows / (nnz / room + 1));
    for (Index first = 0; first < rows; first += part_rows) {
      merge(queue, a.part(first, std::min(part_rows, rows - first)), b, counts ? counts + first : counts,
            {counts ? c.offsets : c.offsets + first, c.columns, c.values});
    }
    return;
  }

  counts_to_offsets(queue, offsets.data(), pieces.count);
  const Array<i32> columns(queue, nnz);
  const Array<T> values(queue, counts ? 0 : nnz);
  merge_short_rows<T>(queue, cut_a, b, {}, {offsets.data(), columns.data(), values.data()});
  merge<T>(queue, {{rows, pieces.count, pieces.count, pieces.of_rows.data(), {}}, {}},
           {{pieces.count, b.pattern.cols, nnz, offsets.data(), columns.data()}, values.data()}, counts, c);
}

}  // namespace

bool has_short_rows(Queue& queue, const PatternRows& a) { return tally_lengths(queue, a).largest <= most_lists; }

void count_by_merging(Queue& queue, const PatternRows& a, const PatternRows& b, Pointer<i32> counts) {
  merge<float>(queue, {a, {}}, {b, {}}, counts, {});
}

template <class T>
void fill_by_merging(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c) {
  merge(queue, a, b, {}, c);
}

#define INSTANTIATE(T) \
  template void fill_by_merging(Queue&, const SparseRows<T>&, const SparseRows<T>&, const ProductRows<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace spgemm
}  // namespace gabbro::impl
