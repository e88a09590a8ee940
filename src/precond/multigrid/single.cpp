#include "precond/multigrid/single.hpp"

#include <cmath>

#include "core/partition.hpp"
#include "precond/multigrid/cycle.hpp"
#include "precond/multigrid/tuning.hpp"
#include "precond/multigrid/weigh.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(single);

namespace multigrid {
namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(single, T, i32);
#include "precond/multigrid/single.cl"
};

template <class T>
double scale_for(Queue& queue, const NarrowCsr<T>& fine) {
  return scale_to_one(largest_magnitude(queue, fine.values));
}

template <class T, class Single>
void round_into(Queue& queue, const Array<T>& from, double scale, const Array<Single>& to) {
  launch_over(queue, from.size(),
              typename Kernels<T>::round_values{
                  .n = from.size(), .scale = scale, .from = from.data(), .to = reinterpret<float>(to.data())});
}

template <class Single, class T>
Array<Single> rounded(Queue& queue, Array<T> from, double scale) {
  Array<Single> to(queue, from.size());
  round_into(queue, from, scale, to);
  return to;
}

template <class Single, class T>
std::unique_ptr<GridMatrix<Single>> rounded(Queue& queue, NarrowCsr<T> a, double scale, gabbro_storage wish) {
  NarrowCsr<Single> single{a.rows, a.cols, std::move(a.offsets), std::move(a.columns), {}, {}};
  single.values = rounded<Single>(queue, std::move(a.values), scale);
  return std::make_unique<GridMatrix<Single>>(queue, std::move(single), wish);
}

template <class Single, class T>
std::unique_ptr<GridMatrix<Single>> rounded(Queue& queue, std::unique_ptr<GridMatrix<T>> a, double scale) {
  return a ? rounded<Single>(queue, std::move(*a).release(), scale, GABBRO_STORAGE_CSR) : nullptr;
}

}  // namespace

double scale_to_one(double largest) {
  return std::isnormal(largest) ? std::ldexp(1.0, -std::clamp(std::ilogb(largest), -1000, 1000)) : 1;
}

template <class T>
Array<SingleOf<T>> in_single(Queue& queue, const Array<T>& values, double scale) {
  return rounded<SingleOf<T>>(queue, values.borrow(), scale);
}

template <class T>
bool SingleHierarchy<T>::suits(Queue& queue, const Hierarchy<T>& full, const NarrowCsr<T>& fine) {
  const Level<T>& finest = full.grids.front();
  return full.hermitian && finest.prolongation && finest.weights.one_sign && full.softest() > softest_for_single &&
         largest_magnitude(queue, finest.weights.inverse_diagonal) / scale_for(queue, fine) < widest_range;
}

template <class T>
SingleHierarchy<T>::SingleHierarchy(Queue& queue, Hierarchy<T> full, const NarrowCsr<T>& fine)
    : scale_(scale_for(queue, fine)), hierarchy_{true, full.degree} {
  hierarchy_.nullity = full.nullity;
  hierarchy_.inverse = rounded<Single>(queue, std::move(full.inverse), 1 / scale_);
  for (Level<T>& from : full.grids) {
    Level<Single>& grid = hierarchy_.grids.emplace_back();
    grid.own = rounded<Single>(queue, std::move(from.own), scale_);
    grid.a = grid.own.get();
    grid.weights.inverse_diagonal = rounded<Single>(queue, std::move(from.weights.inverse_diagonal), 1 / scale_);
    for (const double damping : from.damping) grid.damping.push_back(static_cast<float>(damping));
    grid.has_sharp_bound = from.has_sharp_bound;
    grid.prolongation = rounded<Single>(queue, std::move(from.prolongation), 1);
    grid.restriction = rounded<Single>(queue, std::move(from.restriction), 1);
    grid.galerkin = std::move(from.galerkin);
  }
  // Last, when the rest has shrunk.
  Level<Single>& finest = hierarchy_.grids.front();
  finest.own = rounded<Single>(queue, with_pattern_of(fine, fine.values.borrow()), scale_, GABBRO_STORAGE_AUTO);
  finest.own->shed_values();
  finest.a = finest.own.get();
}

template <class T>
bool SingleHierarchy<T>::refresh(Queue& queue, const NarrowCsr<T>& fine) {
  const Index nullity = hierarchy_.nullity;
  const Level<Single>& finest = hierarchy_.grids.front();
  scale_ = scale_for(queue, fine);
  finest.own->regain_values(queue);
  round_into(queue, fine.values, scale_, finest.own->csr().values);
  finest.own->refresh(queue);
  multigrid::refresh(queue, hierarchy_, finest.own->csr());
  finest.own->shed_values();
  // Somewhat softer than at first will do, lest rounding alone make each refresh a new set-up.
  return hierarchy_.finite() && !finest.weights.has_zero && finest.weights.one_sign && hierarchy_.nullity == nullity &&
         hierarchy_.softest() > 0.75 * softest_for_single &&
         largest_magnitude(queue, finest.weights.inverse_diagonal) < widest_range;
}

template <class T>
Index cycle_in_single(Queue& queue, const Hierarchy<SingleOf<T>>& hierarchy, double scale, Pointer<const T> r,
                      Pointer<T> z, const ProductDots<T>& dots, StopFlag stop) {
  using K = Kernels<T>;
  using Single = SingleOf<T>;
  const Level<Single>& finest = hierarchy.grids.front();
  const Index n = finest.a->rows();
  const Array<Single> b(queue, n);
  const Array<Single> x(queue, n);
  const Array<Single> product(queue, n);
  const Array<T> partials(queue, max_groups + 1);
  const Pointer<T> size = partials.data() + max_groups;
  const auto floats = [](const Array<Single>& array) { return reinterpret<float>(array.data()); };

  Index count =
      launch_over(queue, n, typename K::measure_input{.n = n, .r = r, .partials = partials.data(), .stop = stop});
  if (const SharedPartition partition = partition_of(*finest.a)) {
    const Partials sizes{partials.data().address(), std::exchange(count, 1)};
    partition->total(queue, type_tag<T>, {&sizes, 1});
  }
  launch_over(queue, n,
              typename K::enter_cycle{.n = n,
                                      .r = r,
                                      .partials = partials.data(),
                                      .partial_count = static_cast<i32>(count),
                                      .damping = finest.damping.front(),
                                      .inverse_diagonal = floats(finest.weights.inverse_diagonal),
                                      .b = floats(b),
                                      .x = floats(x),
                                      .size = size,
                                      .stop = stop});
  Cycle<Single>{queue, hierarchy, false, stop}.between_outer_sweeps(0, b.data(), x.data(), product.data());
  if (n == 0) return 0;
  return launch_over(queue, n,
                     typename K::leave_cycle{.n = n,
                                             .damping = finest.damping.front(),
                                             .inverse_diagonal = floats(finest.weights.inverse_diagonal),
                                             .b = floats(b),
                                             .product = floats(product),
                                             .x = floats(x),
                                             .size = size,
                                             .scale = scale,
                                             .z = z,
                                             .w = dots.w,
                                             .w_dot_z = dots.w_dot_y,
                                             .z_dot_z = dots.y_dot_y,
                                             .stop = stop});
}

#define INSTANTIATE(T)                                                                                        \
  template class SingleHierarchy<T>;                                                                          \
  template Array<SingleOf<T>> in_single(Queue&, const Array<T>&, double);                                     \
  template Index cycle_in_single(Queue&, const Hierarchy<SingleOf<T>>&, double, Pointer<const T>, Pointer<T>, \
                                 const ProductDots<T>&, StopFlag);
INSTANTIATE(double)
INSTANTIATE(Complex<double>)

}  // namespace multigrid
}  // namespace gabbro::impl
