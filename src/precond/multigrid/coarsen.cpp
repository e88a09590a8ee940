#include "precond/multigrid/coarsen.hpp"

#include <limits>

#include "core/scan.hpp"
#include "precond/multigrid/aggregate.hpp"
#include "precond/multigrid/tuning.hpp"
#include "runtime/launch.hpp"
#include "sparse/assemble.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(coarsen);

namespace multigrid {
namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(coarsen, T, i32);
#include "precond/multigrid/coarsen.cl"
};

constexpr Index most_entries = std::numeric_limits<i32>::max() - 1;

template <class T>
class Coarsening {
 public:
  Coarsening(Queue& queue, const NarrowCsr<T>& a, const Weights<T>& weights, const Modes<T>& modes,
             const CoarseningRules& rules)
      : queue_(queue),
        rules_(rules),
        a_(a),
        weights_(weights),
        modes_(modes),
        n_(a.rows),
        row_cost_(pattern_of(a).mean_length() + 1) {}

  std::optional<Coarsened<T>> run() {
    Links links = measure_links();
    // Smoothing would turn a flow's coarse matrix into central differences, which the smoother cannot handle.
    const bool smooths = rules_.hermitian || one_sidedness(queue_, links) < most_one_sidedness;
    mark_weak_links(queue_, links, strength());
    Aggregates aggregates = aggregate(queue_, links);
    if (aggregates.count == 0 || aggregates.count * modes_.count > n_ / 4 * 3) return std::nullopt;
    Coarsened<T> next;
    NarrowCsr<T> tentative = fit_modes(std::move(aggregates), next.modes);

    // On a graph with hubs or short cuts, a smoothed prolongation would fill the next grid.
    if (smooths) {
      next.prolongation = sparse_product(queue_, smoother(std::move(links), modes_.vectors.data()), tentative);
      if (complete(next, std::min(most_entries, 2 * a_.nnz() + 10'000))) return next;
    }
    next.prolongation = std::move(tentative);
    return complete(next, most_entries) ? std::optional(std::move(next)) : std::nullopt;
  }

  [[nodiscard]] Tentative<T> tentative_only() const {
    const Links links = measure_links();
    Tentative<T> result;
    if (!rules_.hermitian) result.one_sidedness = one_sidedness(queue_, links);
    mark_weak_links(queue_, links, strength());
    result.prolongation = fit_modes(aggregate(queue_, links), result.modes);
    return result;
  }

  [[nodiscard]] NarrowCsr<T> smoother_only(const FetchGhosts<T>& fetch) const {
    if (!is_scalar()) return smoother({}, {});
    const Array<T> mode(queue_, a_.cols);
    queue_.copy(modes_.vectors.data(), mode.data(), n_);
    fetch(mode.data());
    Links links = measure_links(fetch);
    mark_weak_links(queue_, links, strength());
    return smoother(std::move(links), mode.data());
  }

 private:
  using K = Kernels<T>;

  [[nodiscard]] double strength() const {
    if (rules_.strength > 0) return rules_.strength;
    return is_scalar() ? usual_strength : usual_block_strength;
  }

  [[nodiscard]] bool is_scalar() const { return modes_.block_size == 1 && modes_.count == 1; }

  [[nodiscard]] Links measure_links(const FetchGhosts<T>& fetch = {}) const {
    constexpr auto dominated_below = static_cast<RealOf<T>>(1.2);
    const Array<T> ends(queue_, a_.cols);
    launch_over(queue_, n_,
                typename K::scale_ends{.n = n_,
                                       .inverse_diagonal = weights_.inverse_diagonal.data(),
                                       .row_bounds = weights_.row_bounds.data(),
                                       .dominated_below = dominated_below,
                                       .mode = is_scalar() ? modes_.vectors.data() : Pointer<T>(),
                                       .ends = ends.data()});
    if (fetch) fetch(ends.data());
    Links links{n_, a_.cols, a_.offsets.borrow(), a_.columns.borrow(), {queue_, a_.nnz()}, {}};
    launch_over(queue_, n_,
                typename K::measure_links{.n = n_,
                                          .offsets = a_.offsets.data(),
                                          .columns = a_.columns.data(),
                                          .values = a_.values.data(),
                                          .inverse_diagonal = weights_.inverse_diagonal.data(),
                                          .ends = ends.data(),
                                          .one_mode = is_scalar() ? 1 : 0,
                                          .links = links.values.data()},
                row_cost_);
    return modes_.block_size == 1 ? std::move(links) : links_of_nodes(queue_, links, modes_.block_size);
  }

  [[nodiscard]] NarrowCsr<T> with_counted_rows(Index cols, typename K::count_entries count) const {
    Array<i32> offsets(queue_, n_ + 1);
    count.n = n_;
    count.counts = offsets.data();
    launch_over(queue_, n_, count, count.aggregates ? 1 : row_cost_);
    counts_to_offsets(queue_, offsets.data(), n_);
    const Index nnz = queue_.read(offsets.data() + n_);
    return {n_, cols, std::move(offsets), {queue_, nnz}, {queue_, nnz}, {}};
  }

  // The tentative prolongation: each aggregate's part of the modes, with orthonormal columns.
  [[nodiscard]] NarrowCsr<T> fit_modes(Aggregates aggregates, Modes<T>& next) const {
    const auto block_size = static_cast<i32>(modes_.block_size);
    const auto count = static_cast<i32>(modes_.count);
    if (n_ * count > most_entries) fail(Status::unsupported, "amg needs fewer than 2^31 entries in near_null_space");
    NarrowCsr<T> tentative =
        with_counted_rows(aggregates.count * count,
                          {.aggregates = aggregates.of_nodes.data(), .block_size = block_size, .mode_count = count});
    next = {count, count, {queue_, tentative.cols * count}};
    queue_.zero(next.vectors.data(), next.vectors.size());
    launch_over(queue_, aggregates.count,
                typename K::fit_modes{.n = n_,
                                      .aggregates = aggregates.count,
                                      .block_size = block_size,
                                      .mode_count = count,
                                      .member_offsets = aggregates.offsets.data(),
                                      .members = aggregates.members.data(),
                                      .modes = modes_.vectors.data(),
                                      .offsets = tentative.offsets.data(),
                                      .columns = tentative.columns.data(),
                                      .q = tentative.values.data(),
                                      .next_modes = next.vectors.data()},
                4 * n_ / std::max<Index>(aggregates.count, 1) * count * count);
    return tentative;
  }

  // Weak entries are left out only for one mode: lumping them cannot keep several.
  [[nodiscard]] NarrowCsr<T> smoother(Links marked, Pointer<const T> mode) const {
    if (!is_scalar()) marked = {};
    NarrowCsr<T> kept =
        is_scalar()
            ? with_counted_rows(
                  a_.cols, {.offsets = a_.offsets.data(), .columns = a_.columns.data(), .links = marked.values.data()})
            : with_pattern_of(a_, {queue_, a_.nnz()});
    launch_over(queue_, n_,
                typename K::write_smoother{.n = n_,
                                           .offsets = a_.offsets.data(),
                                           .columns = a_.columns.data(),
                                           .values = a_.values.data(),
                                           .inverse_diagonal = weights_.inverse_diagonal.data(),
                                           .damping = static_cast<RealOf<T>>(prolongation_damping / weights_.top),
                                           .links = marked.values.data(),
                                           .mode = mode,
                                           .kept_offsets = kept.offsets.data(),
                                           .kept_columns = kept.columns.data(),
                                           .kept = kept.values.data()},
                row_cost_);
    return kept;
  }

  bool complete(Coarsened<T>& next, Index most_coarse_entries) const {
    NarrowCsr<T>& r = next.restriction;
    r = {};
    r = transpose(queue_, next.prolongation);
    r.map = {};
    if (has_imaginary<T>)
      launch_over(queue_, r.nnz(), typename K::conjugate_values{.n = r.nnz(), .values = r.values.data()});
    const GalerkinLimits limits{std::max<Index>(rules_.finest_nnz / 2, 1 << 16), rules_.finest_nnz / 5 * 4,
                                most_coarse_entries};
    auto product = galerkin_product<T>(queue_, {r, a_, next.prolongation}, limits, next.galerkin);
    if (product) next.a = std::move(*product);
    return product.has_value();
  }

  Queue& queue_;
  CoarseningRules rules_;
  const NarrowCsr<T>& a_;
  const Weights<T>& weights_;
  const Modes<T>& modes_;
  Index n_;
  Index row_cost_;
};

}  // namespace

template <class T>
Modes<T> constant_modes(Queue& queue, Index order, Index block_size) {
  Modes<T> modes{block_size, block_size, {queue, order * block_size}};
  launch_over(queue, order,
              typename Kernels<T>::write_constant_modes{
                  .n = order, .block_size = static_cast<i32>(block_size), .modes = modes.vectors.data()});
  return modes;
}

template <class T>
std::optional<Coarsened<T>> coarsen(Queue& queue, const NarrowCsr<T>& a, const Weights<T>& weights,
                                    const Modes<T>& modes, const CoarseningRules& rules) {
  return Coarsening<T>(queue, a, weights, modes, rules).run();
}

template <class T>
Tentative<T> tentative_prolongation(Queue& queue, const NarrowCsr<T>& own, const Weights<T>& weights,
                                    const Modes<T>& modes, const CoarseningRules& rules) {
  return Coarsening<T>(queue, own, weights, modes, rules).tentative_only();
}

template <class T>
NarrowCsr<T> prolongation_smoother(Queue& queue, const NarrowCsr<T>& wide, const Weights<T>& weights,
                                   const Modes<T>& modes, const CoarseningRules& rules, const FetchGhosts<T>& fetch) {
  return Coarsening<T>(queue, wide, weights, modes, rules).smoother_only(fetch);
}

#define INSTANTIATE(T)                                                                                          \
  template Tentative<T> tentative_prolongation(Queue&, const NarrowCsr<T>&, const Weights<T>&, const Modes<T>&, \
                                               const CoarseningRules&);                                         \
  template NarrowCsr<T> prolongation_smoother(Queue&, const NarrowCsr<T>&, const Weights<T>&, const Modes<T>&,  \
                                              const CoarseningRules&, const FetchGhosts<T>&);                   \
  template Modes<T> constant_modes(Queue&, Index, Index);                                                       \
  template std::optional<Coarsened<T>> coarsen(Queue&, const NarrowCsr<T>&, const Weights<T>&, const Modes<T>&, \
                                               const CoarseningRules&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace multigrid
}  // namespace gabbro::impl
