// Describes a fault in the caller's indices. Only refused input comes here, so the search runs on the host.
#include <algorithm>
#include <string>
#include <vector>

#include "core/copy.hpp"
#include "sparse/assemble_input.hpp"

namespace gabbro::impl {
namespace {

// Calls visit(position, value) for each element in turn.
template <class Visit>
void for_each_index(Queue& queue, const IndexView& view, Visit visit) {
  constexpr Index piece_size = Index{1} << 20;
  std::visit(
      [&]<class Given>(VectorView<const Given> given) {
        std::vector<Given> piece;
        for (Index position = 0; position < given.size();) {
          const Index count = std::min(piece_size, given.size() - position);
          piece.resize(static_cast<std::size_t>(count));
          copy(queue, given.slice(position, count), VectorView<Given>(piece));
          for (const Index value : piece) visit(position++, value);
        }
      },
      view);
}

std::string base_hint(int base) { return text(". If the arrays count from ", base, ", set index_base to ", base); }

// `what` is "row" or "column", of which the matrix has `size`.
void refuse_out_of_range(Queue& queue, const IndexView& indices, const char* name, const char* what, Index size,
                         int base) {
  const auto inside = [size](Index value, int from) { return value >= from && value - from < size; };
  const int other_base = 1 - base;
  bool other_base_fits = true;
  std::string fault;
  for_each_index(queue, indices, [&](Index position, Index value) {
    other_base_fits = other_base_fits && inside(value, other_base);
    if (fault.empty() && !inside(value, base)) fault = text(name, "[", position, "] is ", value);
  });
  if (fault.empty()) return;
  require(size > 0, fault, ", but the matrix has no ", what, "s");
  fail(Status::invalid_argument, fault, ", but a ", what, " index must be from ", base, " to ", size - 1 + base,
       other_base_fits ? base_hint(other_base) : "");
}

void refuse_bad_offsets(Queue& queue, const GivenIndices& given) {
  const Index end = given.count + given.base;
  const int other_base = 1 - given.base;
  Index previous = 0;
  for_each_index(queue, given.row_data, [&](Index position, Index value) {
    const auto refuse = [&](const auto&... why) {
      fail(Status::invalid_argument, "row_offsets[", position, "] is ", value, ", but ", why...);
    };
    if (position == 0 && value != given.base) {
      refuse("the offsets must start at ", given.base, value == other_base ? base_hint(other_base) : "");
    }
    if (value < previous) refuse("the offsets must not decrease, and the one before it is ", previous);
    if (position == given.rows && value != end) {
      refuse("the offsets must end at ", end, ", as there are ", given.count, " entries");
    }
    if (value > end)
      refuse("an offset must be from ", given.base, " to ", end, ", as there are ", given.count, " entries");
    previous = value;
  });
}

}  // namespace

void refuse_indices(Queue& queue, const GivenIndices& given) {
  if (given.form == RowForm::offsets) {
    refuse_bad_offsets(queue, given);
  } else {
    refuse_out_of_range(queue, given.row_data, "row_indices", "row", given.rows, given.base);
  }
  refuse_out_of_range(queue, given.columns, "col_indices", "column", given.cols, given.base);
  fail(Status::invalid_argument, "the indices changed while they were being read; finish writing them before the call");
}

}  // namespace gabbro::impl
