#include "sparse/across/assemble.hpp"

#include <limits>

#include "sparse/across/share.hpp"

namespace gabbro::impl {
namespace {

// Some of the caller's entries.
struct Selection {
  std::vector<i32> rows;
  std::vector<i32> columns;
  std::vector<i32> positions;
};

AssembledPattern<i32> assemble_selection(Queue& queue, Index rows, Index cols, const Selection& chosen, Index inputs) {
  const Index count = std::ssize(chosen.positions);
  AssembledPattern<i32> pattern = assemble_pattern<i32>(queue, {.rows = rows,
                                                                .cols = cols,
                                                                .count = count,
                                                                .row_data = VectorView<const i32>(chosen.rows),
                                                                .columns = VectorView<const i32>(chosen.columns)});
  pattern.map.inputs = inputs;
  if (count == inputs) return pattern;
  Array<i32>& source = pattern.map.source;
  Array<i32> positions = to_device(queue, chosen.positions);
  source = source.size() == 0 ? std::move(positions) : gathered(queue, positions, source, count);
  return pattern;
}

[[noreturn]] void refuse_row(const Partition& partition, Index position, Index row, int base) {
  fail(Status::invalid_argument, "row_indices[", position, "] is ", row + base, ", which is a row of rank ",
       partition.owner(row), ". This rank has ",
       partition.rows() == 0
           ? "none"
           : text("rows ", partition.first() + base, " to ", partition.first() + partition.rows() - 1 + base),
       "; give each entry to the rank that has its row");
}

}  // namespace

SplitPattern split_pattern(Queue& queue, const Partition& partition, GivenIndices given) {
  const bool by_offsets = given.form == RowForm::offsets;
  if (partition.rows() + given.count >= std::numeric_limits<i32>::max()) {
    fail(Status::unsupported, "it has ", partition.rows(), " rows and ", given.count,
         " entries, but a rank must have fewer than 2^31 of both together. Use more ranks");
  }
  given.rows = by_offsets ? partition.rows() : partition.order();
  given.cols = partition.order();
  Selection own;
  Selection coupling;
  std::vector<Index> coupled_rows;
  std::vector<Index> coupled_columns;
  {
    CheckedIndices<i64> checked = check_indices<i64>(queue, given);
    const std::vector<i64> row_data = to_host(queue, std::exchange(checked.row_data, {}));
    const std::vector<i64> columns = to_host(queue, std::exchange(checked.columns, {}));
    for (std::vector<i32>* list : {&own.rows, &own.columns, &own.positions}) list->reserve(columns.size());
    const Index first = partition.first();
    const Index rows = partition.rows();
    Index row = 0;
    for (i32 k = 0; k < given.count; ++k) {
      while (by_offsets && row_data[row + 1] <= k) ++row;
      if (!by_offsets) row = row_data[k] - first;
      if (row < 0 || row >= rows) refuse_row(partition, k, row + first, given.base);
      if (columns[k] >= first && columns[k] - first < rows) {
        own.rows.push_back(static_cast<i32>(row));
        own.columns.push_back(static_cast<i32>(columns[k] - first));
        own.positions.push_back(k);
      } else {
        coupled_rows.push_back(row);
        coupled_columns.push_back(columns[k]);
        coupling.positions.push_back(k);
      }
    }
  }
  const auto renumber = [](std::vector<Index>& numbers) {
    const std::vector<Index> each = numbers;
    make_distinct(numbers);
    std::vector<i32> places(each.size());
    for (std::size_t k = 0; k < each.size(); ++k) places[k] = place_in(numbers, each[k]);
    return places;
  };
  coupling.rows = renumber(coupled_rows);
  coupling.columns = renumber(coupled_columns);
  std::vector<i32> narrow_rows(coupled_rows.size());
  for (std::size_t k = 0; k < narrow_rows.size(); ++k) narrow_rows[k] = static_cast<i32>(coupled_rows[k]);
  return {assemble_selection(queue, partition.rows(), partition.rows(), own, given.count),
          assemble_selection(queue, std::ssize(coupled_rows), std::ssize(coupled_columns), coupling, given.count),
          to_device(queue, narrow_rows), std::move(coupled_columns)};
}

}  // namespace gabbro::impl
