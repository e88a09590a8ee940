// The levels of divide and conquer, from blocks of order 1 up, and their values.
#include "dense/divide/divide.hpp"

#include <limits>
#include <vector>

#include "dense/divide/products.hpp"

namespace gabbro::impl::dense {
namespace {

// Larger blocks start on multiples of this, which the products load fastest.
constexpr i32 aligned_rows = 16;

// The last has one block, and merges nothing.
template <class R>
std::vector<MergeLevel<R>> levels_of(Index order, Pointer<R> reals, Pointer<i32> integers) {
  const auto n = static_cast<i32>(order);
  std::vector<MergeLevel<R>> levels;
  const auto add = [&](i32 unit, Index halves) {
    levels.push_back({n, unit, static_cast<i32>(divide_up(n, unit)), static_cast<i32>(halves), reals, integers,
                      integers + order * DivideKernels<R>::integer_lists});
  };
  for (i32 unit = 1; unit < std::min(n, aligned_rows); unit *= 2) add(unit, divide_up(n, unit));
  for (i32 halves = power_reaching(divide_up(n, aligned_rows), n); halves > 0; halves /= 2) add(aligned_rows, halves);
  return levels;
}

template <class R, class Kernel>
void launch_teams(Queue& queue, const MergeLevel<R>& level, Kernel kernel) {
  constexpr Index most_lanes = 32;
  constexpr Index least_terms_each = 8;
  const DeviceTraits& traits = queue.traits();
  const Index terms = 2 * level.largest_half();
  const Index shared_bytes = Index{sizeof(R)} * DivideKernels<R>::most_team_values * traits.group_size;
  const Index lanes = shared_bytes <= traits.shared_bytes ? std::min<Index>(most_lanes, traits.group_size) : 1;
  kernel.lanes = power_reaching(terms / least_terms_each, lanes);
  const Index groups = traits.backend == Backend::cpu ? groups_for<Kernel>(queue, level.n, 8 * terms)
                                                      : divide_up(level.n, traits.group_size / kernel.lanes);
  launch(queue, {.groups = groups, .shared_bytes = kernel.lanes > 1 ? shared_bytes : 0}, level.given_to(kernel));
}

template <class R>
void merge_values(Queue& queue, const MergeLevel<R>& level, Pointer<const R> beside, Pointer<i32> failed) {
  using Kernels = DivideKernels<R>;
  constexpr Index staged_bytes = Kernels::staged_reals * sizeof(R) + sizeof(i32);
  const Index tile = std::min({Index{256}, 2 * level.largest_half(), queue.traits().shared_bytes / staged_bytes});
  launch_teams(queue, level, typename Kernels::sort_columns{});
  launch(queue, {.groups = level.merges(), .shared_bytes = tile * staged_bytes},
         level.given_to(typename Kernels::deflate{.beside = beside, .tile = static_cast<i32>(tile)}));
  launch_teams(queue, level, typename Kernels::find_roots{.beside = beside, .failed = failed});
  launch_teams(queue, level, typename Kernels::fit_weights{});
  launch_teams(queue, level, typename Kernels::measure_roots{.failed = failed});
}

// An R is at most the bound exactly if it is at most this.
template <class R>
R rounded_down(double bound) {
  constexpr R infinity = std::numeric_limits<R>::infinity();
  if (bound < -largest_of<R>) return -infinity;
  const auto nearest = static_cast<R>(std::min<double>(bound, largest_of<R>));
  return nearest > bound ? std::nextafter(nearest, -infinity) : nearest;
}

}  // namespace

// The last merge's vectors wait until it is known which are wanted.
template <class R>
DivideAndConquer<R>::DivideAndConquer(Queue& queue, Index n, Pointer<const R> diagonal, Pointer<const R> beside,
                                      Pointer<R> values, bool with_vectors)
    : queue_(queue),
      n_(n),
      reals_(queue, n * DivideKernels<R>::real_lists),
      integers_(queue, n * DivideKernels<R>::integer_lists + divide_up(n, 2) * DivideKernels<R>::counts_each),
      failed_(queue, 1) {
  using Kernels = DivideKernels<R>;
  const auto levels = levels_of(n, reals_.data(), integers_.data());
  const std::size_t merging = levels.size() - 1;
  const MergeLevel<R>& whole = levels.back();
  if (with_vectors) vectors_ = std::make_unique<MergedVectors<R>>(queue, levels[n > 1 ? merging - 1 : 0]);
  queue.zero(failed_.data(), 1);
  launch_over(queue, n,
              whole.given_to(typename Kernels::tear{.diagonal = diagonal, .beside = beside, .failed = failed_.data()}));
  for (std::size_t k = 0; k < merging; ++k) {
    merge_values(queue, levels[k], beside, failed_.data());
    if (with_vectors && k + 1 < merging) vectors_->merge(levels[k], {0, n});
  }
  launch_teams(queue, whole, typename Kernels::sort_columns{});
  launch_over(queue, n, whole.given_to(typename Kernels::list_in_order{.sorted = values}));
}

template <class R>
DivideAndConquer<R>::~DivideAndConquer() = default;

template <class R>
void DivideAndConquer<R>::take_vectors(Positions wanted, const gabbro_matrix_view& z) {
  const std::unique_ptr<MergedVectors<R>> vectors = std::move(vectors_);
  if (!vectors) fail(Status::internal_error, "divide and conquer has no vectors to give");
  const auto levels = levels_of(n_, reals_.data(), integers_.data());
  if (n_ > 1) vectors->merge(levels[levels.size() - 2], wanted);
  vectors->pick(levels.back(), wanted, z);
}

template <class R>
std::optional<Positions> restore_values(Queue& queue, Index n, Pointer<const R> scaled, int exponent, Pointer<R> values,
                                        double low, double high) {
  std::array<i32, 3> found{};
  const Array<i32> findings(queue, std::ssize(found));
  queue.zero(findings.data(), findings.size());
  launch_over(queue, n,
              typename DivideKernels<R>::restore_values{.n = n,
                                                        .scaled = scaled,
                                                        .exponent = exponent,
                                                        .low = rounded_down<R>(low),
                                                        .high = rounded_down<R>(high),
                                                        .values = values,
                                                        .findings = findings.data()});
  queue.download(findings.data(), found.data(), findings.size());
  const auto [overflowed, up_to_low, up_to_high] = found;
  if (overflowed != 0) return std::nullopt;
  return Positions{up_to_low, up_to_high - up_to_low};
}

#define GABBRO_INSTANTIATE(R)         \
  template class DivideAndConquer<R>; \
  template std::optional<Positions> restore_values(Queue&, Index, Pointer<const R>, int, Pointer<R>, double, double);
GABBRO_INSTANTIATE(float)
GABBRO_INSTANTIATE(double)

}  // namespace gabbro::impl::dense
