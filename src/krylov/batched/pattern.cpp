#include "krylov/batched/pattern.hpp"

#include <algorithm>
#include <utility>

namespace gabbro::impl::batched {
namespace {

std::vector<i32> fetch(Queue& queue, const Array<i32>& array) {
  std::vector<i32> host(static_cast<std::size_t>(array.size()));
  if (!host.empty()) queue.download(array.data(), host.data(), array.size());
  return host;
}

SharedPattern sorted_and_summed(const std::vector<i32>& offsets, const std::vector<i32>& columns) {
  constexpr i32 no_source = -1;
  SharedPattern pattern;
  pattern.given = static_cast<i32>(columns.size());
  pattern.offsets.push_back(0);
  std::vector<std::pair<i32, i32>> row;  // Columns and sources.
  for (i32 i = 0; i + 1 < std::ssize(offsets); ++i) {
    row.assign(1, {i, no_source});
    for (i32 source = offsets[i]; source < offsets[i + 1]; ++source) row.emplace_back(columns[source], source);
    std::ranges::sort(row);
    for (i32 previous = -1; const auto& [column, source] : row) {
      if (column != std::exchange(previous, column)) {
        pattern.columns.push_back(column);
        pattern.starts.push_back(static_cast<i32>(pattern.sources.size()));
      }
      if (source != no_source) pattern.sources.push_back(source);
    }
    pattern.offsets.push_back(static_cast<i32>(pattern.columns.size()));
  }
  pattern.starts.push_back(pattern.given);
  if (pattern.offsets == offsets && pattern.columns == columns) {
    pattern.starts.clear();
    pattern.sources.clear();
  }
  return pattern;
}

void assign_slots(SharedPattern& pattern, bool side_by_side) {
  const auto order = static_cast<i32>(pattern.offsets.size() - 1);
  const Index entries = std::ssize(pattern.columns);
  Index longest = 0;
  for (i32 i = 0; i < order; ++i) longest = std::max<Index>(longest, pattern.offsets[i + 1] - pattern.offsets[i]);
  const bool interleaved = side_by_side && longest * order <= entries + entries / 3;
  pattern.slot_step = interleaved ? order : 1;
  pattern.column_of_slot.resize(static_cast<std::size_t>(interleaved ? longest * order : entries));
  for (i32 i = 0; i < order; ++i) {
    const i32 first = interleaved ? i : pattern.offsets[i];
    RowSlots row{.first = first, .end = first, .diagonal = 0};
    for (i32 k = pattern.offsets[i]; k < pattern.offsets[i + 1]; ++k, row.end += pattern.slot_step) {
      if (pattern.columns[k] == i) row.diagonal = row.end;
      pattern.slot_of_entry.push_back(row.end);
      pattern.column_of_slot[row.end] = pattern.columns[k];
    }
    pattern.rows.push_back(row);
  }
}

}  // namespace

SharedPattern analyse_pattern(Queue& queue, const GivenIndices& given, bool side_by_side) {
  // With the absent diagonal entries and the padding, slots then have 32 bits.
  constexpr Index most = Index{1} << 29;
  require(std::max(given.rows, given.count) <= most, "the pattern has order ", given.rows, " and ", given.count,
          " entries, but neither may be above ", most, ". Give a system this large a Solver of its own");
  const CheckedIndices<i32> checked = check_indices<i32>(queue, given);
  SharedPattern pattern = sorted_and_summed(fetch(queue, checked.row_data), fetch(queue, checked.columns));
  assign_slots(pattern, side_by_side);
  return pattern;
}

}  // namespace gabbro::impl::batched
