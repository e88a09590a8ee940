#include "sparse/across/assemble.hpp"

#include <algorithm>
#include <limits>

#include "sparse/across/share.hpp"

namespace gabbro::impl {
namespace {

// Reads a list on the device in order, so that the host holds only a piece of it.
class Reader {
 public:
  Reader(Queue& queue, Array<i64> list) : queue_(queue), list_(std::move(list)) {}

  i64 next() {
    if (place_ == piece_.size()) {
      piece_.resize(std::min(list_.size() - fetched_, Index{1} << 16));
      queue_.download(list_.data() + fetched_, piece_.data(), std::ssize(piece_));
      fetched_ += std::ssize(piece_);
      place_ = 0;
    }
    return piece_[place_++];
  }

 private:
  Queue& queue_;
  Array<i64> list_;
  Index fetched_ = 0;
  std::vector<i64> piece_;
  std::size_t place_ = 0;
};

// Some of the caller's entries.
struct Selection {
  RowForm form = RowForm::indices;
  std::vector<i32> row_data{};
  std::vector<i32> columns{};
  std::vector<i32> positions{};
};

AssembledPattern<i32> assemble_selection(Queue& queue, Index rows, Index cols, Selection chosen, Index inputs) {
  const Index count = std::ssize(chosen.positions);
  AssembledPattern<i32> pattern = assemble_pattern<i32>(queue, {.rows = rows,
                                                                .cols = cols,
                                                                .count = count,
                                                                .form = chosen.form,
                                                                .row_data = VectorView<const i32>(chosen.row_data),
                                                                .columns = VectorView<const i32>(chosen.columns)});
  chosen = {.positions = std::move(chosen.positions)};  // The rest has served, and makes room.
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
  Selection own{given.form};
  Selection coupling;
  std::vector<Index> coupled_rows;
  std::vector<Index> coupled_columns;
  {
    CheckedIndices<i64> checked = check_indices<i64>(queue, given);
    own.row_data.reserve(checked.row_data.size());
    own.columns.reserve(given.count);
    own.positions.reserve(given.count);
    Reader row_data(queue, std::move(checked.row_data));
    Reader columns(queue, std::move(checked.columns));
    const Index first = partition.first();
    const Index rows = partition.rows();
    const auto deal = [&](i32 k, Index row) {
      if (const Index column = columns.next(); column >= first && column - first < rows) {
        if (!by_offsets) own.row_data.push_back(static_cast<i32>(row));
        own.columns.push_back(static_cast<i32>(column - first));
        own.positions.push_back(k);
      } else {
        coupled_rows.push_back(row);
        coupled_columns.push_back(column);
        coupling.positions.push_back(k);
      }
    };
    if (by_offsets) {
      i32 k = 0;
      for (Index next_row = 0; next_row <= rows; ++next_row) {
        for (const Index end = row_data.next(); k < end; ++k) deal(k, next_row - 1);
        own.row_data.push_back(static_cast<i32>(own.columns.size()));
      }
    } else {
      for (i32 k = 0; k < given.count; ++k) {
        const Index row = row_data.next() - first;
        if (row < 0 || row >= rows) refuse_row(partition, k, row + first, given.base);
        deal(k, row);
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
  coupling.row_data = renumber(coupled_rows);
  coupling.columns = renumber(coupled_columns);
  std::vector<i32> narrow_rows(coupled_rows.size());
  for (std::size_t k = 0; k < narrow_rows.size(); ++k) narrow_rows[k] = static_cast<i32>(coupled_rows[k]);
  return {assemble_selection(queue, partition.rows(), partition.rows(), std::move(own), given.count),
          assemble_selection(queue, std::ssize(coupled_rows), std::ssize(coupled_columns), std::move(coupling),
                             given.count),
          to_device(queue, narrow_rows), std::move(coupled_columns)};
}

}  // namespace gabbro::impl
