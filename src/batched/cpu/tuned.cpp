#include "batched/cpu/tuned.hpp"

#include "batched/cpu/sharing.hpp"

namespace gabbro::impl::batched {
namespace {

using cpu::Batches;
using cpu::Dealer;
using cpu::Factoring;
using cpu::Gatherer;
using cpu::Located;
using cpu::Multiplying;
using cpu::Operand;
using cpu::Solving;

// The kernels number rows in floating point.
constexpr Index most_rows = Index{1} << 23;

template <class T>
T value_of(Factor<T> factor) {
  return factor.on_device ? *factor.on_device.raw() : factor.value;
}

Product transposed(Product product) {
  std::swap(product.conjugate_a, product.conjugate_b);
  if (product.part != Part::all) product.part = product.part == Part::lower ? Part::upper : Part::lower;
  return product;
}

cpu::Sweeps sweeps_of(Factors factors) {
  const Form form = factors.form;
  const bool unit = factors.diagonal == Diagonal::unit;
  return {.forward = form != Form::upper,
          .backward = form != Form::lower,
          .unit_forward = form == Form::lu || (form == Form::lower && unit),
          .unit_backward = form == Form::lu_transposed || (form == Form::upper && unit),
          .mirrored = form == Form::cholesky,
          .conjugated = factors.conjugated,
          .swaps_first = form == Form::lu};
}

}  // namespace

template <class T>
bool getrf_on_cpu(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<T> a, BatchView<i32> pivots) {
  if (!queue.tuned_for(Backend::cpu) || std::max(a.rows(), a.cols()) > most_rows) return false;
  const cpu::Routines<T>& routines = cpu::widest_routines<T>();
  const bool searches = pivoting == Pivoting::partial;
  const bool records = searches || pivots.rows() > 0;
  const auto body = [&](Dealer& dealer, RealOf<T>* scratch) {
    const Operand matrices(a);
    const Operand swaps(pivots);
    const auto together = [&](const Factoring<T>* set) { routines.lu_together(set, searches, scratch); };
    Gatherer<Factoring<T>, decltype(together)> small(routines.lanes, together);
    dealer.for_each_active([&, infos = problems.info.raw()](Index problem) {
      const Located at_a = matrices.locate(problem);
      const Located at_pivots = swaps.locate(problem);
      const i32 steps = smaller(at_a.rows, at_a.cols);
      infos[problem] = Batches::first_fault(Batches::misfit(at_a, at_a.rows, at_a.cols),
                                            records ? Batches::lacks_room(at_pivots, steps) : 0);
      if (infos[problem] != 0 || steps == 0) return;
      const auto found = [&] {
        return Factoring<T>{matrices.matrix(at_a, at_a.rows, at_a.cols),
                            records ? swaps.matrix(at_pivots, steps, 1).first : nullptr, at_pivots.row_stride,
                            infos + problem};
      };
      if (larger(at_a.rows, at_a.cols) <= cpu::most_lane_order) return small.add(at_a.rows, at_a.cols, found);
      routines.lu_alone(found(), searches, scratch);
    });
    small.finish();
  };
  return cpu::share_out<RealOf<T>>(queue, problems,
                                   work_of(problems.count, a.rows(), a.cols(), std::min(a.rows(), a.cols())),
                                   cpu::known_bytes(a), routines.factor_scratch(a.rows(), a.cols()), body);
}

template <class T>
bool potrf_on_cpu(Queue& queue, const Problems& problems, BatchView<T> a) {
  const Index order = std::min(a.rows(), a.cols());
  if (!queue.tuned_for(Backend::cpu) || order > most_rows) return false;
  const cpu::Routines<T>& routines = cpu::widest_routines<T>();
  const auto body = [&](Dealer& dealer, RealOf<T>* scratch) {
    const Operand matrices(a);
    const auto together = [&](const Factoring<T>* set) { routines.cholesky_together(set, scratch); };
    Gatherer<Factoring<T>, decltype(together)> small(routines.lanes, together);
    dealer.for_each_active([&, infos = problems.info.raw()](Index problem) {
      const Located at_a = matrices.locate(problem);
      const i32 n = smaller(at_a.rows, at_a.cols);
      infos[problem] = Batches::misfit(at_a, n, n);
      if (infos[problem] != 0 || n == 0) return;
      const auto found = [&] { return Factoring<T>{matrices.matrix(at_a, n, n), nullptr, 0, infos + problem}; };
      if (n <= cpu::most_lane_order) return small.add(n, n, found);
      routines.cholesky_alone(found(), scratch);
    });
    small.finish();
  };
  return cpu::share_out<RealOf<T>>(queue, problems, work_of(problems.count, order, order, order), cpu::known_bytes(a),
                                   routines.factor_scratch(order, order), body);
}

template <class T>
bool solve_on_cpu(Queue& queue, const Problems& problems, Factors factors, Factor<T> alpha, BatchView<const T> a,
                  BatchView<const i32> pivots, BatchView<T> b) {
  if (!queue.tuned_for(Backend::cpu)) return false;
  const Index order = std::min({a.rows(), a.cols(), b.rows()});
  const T scale = value_of(alpha);
  // One long vector fills no lanes, and the portable kernel streams its factors as well.
  if (is_zero(scale) || (b.cols() == 1 && order > cpu::most_lane_order)) return false;

  const cpu::Routines<T>& routines = cpu::widest_routines<T>();
  const cpu::Sweeps sweeps = sweeps_of(factors);
  const bool pivoted = is_given(pivots) && (factors.form == Form::lu || factors.form == Form::lu_transposed);
  const auto body = [&](Dealer& dealer, RealOf<T>* scratch) {
    const Operand matrices(a);
    const Operand swaps(pivots);
    const Operand sides(b);
    const auto together = [&](const Solving<T>* set) { routines.solve_together(set, sweeps, scale, scratch); };
    Gatherer<Solving<T>, decltype(together)> small(routines.lanes, together);
    dealer.for_each_active([&, infos = problems.info.raw()](Index problem) {
      const Located at_a = matrices.locate(problem);
      const Located at_pivots = swaps.locate(problem);
      const Located at_b = sides.locate(problem);
      const i32 n = smaller(smaller(at_a.rows, at_a.cols), at_b.rows);
      i32 status = Batches::first_fault(Batches::misfit(at_a, n, n), Batches::misfit(at_b, n, at_b.cols));
      if (pivoted) status = Batches::first_fault(status, Batches::lacks_room(at_pivots, n));
      if (status == 0 && n > 0) {
        const auto found = [&] {
          return Solving<T>{matrices.matrix(at_a, n, n), sides.matrix(at_b, n, at_b.cols),
                            pivoted ? swaps.matrix(at_pivots, n, 1).first : nullptr, at_pivots.row_stride};
        };
        if (sweeps.forward && sweeps.backward) {
          status = cpu::Checks<T>::first_flaw(0, 1, n, found().a.first, at_a.row_stride + at_a.col_stride,
                                              sweeps.mirrored, pivoted, found().pivots, at_pivots.row_stride);
        }
        if (status == 0 && at_b.cols > 0) {
          if (n <= cpu::most_lane_order && at_b.cols <= (n <= 8 ? 8 : 4)) {
            small.add(n, at_b.cols, found);
          } else {
            routines.solve_alone(found(), sweeps, scale, scratch);
          }
        }
      }
      if (infos) infos[problem] = status;
    });
    small.finish();
  };
  return cpu::share_out<RealOf<T>>(queue, problems, work_of(problems.count, order, order, b.cols()),
                                   cpu::known_bytes(a), routines.solve_scratch(order, b.cols()), body);
}

template <class T>
bool multiply_on_cpu(Queue& queue, const Problems& problems, Product product, Factor<T> alpha, BatchView<const T> a,
                     BatchView<const T> b, Factor<T> beta, BatchView<T> c) {
  if (!queue.tuned_for(Backend::cpu)) return false;
  const Index rows = std::min(a.rows(), c.rows());
  const Index cols = std::min(b.cols(), c.cols());
  const Index depth = std::min(a.cols(), b.rows());
  const T of_product = value_of(alpha);
  const T of_old = value_of(beta);
  // Packing does not pay for a vector.
  if (std::min(rows, cols) < 2 || is_zero(of_product)) return false;

  const cpu::Routines<T>& routines = cpu::widest_routines<T>();
  // A C that lies by rows is computed as its transpose. A stride of 0 stands for each problem's leading dimension.
  const bool by_rows = c.row_stride() == 0 || (c.col_stride() != 0 && c.row_stride() > c.col_stride());
  const Product modes = by_rows ? transposed(product) : product;
  const auto body = [&](Dealer& dealer, RealOf<T>* scratch) {
    const Operand lefts(a);
    const Operand rights(b);
    const Operand results(c);
    const auto together = [&](const Multiplying<T>* set) {
      routines.multiply_together(set, modes, of_product, of_old, scratch);
    };
    Gatherer<Multiplying<T>, decltype(together)> small(routines.lanes, together);
    dealer.for_each_active([&, infos = problems.info.raw()](Index problem) {
      const Located at_a = lefts.locate(problem);
      const Located at_b = rights.locate(problem);
      const Located at_c = results.locate(problem);
      i32 m = smaller(at_a.rows, at_c.rows);
      i32 n = smaller(at_b.cols, at_c.cols);
      if (product.part != Part::all) m = n = smaller(m, n);
      const i32 inner = smaller(at_a.cols, at_b.rows);
      const i32 fault =
          Batches::first_fault(Batches::first_fault(Batches::misfit(at_a, m, inner), Batches::misfit(at_b, inner, n)),
                               Batches::misfit(at_c, m, n));
      if (infos) infos[problem] = fault;
      if (fault != 0 || m == 0 || n == 0) return;
      const auto found = [&] {
        if (!by_rows)
          return Multiplying<T>{lefts.matrix(at_a, m, inner), rights.matrix(at_b, inner, n),
                                results.matrix(at_c, m, n)};
        return Multiplying<T>{rights.matrix(at_b, inner, n).transposed(), lefts.matrix(at_a, m, inner).transposed(),
                              results.matrix(at_c, m, n).transposed()};
      };
      if (product.part == Part::all && inner > 0 && std::max({m, n, inner}) <= cpu::most_lane_product) {
        return small.add(m, n * cpu::most_lane_order + inner, found);
      }
      // An empty sum adds nothing, even if alpha is not finite.
      routines.multiply_alone(found(), modes, inner > 0 ? of_product : T{}, of_old, scratch);
    });
    small.finish();
  };
  return cpu::share_out<RealOf<T>>(queue, problems, work_of(problems.count, rows, cols, depth), cpu::known_bytes(c),
                                   routines.product_scratch, body);
}

#define GABBRO_INSTANTIATE(T)                                                                                        \
  template bool getrf_on_cpu(Queue&, const Problems&, Pivoting, BatchView<T>, BatchView<i32>);                       \
  template bool potrf_on_cpu(Queue&, const Problems&, BatchView<T>);                                                 \
  template bool solve_on_cpu(Queue&, const Problems&, Factors, Factor<T>, BatchView<const T>, BatchView<const i32>,  \
                             BatchView<T>);                                                                          \
  template bool multiply_on_cpu(Queue&, const Problems&, Product, Factor<T>, BatchView<const T>, BatchView<const T>, \
                                Factor<T>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::batched
