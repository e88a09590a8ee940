#include "dense/large/plan.hpp"

#include <algorithm>
#include <bit>

#include "core/transfer/mover.hpp"
#include "core/transfer/room.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense::large {
namespace {

// Products are near their best at the first depth. Several devices need the balance more.
constexpr Index widest_alone = 1024;
constexpr Index widest_shared = 512;
constexpr Index narrowest_by_choice = 32;

// Each block goes to the queue that would be done with it first. The last blocks are dealt first, so that what remains
// after any step is in proportion too.
std::vector<Index> deal(const Team& team, Index blocks) {
  std::vector<Index> owners(static_cast<std::size_t>(blocks));
  std::vector<double> held(team.size());
  for (Index j = blocks - 1; j >= 0; --j) {
    std::size_t best = 0;
    for (std::size_t q = 1; q < team.size(); ++q) {
      if ((held[q] + 1) * team[best].share < (held[best] + 1) * team[q].share) best = q;
    }
    ++held[best];
    owners[j] = static_cast<Index>(best);
  }
  return owners;
}

class Planner {
 public:
  Planner(const Team& team, const Problem& problem, const std::vector<Index>& rooms, Index width)
      : team_(team), problem_(problem), plan_{problem.a.cols, problem.order(), width} {
    plan_.owners = deal(team, (plan_.cols + width - 1) / width);
    for (std::size_t q = 0; q < team.size(); ++q) {
      const Queue& queue = *team[q].queue;
      const Index slab = plan_.blocks() > 1 ? stored_bytes(queue, problem.a, problem.a.rows, width) : 0;
      const Index workspace = workspace_bytes(queue, problem, width, rooms[q]);
      const Index scalars = problem.scalar_count() * bytes_of_element(problem.scalar_type());
      const Index others = with_rounding(workspace) + slab_count * with_rounding(slab) + with_rounding(scalars) +
                           with_rounding(plan_.steps() * Index{sizeof(i32)});
      plan_.needs.push_back({.slab_bytes = slab, .workspace_bytes = workspace});
      capacities_.push_back(std::min(rooms[q] - others, queue.traits().max_alloc_bytes));
    }
  }

  // Each pass reads all that is left of it, so the passes are filled from the right.
  std::optional<Plan> fill_passes() {
    for (Index end = plan_.blocks(); end > 0; end = plan_.passes.back().first) {
      std::vector<Plan::Needs> shelves(team_.size());
      Index first = end;
      while (first > 0 && shelve(first - 1, shelves[plan_.owners[first - 1]])) --first;
      if (first == end) return std::nullopt;
      plan_.passes.push_back({first, end});
    }
    std::ranges::reverse(plan_.passes);
    return plan_;
  }

  // A slab is used once for each column on the shelf, and with too few the device waits for the link.
  [[nodiscard]] bool slabs_are_thin() const {
    const Index least_blocks = problem_.triangular() ? 5 : 12;
    return std::ranges::all_of(plan_.owners,
                               [&](Index q) { return capacities_[q] >= least_blocks * plan_.needs[q].slab_bytes; });
  }

 private:
  // Cholesky's blocks lie apart and start at the diagonal. The others' form one matrix, for wide products.
  bool shelve(Index block, Plan::Needs& shelf) {
    const Index owner = plan_.owners[block];
    const Queue& queue = *team_[owner].queue;
    const AnyView& a = problem_.a;
    shelf.shelf_cols += plan_.width_of(block);
    if (problem_.triangular()) {
      shelf.shelf_bytes += stored_bytes(queue, a, a.rows - plan_.start(block), plan_.width_of(block));
    } else {
      shelf.shelf_bytes = stored_bytes(queue, a, a.rows, shelf.shelf_cols);
    }
    Plan::Needs& needs = plan_.needs[owner];
    if (shelf.shelf_bytes > capacities_[owner] || needs.slab_bytes > queue.traits().max_alloc_bytes) return false;
    needs.shelf_cols = std::max(needs.shelf_cols, shelf.shelf_cols);
    needs.shelf_bytes = std::max(needs.shelf_bytes, shelf.shelf_bytes);
    return true;
  }

  const Team& team_;
  const Problem& problem_;
  Plan plan_;
  std::vector<Index> capacities_;
};

}  // namespace

AnyView stored_like(const Queue& queue, const AnyView& host, const gabbro_address& data, Index rows, Index cols) {
  if (lies_by_rows(host)) return {host.type, data, rows, cols, leading_for(queue, cols), 1};
  return {host.type, data, rows, cols, 1, leading_for(queue, rows)};
}

// A shorter line may have the longer pitch on the CPU, which the 16 covers.
Index stored_bytes(const Queue& queue, const AnyView& host, Index rows, Index cols) {
  const auto [length, lines] = lies_by_rows(host) ? std::pair(cols, rows) : std::pair(rows, cols);
  const Index pitch = queue.traits().backend == Backend::cpu && length >= 128 ? (length + 15) / 16 * 16 + 16
                                                                              : leading_for(queue, length);
  return (pitch * lines * scalar_bytes(host.type) + 255) / 256 * 256;
}

std::optional<Plan> make_plan(const Team& team, const Problem& problem, const std::vector<Index>& rooms) {
  const Index cols = problem.a.cols;
  if (team.size() == 1) {
    if (auto whole = Planner(team, problem, rooms, cols).fill_passes()) return whole;
  }
  const auto balanced = static_cast<Index>(std::bit_floor(static_cast<u64>(cols / (4 * std::ssize(team)))));
  const Index widest = team.size() == 1 ? widest_alone : widest_shared;
  for (Index width = std::clamp(balanced, narrowest_by_choice, widest); width > 0; width /= 2) {
    Planner planner(team, problem, rooms, width);
    auto plan = planner.fill_passes();
    if (plan && (plan->passes.size() == 1 || width <= narrowest_by_choice || planner.slabs_are_thin())) return plan;
  }
  return std::nullopt;
}

}  // namespace gabbro::impl::dense::large
