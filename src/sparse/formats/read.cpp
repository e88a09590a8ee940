#include <array>
#include <vector>

#include "core/copy.hpp"
#include "core/flags.hpp"
#include "core/scan.hpp"
#include "runtime/launch.hpp"
#include "sparse/arithmetic/indices.hpp"
#include "sparse/formats/formats.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(format_read);

namespace {

template <class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(format_read, float, I);
#include "sparse/formats/read.cl"
};

// A search and a few divisions, in elements' work.
constexpr Index listing_cost = 32;

IndexView index_view(const gabbro_vector_view& view) {
  if (view.type == GABBRO_INT64) return VectorView<const i64>(Pointer<const i64>(view.data), view.size, view.stride);
  return VectorView<const i32>(Pointer<const i32>(view.data), view.size, view.stride);
}

// The first unit of each strip, and the count of all.
template <class I>
Array<I> strip_starts(Queue& queue, const Format& format, const gabbro_sparse_arrays& arrays) {
  const Index units = arrays.values.size / format.unit_values();
  if (format.format == GABBRO_SPARSE_ELL) {
    const std::array<I, 2> ends{0, static_cast<I>(units)};
    Array<I> starts(queue, 2);
    queue.upload(ends.data(), starts.data(), 2);
    return starts;
  }
  const Index step = format.offset_step();
  const char* const elements = format.offsets_count_slots != 0 ? "slots for a row of each slice" : "values";
  const IndexRule rule{.name = "offsets",
                       .counted = format.blocked() ? "blocks" : elements,
                       .count = units * step,
                       .base = format.index_base,
                       .offset_step = step};
  const Array<i64> offsets(queue, format.strips() + 1);
  fill<i64>(queue, rule.count + rule.base, offsets.view().slice(format.strips(), 1));
  map_indices(queue, arrays.offsets, {}, offsets.view().slice(0, arrays.offsets.size).c_view());
  return mapped<I>(queue, loaded<i64>(queue, offsets.view().c_view(), rule).view().c_view(), {.divisor = step});
}

[[noreturn]] void refuse_columns(const Format& format, const std::vector<Index>& starts, std::vector<Index> columns) {
  if (format.padded()) {
    const Index height = format.height();
    const Index last = format.strips() - 1;
    for (Index place = starts[last] * height; place < std::ssize(columns); ++place) {
      if (last * height + place % height >= format.rows) columns[place] = -1;
    }
  }
  refuse_bad_index(columns, {.name = "col_indices",
                             .counted = format.blocked() ? "columns of blocks" : "columns",
                             .count = (format.cols + format.unit_cols() - 1) / format.unit_cols(),
                             .base = format.index_base,
                             .padded = format.padded()});
  refuse_changing_indices("col_indices");
}

// The entries among a format's elements, and where the value of each lies.
template <class I>
struct Listed {
  Array<I> rows;
  Array<I> columns;
  Array<I> places;
};

template <class I>
Listed<I> list_entries(Queue& queue, const Format& format, const gabbro_sparse_arrays& arrays) {
  const Index count = arrays.values.size;
  const Array<I> starts = strip_starts<I>(queue, format, arrays);
  if (count == 0) return {};
  const Reachable indices = reachable_indices(queue, arrays.col_indices);
  indices.fetch();

  Listed<I> listed{{queue, count}, {queue, count}, {queue, count}};
  const Array<I> kept(queue, count + 1);
  const Flags<1> fault(queue);
  launch_over(queue, count,
              typename Kernels<I>::list_elements{.count = count,
                                                 .rows = format.rows,
                                                 .cols = format.cols,
                                                 .strips = format.strips(),
                                                 .height = format.height(),
                                                 .unit_cols = format.unit_cols(),
                                                 .by_rows = format.units_by_rows() ? 1 : 0,
                                                 .padded = format.padded() ? 1 : 0,
                                                 .pads_with_first = format.pads_with_first_column,
                                                 .starts = starts.data(),
                                                 .narrow = indices.data_if<i32>(),
                                                 .wide = indices.data_if<i64>(),
                                                 .stride = indices.view().row_stride,
                                                 .base = format.index_base,
                                                 .row_indices = listed.rows.data(),
                                                 .columns = listed.columns.data(),
                                                 .places = listed.places.data(),
                                                 .kept = kept.data(),
                                                 .fault = fault[0]},
              listing_cost);
  counts_to_offsets(queue, kept.data(), count);
  if (fault.read().front()) {
    refuse_columns(format, indices_on_host(queue, starts.view().c_view()), indices_on_host(queue, arrays.col_indices));
  }
  if (const Index entries = queue.read(kept.data() + count); entries < count) {
    const Array<I> which = marked_positions(queue, kept, entries);
    for (Array<I>* array : {&listed.rows, &listed.columns, &listed.places}) {
      *array = gathered(queue, *array, which, entries);
    }
  }
  return listed;
}

template <class I>
AssembledPattern<I> read_strips(Queue& queue, const Format& format, const gabbro_sparse_arrays& arrays) {
  Listed<I> listed = list_entries<I>(queue, format, arrays);
  const Index entries = listed.places.size();
  AssembledPattern<I> pattern = assemble_pattern<I>(queue, {.rows = format.rows,
                                                            .cols = format.cols,
                                                            .count = entries,
                                                            .row_data = VectorView<const I>(listed.rows.view()),
                                                            .columns = VectorView<const I>(listed.columns.view())});
  ValueMap<I>& map = pattern.map;
  map.inputs = arrays.values.size;
  map.source = map.source.size() == 0 ? std::move(listed.places) : gathered(queue, listed.places, map.source, entries);
  return pattern;
}

template <class I>
AssembledPattern<I> read_csc(Queue& queue, const Format& format, const gabbro_sparse_arrays& arrays) {
  const Index count = arrays.values.size;
  const Index base = format.index_base;
  const Array<I> offsets = loaded<I>(
      queue, arrays.offsets, {.name = "offsets", .counted = "entries", .count = count, .base = base, .offset_step = 1});
  Array<I> rows = loaded<I>(queue, arrays.row_indices,
                            {.name = "row_indices", .counted = "rows", .count = format.rows, .base = base});
  return sort_and_merge(queue, std::move(rows), rows_of_entries(queue, offsets, count), format.rows, format.cols);
}

}  // namespace

template <class I>
AssembledPattern<I> read_format(Queue& queue, const Format& format, const gabbro_sparse_arrays& arrays) {
  if (format.blocked() || format.padded()) return read_strips<I>(queue, format, arrays);
  if (format.format == GABBRO_SPARSE_CSC) return read_csc<I>(queue, format, arrays);
  const bool triplets = format.format == GABBRO_SPARSE_COO;
  return assemble_pattern<I>(queue, {.rows = format.rows,
                                     .cols = format.cols,
                                     .count = arrays.values.size,
                                     .form = triplets ? RowForm::indices : RowForm::offsets,
                                     .row_data = index_view(triplets ? arrays.row_indices : arrays.offsets),
                                     .columns = index_view(arrays.col_indices),
                                     .base = format.index_base});
}

template AssembledPattern<i32> read_format(Queue&, const Format&, const gabbro_sparse_arrays&);
template AssembledPattern<i64> read_format(Queue&, const Format&, const gabbro_sparse_arrays&);

}  // namespace gabbro::impl
