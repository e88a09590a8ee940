#include "precond/simple/colour_order.hpp"

#include "core/scan.hpp"
#include "core/sort.hpp"
#include "runtime/launch.hpp"
#include "sparse/narrow.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(colour_order);

namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(colour_order, float, i32);
#include "precond/simple/colour_order.cl"
};

void cut_out(Queue& queue, const AssembledPattern<i32>& whole, ColourPart& part) {
  constexpr Index search_cost = 8;
  AssembledPattern<i32>& own = part.pattern;
  own.offsets = Array<i32>(queue, part.rows + 1);
  const Array<i32> firsts(queue, part.rows);
  launch_over(queue, part.rows,
              Kernels::measure_part{.rows = part.rows,
                                    .first_col = part.first_col,
                                    .cols = part.cols,
                                    .offsets = whole.offsets.data() + part.first_row,
                                    .columns = whole.columns.data(),
                                    .firsts = firsts.data(),
                                    .counts = own.offsets.data()},
              search_cost);
  counts_to_offsets(queue, own.offsets.data(), part.rows);
  const Index nnz = queue.read(own.offsets.data() + part.rows);
  if (nnz == 0) return;
  own.columns = rows_of_entries(queue, own.offsets, nnz);
  own.map = {whole.columns.size(), Array<i32>(queue, nnz), {}};
  launch_over(queue, nnz,
              Kernels::copy_part{.nnz = nnz,
                                 .first_col = part.first_col,
                                 .firsts = firsts.data(),
                                 .columns = whole.columns.data(),
                                 .source = whole.map.source.data(),
                                 .part_offsets = own.offsets.data(),
                                 .part_columns = own.columns.data(),
                                 .part_source = own.map.source.data()});
}

}  // namespace

ColourOrder::ColourOrder(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns)
    : colouring_(colour_rows(queue, offsets, columns)), new_rows_(queue, offsets.size() - 1) {
  const Index n = new_rows_.size();
  Array<i32> sorted(queue, n);
  queue.copy(colouring_.colours.data(), sorted.data(), n);
  old_rows_ = sort_keys(queue, sorted, colours());
  launch_over(queue, n, Kernels::invert_order{.n = n, .old_rows = old_rows(), .new_rows = new_rows_.data()});
  starts_ = to_host(queue, offsets_of_rows(queue, sorted, colours()));
}

std::vector<ColourPart> ColourOrder::parts(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns,
                                           bool transposed) const {
  const Index n = new_rows_.size();
  const Index nnz = columns.size();
  AssembledPattern<i32> whole;
  {
    // Columns of one colour are in order already, so a sort by colour stands in for one by column.
    const Array<i32> rows = rows_of_entries(queue, offsets, nnz);
    const Array<i32>& across = transposed ? rows : columns;
    const Array<i32>& down = transposed ? columns : rows;
    Array<i32> keys = gathered(queue, colouring_.colours, across, nnz);
    whole.map.source = sort_keys(queue, keys, colours());
    keys = gathered(queue, new_rows_, gathered(queue, down, whole.map.source, nnz), nnz);
    sort_pairs(queue, keys, whole.map.source, n);
    whole.offsets = offsets_of_rows(queue, keys, n);
    whole.columns = gathered(queue, new_rows_, gathered(queue, across, whole.map.source, nnz), nnz);
  }
  std::vector<ColourPart> found;
  const auto add = [&](Index colour, Index first_col, Index end_col) {
    ColourPart part{starts_[colour], starts_[colour + 1] - starts_[colour], first_col, end_col - first_col, {}};
    cut_out(queue, whole, part);
    if (part.pattern.columns.size() > 0) found.push_back(std::move(part));
  };
  for (Index colour = 1; colour < colours(); ++colour) add(colour, 0, starts_[colour]);
  for (Index colour = colours() - 2; colour >= 0; --colour) add(colour, starts_[colour + 1], n);
  return found;
}

}  // namespace gabbro::impl
