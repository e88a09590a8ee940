#include "precond/multigrid/aggregate.hpp"

#include <numeric>

#include "core/copy.hpp"
#include "core/flags.hpp"
#include "core/scan.hpp"
#include "core/sort.hpp"
#include "runtime/launch.hpp"
#include "sparse/spgemm/spgemm.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(aggregate);

namespace multigrid {
namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(aggregate, float, i32);
#include "precond/multigrid/aggregate.cl"
};

template <class Kernel>
Index for_each_node(Queue& queue, const Links& links, Kernel kernel) {
  kernel.n = links.rows;
  kernel.offsets = links.offsets.data();
  kernel.columns = links.columns.data();
  kernel.links = links.values.data();
  return launch_over(queue, links.rows, kernel, pattern_of(links).mean_length() + 1);
}

// step k / divisor for each k below n.
Array<i32> ramp(Queue& queue, Index n, Index step, Index divisor) {
  Array<i32> numbers(queue, n);
  launch_over(queue, n,
              Kernels::map_indices{
                  .n = n, .step = static_cast<i32>(step), .divisor = static_cast<i32>(divisor), .to = numbers.data()});
  return numbers;
}

// Each root's aggregate, and -1 for the other nodes.
Array<i32> number_roots(Queue& queue, const Links& marked, Index& count) {
  const Index n = marked.rows;
  const Array<u32> keys(queue, n);
  const Array<u32> nearby(queue, n);
  for_each_node(queue, marked, Kernels::draw_keys{.keys = keys.data(), .nearby = nearby.data()});
  const auto round = [&](Pointer<i32> undecided) {
    for_each_node(queue, marked, Kernels::spread_keys{.keys = keys.data(), .nearby = nearby.data()});
    for_each_node(queue, marked,
                  Kernels::choose_roots{.nearby = nearby.data(), .keys = keys.data(), .undecided = undecided});
  };
  for (bool more = true; more;) {
    const Flags<1> undecided(queue);
    round({});
    round({});
    round(undecided[0]);
    more = undecided.read()[0];
  }
  Array<i32> numbers(queue, n + 1);
  launch_over(queue, n, Kernels::number_roots{.n = n, .keys = keys.data(), .summed = 0, .numbers = numbers.data()});
  counts_to_offsets(queue, numbers.data(), n);
  count = queue.read(numbers.data() + n);
  launch_over(queue, n, Kernels::number_roots{.n = n, .keys = keys.data(), .summed = 1, .numbers = numbers.data()});
  return numbers;
}

}  // namespace

Links links_of_nodes(Queue& queue, const Links& links, Index block_size) {
  const Index n = links.rows;
  const Index nodes = n / block_size;
  const Array<float> ones(queue, n);
  fill(queue, 1, ones.view());
  const Links gather{nodes, n, ramp(queue, nodes + 1, block_size, 1), ramp(queue, n, 1, 1), ones.borrow(), {}};
  const Links spread{n, nodes, ramp(queue, n + 1, 1, 1), ramp(queue, n, 1, block_size), ones.borrow(), {}};
  return sparse_product(queue, sparse_product(queue, gather, links), spread);
}

double one_sidedness(Queue& queue, const Links& links) {
  const Array<float> partials(queue, 2 * max_groups);
  const Index groups = for_each_node(
      queue, links, Kernels::compare_reverses{.gaps = partials.data(), .totals = partials.data() + max_groups});
  const auto total = [&](Index first) {
    const std::vector<float> parts = to_host(queue, Array<float>::borrow(partials.data() + first, groups));
    return std::accumulate(parts.begin(), parts.end(), 0.0);
  };
  const double gap = total(0);
  return gap > 0 ? gap / total(max_groups) : 0;
}

void mark_weak_links(Queue& queue, const Links& links, double share) {
  const Array<float> strongest(queue, links.cols);
  queue.zero(strongest.data() + links.rows, links.cols - links.rows);
  for_each_node(queue, links, Kernels::find_strongest{.strongest = strongest.data()});
  for_each_node(queue, links, Kernels::mark_weak{.share = static_cast<float>(share), .strongest = strongest.data()});
}

Aggregates aggregate(Queue& queue, const Links& marked) {
  const Index n = marked.rows;
  Aggregates result;
  result.of_nodes = number_roots(queue, marked, result.count);
  Array<i32> other(queue, n + 1);
  // Two steps reach every node that has a strong link.
  for (const i32 by_weak_too : {0, 0, 1, 1}) {
    for_each_node(
        queue, marked,
        Kernels::join_neighbours{.by_weak_too = by_weak_too, .before = result.of_nodes.data(), .after = other.data()});
    std::swap(result.of_nodes, other);
  }
  other = {queue, n};
  result.offsets = {queue, result.count + 1};
  queue.zero(result.offsets.data(), result.count + 1);
  launch_over(queue, n,
              Kernels::count_members{.n = n,
                                     .count = static_cast<i32>(result.count),
                                     .aggregates = result.of_nodes.data(),
                                     .sizes = result.offsets.data(),
                                     .keys = other.data()});
  counts_to_offsets(queue, result.offsets.data(), result.count);
  result.members = sort_keys(queue, other, result.count + 1);
  return result;
}

void shift_indices(Queue& queue, const Array<i32>& from, Index shift, Pointer<i32> to) {
  launch_over(queue, from.size(),
              Kernels::map_indices{
                  .n = from.size(), .from = from.data(), .divisor = 1, .shift = static_cast<i32>(shift), .to = to});
}

}  // namespace multigrid
}  // namespace gabbro::impl
