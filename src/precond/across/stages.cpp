#include "precond/across/stages.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "precond/multigrid/coarsen.hpp"
#include "precond/multigrid/cycle.hpp"
#include "precond/multigrid/tuning.hpp"
#include "precond/multigrid/weigh.hpp"

namespace gabbro::impl::multigrid {
namespace {

// Each rank's rows of some columns, as the whole columns on all.
template <class T>
Array<T> gather_columns(Queue& queue, const Partition& partition, Pointer<const T> own, Index columns) {
  Array<T> whole(queue, partition.order() * columns);
  queue.zero(whole.data(), whole.size());
  for (Index j = 0; j < columns; ++j)
    queue.copy(own + j * partition.rows(), whole.data() + j * partition.order() + partition.first(), partition.rows());
  const Partials sums{whole.data().address(), 1, whole.size()};
  partition.total(queue, type_tag<T>, {&sums, 1});
  return whole;
}

template <class T>
struct Transfer final : Descent<T> {
  Transfer(Queue& queue, Share<T> p, Share<T> r) : prolongation(queue, std::move(p)), restriction(queue, std::move(r)) {
    prolongation.prepare(queue);
    restriction.prepare(queue);
  }

  void correct(Queue& queue, bool adjoint, Pointer<const T> residual, Pointer<T> x, StopFlag stop) const override {
    const Array<T> next_b(queue, restriction.rows());
    const Array<T> next_x(queue, restriction.rows());
    restriction.apply(queue, residual, next_b.data(), stop);
    next.solve(queue, adjoint, next_b.data(), next_x.data(), stop);
    prolongation.multiply(queue, Op::none, {.x = next_x.data(), .y = x, .beta = {make<T>(1)}, .stop = stop});
  }

  DistributedMatrix<T> prolongation;
  DistributedMatrix<T> restriction;
  Stage<T> next;
};

template <class T>
class Builder {
 public:
  Builder(Queue& queue, const DistributedMatrix<T>& a, bool hermitian, const gabbro_precond_options& options)
      : queue_(queue),
        ranks_(a.partition()->ranks()),
        options_(options),
        rules_{hermitian, options.strength, a.local_nnz()},
        modes_(finest_modes<T>(queue, a.rows(), options)) {
    const auto most_modes = static_cast<Index>(ranks_.largest(a.rows() > 0 ? static_cast<double>(modes_.count) : 0));
    if (a.rows() == 0) modes_.count = most_modes;
    ranks_.require_same({{"the number of near_null_space's columns", modes_.count}});
  }

  StagesInfo run(Stage<T>& finest, const DistributedMatrix<T>& given) {
    StagesInfo info;
    const DistributedMatrix<T>* a = &given;
    Array<RealOf<T>> masses;
    for (Stage<T>* stage = &finest;;) {
      stage->hierarchy = {rules_.hermitian, options_.degree > 0 ? options_.degree : usual_degree};
      const Share<T> share = a->share(queue_);
      NarrowCsr<T> wide = wide_rows(queue_, share, a->halo().ghosts());
      Weights<T> weights = weigh(wide, std::move(masses));
      info.outcome = weights.has_zero && stage == &finest ? GABBRO_ZERO_DIAGONAL : GABBRO_CONVERGED;
      if (!weights.finite) info.outcome = GABBRO_NOT_FINITE;
      if (info.outcome != GABBRO_CONVERGED) return info;
      info.softest = weights.has_zero ? 0 : std::min(info.softest, weights.softest);
      if (is_gathered(*share.rows, modes_.block_size, options_)) return gather(*stage, share, weights, info);

      ++info.levels;
      // A's own plan may be a copy of it, which waits until the products have given their memory back.
      const DistributedMatrix<T> unplanned(queue_, share.borrow());
      Level<T>& grid = stage->hierarchy.grids.emplace_back(Level<T>{&unplanned, nullptr, std::move(weights)});
      choose_damping(queue_, stage->hierarchy, grid);
      grid.a = a;
      std::optional<Next> next = coarsen(*a, share, std::move(wide), grid.weights);
      a->prepare(queue_);
      if (!next) return info;
      auto transfer =
          std::make_unique<Transfer<T>>(queue_, std::move(next->prolongation), std::move(next->restriction));
      masses = next_masses(transfer->restriction, std::exchange(grid.weights.masses, {}));
      grid.weights.row_bounds = {};
      stage = &transfer->next;
      grid.descent = std::move(transfer);
      stage->shared = std::make_unique<DistributedMatrix<T>>(queue_, std::move(next->a));
      a = stage->shared.get();
      info.coarse_entries += a->nnz();
    }
  }

 private:
  struct Next {
    Share<T> prolongation;
    Share<T> restriction;
    Share<T> a;
  };

  Weights<T> weigh(const NarrowCsr<T>& wide, Array<RealOf<T>> masses) {
    Weights<T> weights = wide.rows > 0 ? weigh_rows(queue_, wide, std::move(masses)) : Weights<T>{};
    // The first entry's sign stands for all of a rank's, if they have one.
    const double sign = wide.rows > 0 ? real_part(queue_.read(weights.inverse_diagonal.data())) : 0;
    const auto flag = [](bool raised) { return raised ? 1.0 : 0.0; };
    std::array most{weights.finite ? weights.bound : 0,
                    weights.finite ? -weights.softest : 0,
                    flag(!weights.finite),
                    flag(weights.has_zero),
                    flag(!weights.one_sign || sign > 0),
                    flag(!weights.one_sign || sign < 0)};
    ranks_.largest(most);
    const auto [bound, softest, not_finite, has_zero, positive, negative] = most;
    weights.softest = -softest;
    weights.bound = bound;
    weights.finite = not_finite == 0;
    weights.has_zero = has_zero > 0;
    weights.one_sign = positive == 0 || negative == 0;
    return weights;
  }

  Array<RealOf<T>> next_masses(const DistributedMatrix<T>& restriction, const Array<RealOf<T>>& finer) {
    const NarrowCsr<T> wide = wide_rows(queue_, restriction.share(queue_), restriction.halo().ghosts());
    const Array<RealOf<T>> with_ghosts(queue_, wide.cols);
    queue_.copy(finer.data(), with_ghosts.data(), finer.size());
    restriction.halo().fetch(queue_, finer.data(), with_ghosts.data() + finer.size());
    return restrict_masses(queue_, wide, with_ghosts);
  }

  // It makes the modes the next grid's, unless that would be empty or hardly smaller.
  std::optional<Next> coarsen(const DistributedMatrix<T>& a, const Share<T>& share, NarrowCsr<T> wide,
                              const Weights<T>& weights) {
    Tentative<T> own{to_device(queue_, HostSparse<T>{0, 0, {0}, {}, {}}), {modes_.count, modes_.count, {}}};
    if (a.rows() > 0) own = tentative_prolongation(queue_, share.own, weights, modes_, rules_);
    const auto coarse = std::make_shared<const Partition>(share.rows->shared_ranks(), own.prolongation.cols);
    const Index order = share.rows->order();
    if (coarse->order() == 0 || coarse->order() > order / 4 * 3) return std::nullopt;
    Share<T> tentative{share.rows, coarse, std::move(own.prolongation), {}};

    // As on one rank, a flow's prolongation is not smoothed, nor one that would fill the next grid.
    constexpr double no_limit = std::numeric_limits<double>::infinity();
    std::optional<Next> next;
    const double one_sidedness = ranks_.sum(own.one_sidedness * static_cast<double>(a.rows()));
    if (one_sidedness < most_one_sidedness * static_cast<double>(order)) {
      const auto fetch = [&](Pointer<T> vector) { a.halo().fetch(queue_, vector, vector + a.rows()); };
      const auto smoother = [&] {
        const NarrowCsr<T> rows = std::move(wide);
        if (a.rows() == 0) return cut(queue_, rows, {}, share.rows, share.cols);
        return cut(queue_, prolongation_smoother<T>(queue_, rows, weights, modes_, rules_, fetch), a.halo().ghosts(),
                   share.rows, share.cols);
      };
      std::optional<Share<T>> smoothed = product_of(queue_, smoother(), tentative.borrow(), no_limit);
      if (smoothed) next = galerkin(share, std::move(*smoothed), 2 * static_cast<double>(a.nnz()) + 10'000);
    }
    if (!next) next = galerkin(share, std::move(tentative), no_limit);
    modes_ = std::move(own.modes);
    return next;
  }

  // Nothing, if the coarse matrix would have too many entries, or would cost as much as one that has.
  std::optional<Next> galerkin(const Share<T>& a, Share<T> p, double most_entries) {
    const double most_terms = most_terms_per_entry * most_entries;
    std::optional<Share<T>> right = product_of(queue_, a, p.borrow(), most_terms);
    if (!right) return std::nullopt;
    Share<T> r = adjoint_of(queue_, p);
    std::optional<Share<T>> coarse = product_of(queue_, r, std::move(*right), most_terms);
    if (!coarse || ranks_.sum(static_cast<double>(coarse->own.nnz() + std::ssize(coarse->coupling))) > most_entries)
      return std::nullopt;
    return Next{std::move(p), std::move(r), std::move(*coarse)};
  }

  StagesInfo gather(Stage<T>& stage, const Share<T>& share, const Weights<T>& weights, StagesInfo info) {
    const Partition& partition = *share.rows;
    Hierarchy<T>& hierarchy = stage.hierarchy;
    stage.gathered_from = share.rows;
    stage.whole = std::make_unique<GridMatrix<T>>(queue_, gather_whole(queue_, share));
    hierarchy.first_masses = gather_columns<RealOf<T>>(queue_, partition, weights.masses.data(), 1);
    Modes<T> modes{modes_.block_size, modes_.count,
                   gather_columns<T>(queue_, partition, modes_.vectors.data(), modes_.count)};
    add_grids<T>(queue_, hierarchy, *stage.whole, stage.whole->csr(), std::move(modes), options_);
    stage.shared = nullptr;
    const bool has_null_mode = hierarchy.nullity > 0 || std::ranges::any_of(hierarchy.grids, [](const Level<T>& grid) {
                                 return grid.weights.has_zero;
                               });
    std::array most{hierarchy.finite() ? 0.0 : 1.0, static_cast<double>(hierarchy.grids.size()),
                    static_cast<double>(hierarchy.coarse_entries()),
                    has_null_mode || !hierarchy.finite() ? 0 : -hierarchy.softest()};
    ranks_.largest(most);
    const auto [not_finite, levels, entries, softest] = most;
    if (not_finite > 0) info.outcome = GABBRO_NOT_FINITE;
    info.levels += static_cast<Index>(levels);
    info.coarse_entries += static_cast<Index>(entries);
    info.softest = std::min(info.softest, -softest);
    return info;
  }

  Queue& queue_;
  Ranks& ranks_;
  const gabbro_precond_options& options_;
  CoarseningRules rules_;
  Modes<T> modes_;  // Of the present grid.
};

}  // namespace

bool is_gathered(const Partition& partition, Index block_size, const gabbro_precond_options& options) {
  const Index coarse_size = options.coarse_size > 0 ? options.coarse_size : usual_coarse_size;
  return partition.order() <= std::max(gathered_over_coarse_size * coarse_size,
                                       gathered_nodes_per_rank * block_size * partition.ranks().count());
}

template <class T>
void Stage<T>::solve(Queue& queue, bool adjoint, Pointer<const T> b, Pointer<T> x, StopFlag stop) const {
  const Cycle<T> cycle{queue, hierarchy, adjoint, stop};
  if (!gathered_from) return cycle.solve(0, b, x);
  const Array<T> whole_b = gather_columns(queue, *gathered_from, b, 1);
  const Array<T> whole_x(queue, whole_b.size());
  cycle.solve(0, whole_b.data(), whole_x.data());
  queue.copy(whole_x.data() + gathered_from->first(), x, gathered_from->rows());
}

template <class T>
StagesInfo build_stages(Queue& queue, Stage<T>& finest, const DistributedMatrix<T>& a, bool hermitian,
                        const gabbro_precond_options& options) {
  return Builder<T>(queue, a, hermitian, options).run(finest, a);
}

#define INSTANTIATE(T)      \
  template struct Stage<T>; \
  template StagesInfo build_stages(Queue&, Stage<T>&, const DistributedMatrix<T>&, bool, const gabbro_precond_options&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl::multigrid
