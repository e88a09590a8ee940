#include <bit>
#include <limits>

#include "core/copy.hpp"
#include "core/scan.hpp"
#include "runtime/launch.hpp"
#include "sparse/arithmetic/indices.hpp"
#include "sparse/formats/formats.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(format_write);

namespace {

template <class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(format_write, float, I);
#include "sparse/formats/write.cl"
};

// A search and a few divisions, in elements' work.
constexpr Index placing_cost = 32;

// How a matrix falls into strips. It is empty for the other formats.
template <class I>
struct Strips {
  Index units = 0;
  Array<I> starts;
  Array<I> block_columns;
};

// Of n lengths. The result has room for one more.
template <class I>
Array<I> longest_in_runs(Queue& queue, Index n, Index run_size, Pointer<I> offsets, Pointer<I> lengths, Index runs) {
  Array<I> longest(queue, runs + 1);
  launch_over(queue, runs,
              typename Kernels<I>::longest_in_runs{.n = n,
                                                   .runs = runs,
                                                   .run_size = run_size,
                                                   .offsets = offsets,
                                                   .lengths = lengths,
                                                   .longest = longest.data()},
              std::clamp<Index>(n, 1, run_size));
  return longest;
}

// ELL's one strip is too long for one thread, and so is taken in stages.
template <class I>
Array<I> strip_widths(Queue& queue, const Format& format, const CsrPattern<I>& a) {
  constexpr Index stage = 128;
  const Index run_size = format.strips() == 1 ? stage : format.height();
  const auto runs_of = [&](Index n) { return std::max(format.strips(), (n + run_size - 1) / run_size); };
  Array<I> widths = longest_in_runs<I>(queue, a.rows, run_size, a.offsets.data(), {}, runs_of(a.rows));
  for (Index n = runs_of(a.rows); n > format.strips(); n = runs_of(n)) {
    widths = longest_in_runs<I>(queue, n, run_size, {}, widths.data(), runs_of(n));
  }
  return widths;
}

template <class I>
Strips<I> find_strips(Queue& queue, const Format& format, const CsrPattern<I>& a) {
  if (format.padded()) {
    Array<I> starts = strip_widths(queue, format, a);
    counts_to_offsets(queue, starts.data(), format.strips());
    const Index units = queue.read(starts.data() + format.strips());
    return {units, std::move(starts), {}};
  }
  if (!format.blocked()) return {};
  const auto divided = [&](const Array<I>& indices, Index divisor) {
    return mapped<I>(queue, indices.view().c_view(), {.divisor = divisor});
  };
  Array<I> rows = divided(rows_of_entries(queue, a.offsets, a.nnz()), format.block_rows);
  AssembledPattern<I> blocks = sort_and_merge(queue, std::move(rows), divided(a.columns, format.block_cols),
                                              format.strips(), (a.cols + format.block_cols - 1) / format.block_cols);
  const Index units = blocks.columns.size();
  return {units, std::move(blocks.offsets), std::move(blocks.columns)};
}

gabbro_format_sizes sizes_of(const Format& format, Index nnz, Index units) {
  constexpr std::size_t size = sizeof(gabbro_format_sizes);
  if (format.format == GABBRO_SPARSE_COO) return {size, 0, nnz, nnz, nnz};
  if (format.format == GABBRO_SPARSE_CSR) return {size, format.rows + 1, 0, nnz, nnz};
  if (format.format == GABBRO_SPARSE_CSC) return {size, format.cols + 1, nnz, 0, nnz};
  if (units > (Index{1} << 56) / format.unit_values()) {
    fail(Status::out_of_memory, "with its padding, the matrix has ", units, " times ", format.unit_values(),
         " values, which is beyond any memory");
  }
  const Index values = units * format.unit_values();
  const Index offsets = format.format == GABBRO_SPARSE_ELL ? 0 : format.strips() + 1;
  return {size, offsets, 0, format.blocked() ? units : values, values};
}

void check_room(const Format& format, const gabbro_format_sizes& sizes, Index last_offset,
                const gabbro_sparse_arrays& arrays) {
  const auto check = [&](const gabbro_vector_view& view, const char* name, Index size, Index largest) {
    if (view.type == 0) return;
    require(view.size == size, name, " has ", view.size, " elements, but must have ", size);
    require(view.type != GABBRO_INT32 || size == 0 || largest + format.index_base <= std::numeric_limits<i32>::max(),
            name, " holds int32, but must count to ", largest + format.index_base, "; use int64");
  };
  check(arrays.offsets, "offsets", sizes.offsets, last_offset);
  check(arrays.row_indices, "row_indices", sizes.row_indices, format.rows - 1);
  check(arrays.col_indices, "col_indices", sizes.col_indices, (format.cols - 1) / format.unit_cols());
  check(arrays.values, "values", sizes.values, 0);
}

template <class I>
class Writer {
 public:
  Writer(Queue& queue, const Format& format, const CsrPattern<I>& a, const gabbro_vector_view& values,
         Index value_bytes, const gabbro_sparse_arrays& arrays)
      : queue_(queue), format_(format), a_(a), values_(values), value_bytes_(value_bytes), to_(arrays) {}

  void write() const {
    const Strips<I> strips = find_strips(queue_, format_, a_);
    const bool in_strips = format_.blocked() || format_.padded();
    check_room(format_, sizes_of(format_, a_.nnz(), strips.units),
               in_strips ? strips.units * format_.offset_step() : a_.nnz(), to_);
    if (in_strips) return write_strips(strips);
    if (format_.format == GABBRO_SPARSE_CSC) {
      const AssembledPattern<I> transposed = transpose_pattern(queue_, a_.offsets, a_.columns, a_.cols);
      write_indices(transposed.offsets, to_.offsets);
      write_indices(transposed.columns, to_.row_indices);
      return write_values(transposed.map.source.data(), {});
    }
    if (to_.row_indices.size > 0) write_indices(rows_of_entries(queue_, a_.offsets, a_.nnz()), to_.row_indices);
    write_indices(a_.offsets, to_.offsets);
    write_indices(a_.columns, to_.col_indices);
    write_values({}, {});
  }

 private:
  void write_indices(const Array<I>& from, const gabbro_vector_view& to, Index factor = 1) const {
    if (to.size > 0) map_indices(queue_, from.view().c_view(), {.factor = factor, .shift = format_.index_base}, to);
  }

  void write_values(Pointer<I> source, Pointer<i64> places) const {
    const gabbro_vector_view& given = to_.values;
    if (given.size == 0) return;
    const Reachable to(queue_, {given.type, given.data, given.size, 1, given.stride, 0}, value_bytes_);
    const Index stride = given.size > 1 ? to.view().row_stride : 1;
    if (given.size > a_.nnz()) {
      Complex<double> zero{};
      fill_elements(queue_, Pointer(&zero).address(), {given.type, to.view().data, given.size, stride});
    }
    const Index words = value_bytes_ / Index{sizeof(i32)};
    launch_over(queue_, a_.nnz() * words,
                typename Kernels<I>::move_values{.n = a_.nnz(),
                                                 .word_bits = std::countr_zero(static_cast<u64>(words)),
                                                 .source = source,
                                                 .from = Pointer<const i32>(values_.data),
                                                 .places = places,
                                                 .to = to.data<i32>(),
                                                 .stride = stride});
    to.write_back();
  }

  void write_strips(const Strips<I>& strips) const {
    const Array<I> slot_columns(queue_, format_.padded() ? to_.col_indices.size : 0);
    fill<I>(queue_, format_.pads_with_first_column != 0 ? 0 : -1, slot_columns.view());
    const Array<I> rows = rows_of_entries(queue_, a_.offsets, a_.nnz());
    const Array<i64> places(queue_, a_.nnz());
    launch_over(queue_, a_.nnz(),
                typename Kernels<I>::place_entries{.nnz = a_.nnz(),
                                                   .offsets = a_.offsets.data(),
                                                   .rows = rows.data(),
                                                   .columns = a_.columns.data(),
                                                   .height = format_.height(),
                                                   .unit_cols = format_.unit_cols(),
                                                   .by_rows = format_.units_by_rows() ? 1 : 0,
                                                   .starts = strips.starts.data(),
                                                   .block_columns = strips.block_columns.data(),
                                                   .slot_columns = slot_columns.data(),
                                                   .places = places.data()},
                placing_cost);
    write_indices(strips.starts, to_.offsets, format_.offset_step());
    write_indices(format_.padded() ? slot_columns : strips.block_columns, to_.col_indices);
    write_values({}, places.data());
  }

  Queue& queue_;
  const Format& format_;
  const CsrPattern<I>& a_;
  const gabbro_vector_view& values_;
  Index value_bytes_;
  const gabbro_sparse_arrays& to_;
};

}  // namespace

gabbro_format_sizes format_sizes(Queue& queue, const Format& format, const AnyPattern& a) {
  return std::visit([&](const auto& csr) { return sizes_of(format, csr.nnz(), find_strips(queue, format, csr).units); },
                    a);
}

void write_format(Queue& queue, const Format& format, const AnyPattern& a, const gabbro_vector_view& values,
                  Index value_bytes, const gabbro_sparse_arrays& arrays) {
  std::visit([&](const auto& csr) { Writer(queue, format, csr, values, value_bytes, arrays).write(); }, a);
}

}  // namespace gabbro::impl
