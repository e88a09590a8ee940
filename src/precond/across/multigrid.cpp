// Multigrid across ranks as a preconditioner: one cycle, in the precision that the matrix allows.
#include <cmath>

#include "precond/across/across.hpp"
#include "precond/across/stages.hpp"
#include "precond/jacobi.hpp"
#include "precond/multigrid/single.hpp"
#include "precond/multigrid/tuning.hpp"
#include "precond/multigrid/weigh.hpp"

namespace gabbro::impl {
namespace multigrid {
namespace {

template <class T>
class MultigridAcross final : public Preconditioner<T>, public AcrossRanks {
 public:
  explicit MultigridAcross(const Recipe<T>& recipe)
      : Preconditioner<T>(recipe.queue, recipe.a.rows()),
        AcrossRanks(partition_of(recipe.a)),
        a_(dynamic_cast<const DistributedMatrix<T>&>(recipe.a)),
        options_(recipe.options) {
    set_up(recipe.queue);
  }

  void refresh(Queue& queue) override { set_up(queue); }

  void apply(Queue& queue, Pointer<const T> r, Pointer<T> z, StopFlag stop) const override {
    run(queue, false, r, z, stop);
  }
  void apply_adjoint(Queue& queue, Pointer<const T> r, Pointer<T> z, StopFlag stop) const override {
    run(queue, !this->hermitian(queue), r, z, stop);
  }
  Index apply_and_dot(Queue& queue, Pointer<const T> r, Pointer<T> z, const ProductDots<T>& dots,
                      StopFlag stop) const override {
    if constexpr (is_double<T>) {
      if (single_.shared) return cycle_in_single(queue, single_.hierarchy, scale_, r, z, dots, stop);
    }
    return Operator<T>::apply_and_dot(queue, r, z, dots, stop);
  }

 private:
  using Single = SingleOf<T>;

  void run(Queue& queue, bool adjoint, Pointer<const T> r, Pointer<T> z, StopFlag stop) const {
    if constexpr (is_double<T>) {
      if (single_.shared)
        return static_cast<void>(cycle_in_single<T>(queue, single_.hierarchy, scale_, r, z, {}, stop));
    }
    if (partition()->order() > 0) full_.solve(queue, adjoint, r, z, stop);
  }

  void set_up(Queue& queue) {
    full_ = {};
    single_ = {};
    this->info_ = {};
    const bool hermitian = a_.hermitian(queue);
    this->info_.hermitian = hermitian ? 1 : 0;
    if (partition()->order() == 0) return this->conclude(GABBRO_CONVERGED);
    if constexpr (is_double<T>) {
      const bool is_small = is_gathered(*partition(), std::max<Index>(options_.block_size, 1), options_);
      if (hermitian && options_.full_precision == 0 && !is_small && set_up_in_single(queue)) return;
      single_ = {};
    }
    if (options_.on_update == GABBRO_ON_UPDATE_KEEP) copy_finest(queue);
    const StagesInfo built = build_stages(queue, full_, full_.shared ? *full_.shared : a_, hermitian, options_);
    report(built, built.outcome == GABBRO_ZERO_DIAGONAL ? singular_row(queue) : -1);
  }

  void report(const StagesInfo& built, Index row) {
    this->info_.levels = built.levels;
    this->info_.nnz = built.coarse_entries;
    this->conclude(built.outcome, row);
  }

  // It builds the grids from the rounded matrix, and says whether its softest mode stands clear of that rounding.
  bool set_up_in_single(Queue& queue)
    requires is_double<T>
  {
    Ranks& ranks = partition()->ranks();
    const auto largest = [&](const auto& values) {
      const double own = values.size() > 0 ? largest_magnitude(queue, values) : 0;
      return ranks.largest(std::isnan(own) ? HUGE_VAL : own);
    };
    Share<T> full = a_.share(queue);
    scale_ = scale_to_one(largest(full.own.values));
    Share<Single> rounded{full.rows,
                          full.cols,
                          {full.own.rows,
                           full.own.cols,
                           std::move(full.own.offsets),
                           std::move(full.own.columns),
                           in_single(queue, full.own.values, scale_),
                           {}},
                          {}};
    for (const auto& [row, col, value] : full.coupling) {
      rounded.coupling.push_back(
          {row, col,
           make<Single>(static_cast<float>(scale_ * real_part(value)), static_cast<float>(scale_ * imag_part(value)))});
    }
    single_.shared = std::make_unique<DistributedMatrix<Single>>(queue, std::move(rounded), Storage::automatic);

    gabbro_precond_options options = options_;
    gabbro_matrix_view& modes = options.near_null_space;
    const Array<T> given = Array<T>::borrow(Pointer<T>(modes.data), modes.rows * modes.cols);
    const Array<Single> rounded_modes = in_single(queue, given, scale_to_one(largest(given)));
    modes.data = rounded_modes.data().address();

    const StagesInfo built = build_stages(queue, single_, *single_.shared, true, options);
    if (built.outcome != GABBRO_CONVERGED || built.softest <= softest_for_single) return false;
    const Level<Single>& finest = single_.hierarchy.grids.front();
    if (!finest.descent || !finest.weights.one_sign || largest(finest.weights.inverse_diagonal) >= widest_range)
      return false;
    report(built, -1);
    this->info_.single_precision = 1;
    return true;
  }

  // Old dampings with new values could make the smoother diverge.
  void copy_finest(Queue& queue) {
    Share<T> copy = a_.share(queue);
    Array<T> values(queue, copy.own.nnz());
    queue.copy(copy.own.values.data(), values.data(), values.size());
    copy.own.values = std::move(values);
    full_.shared = std::make_unique<DistributedMatrix<T>>(queue, std::move(copy), Storage::automatic);
  }

  Index singular_row(Queue& queue) const {
    Jacobi<T> diagonal;
    diagonal.refresh(queue, a_);
    gabbro_preconditioner_info own{};
    own.outcome = diagonal.singular_row() ? GABBRO_ZERO_DIAGONAL : GABBRO_CONVERGED;
    own.row = diagonal.singular_row().value_or(-1);
    agree_on_outcome(*partition(), own);
    return own.row;
  }

  const DistributedMatrix<T>& a_;
  gabbro_precond_options options_;
  Stage<T> full_;         // Empty if there is a single one.
  Stage<Single> single_;  // Of scale_ times A.
  double scale_ = 1;
};

}  // namespace
}  // namespace multigrid

template <class T>
Made<T> make_multigrid_across_ranks(const Recipe<T>& recipe) {
  return std::make_unique<multigrid::MultigridAcross<T>>(recipe);
}

#define INSTANTIATE(T) template Made<T> make_multigrid_across_ranks(const Recipe<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
