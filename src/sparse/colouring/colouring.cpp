#include "sparse/colouring/colouring.hpp"

#include <algorithm>
#include <vector>

#include "core/flags.hpp"
#include "runtime/launch.hpp"
#include "sparse/assemble_pattern.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(colouring);

namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(colouring, float, i32);
#include "sparse/colouring/colouring.cl"
};

struct Graph {
  const Array<i32>& offsets;
  const Array<i32>& columns;
  AssembledPattern<i32> mirror{};  // Empty if the pattern is symmetric.

  [[nodiscard]] Index order() const { return offsets.size() - 1; }
};

bool is_symmetric(Queue& queue, const Graph& graph) {
  constexpr Index search_cost = 8;
  const Flags<1> found(queue);
  launch_over(
      queue, graph.order(),
      Kernels::find_one_way_link{
          .n = graph.order(), .offsets = graph.offsets.data(), .columns = graph.columns.data(), .found = found[0]},
      1 + search_cost * graph.columns.size() / graph.order());
  return !found.read().front();
}

// One pass in the rows' own order, which on a grid finds the fewest colours.
Colouring colour_in_order(Queue& queue, const Graph& graph) {
  Colouring result{Array<i32>(queue, graph.order())};
  queue.finish();
  i32* const colours = result.colours.data().raw();
  std::vector<i32> barred_for;  // For each colour, the last row that had a neighbour of it.
  for (i32 row = 0; row < graph.order(); ++row) {
    const auto bar_earlier = [&](const i32* offsets, const i32* columns) {
      for (i32 k = offsets[row]; k < offsets[row + 1] && columns[k] < row; ++k) barred_for[colours[columns[k]]] = row;
    };
    bar_earlier(graph.offsets.data().raw(), graph.columns.data().raw());
    if (graph.mirror.offsets.size() > 0)
      bar_earlier(graph.mirror.offsets.data().raw(), graph.mirror.columns.data().raw());
    colours[row] =
        static_cast<i32>(std::ranges::find_if(barred_for, [&](i32 last) { return last != row; }) - barred_for.begin());
    if (colours[row] == std::ssize(barred_for)) barred_for.push_back(-1);
  }
  result.count = std::ssize(barred_for);
  return result;
}

Colouring colour_in_rounds(Queue& queue, const Graph& graph) {
  constexpr int rounds_between_looks = 8;
  const Index n = graph.order();
  Array<i32> before(queue, n);
  Array<i32> after(queue, n);
  const Array<i32> used(queue, n);
  queue.zero(used.data(), n);
  Kernels::colour_round round{.n = n,
                              .offsets = graph.offsets.data(),
                              .columns = graph.columns.data(),
                              .mirror_offsets = graph.mirror.offsets.data(),
                              .mirror_columns = graph.mirror.columns.data(),
                              .used = used.data()};
  Index rounds = 0;
  for (bool unfinished = true; unfinished; rounds += rounds_between_looks) {
    const Flags<1> waiting(queue);
    for (int left = rounds_between_looks; left > 0; --left) {
      round.after = after.data();
      round.waiting = left == 1 ? waiting[0] : Pointer<i32>{};
      launch_over(queue, n, round);
      std::swap(before, after);
      round.before = before.data();
    }
    unfinished = waiting.read().front();
  }
  // A round adds at most one colour.
  std::vector<i32> marks(static_cast<std::size_t>(std::min(n, rounds)));
  queue.download(used.data(), marks.data(), std::ssize(marks));
  return {std::move(before), std::ranges::count(marks, 1)};
}

}  // namespace

Colouring colour_rows(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns) {
  Graph graph{offsets, columns};
  if (graph.order() == 0) return {};
  if (!is_symmetric(queue, graph)) {
    graph.mirror = transpose_pattern(queue, offsets, columns, graph.order());
    graph.mirror.map = {};
  }
  return queue.traits().backend == Backend::cpu ? colour_in_order(queue, graph) : colour_in_rounds(queue, graph);
}

}  // namespace gabbro::impl
