// Francis's step with two shifts, for complex matrices too.
#include "dense/schur/similarity.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::dense::schur {
namespace {

// A multiple of the first column of (H - s0)(H - s1), for the block that starts at k.
template <class T>
std::array<T, 3> first_column(Square<T> h, Index k, const Pair& shifts) {
  const Wide gap = widened(h(k, k)) - shifts[1];
  const double size = fmax(abs_sum(gap) + abs_sum(h(k + 1, k)), least_normal_of<double>);
  const T below = h(k + 1, k) / size;
  const Wide other_gap = widened(h(k, k)) - shifts[0];
  const Wide product = mul(other_gap, gap / size);
  const Wide sum = other_gap + (widened(h(k + 1, k + 1)) - shifts[1]);
  return {mul_add(h(k, k + 1), below, make<T>(product.x, product.y)), mul(below, make<T>(sum.x, sum.y)),
          mul(below, h(k + 2, k + 1))};
}

template <int Order, class T>
void step(Square<T> h, Square<T> z, const Chase& chase, Index k, const std::array<T, Order>& column) {
  const Reflector<T, Order> p(column);
  for (int i = 0; i < Order && k > chase.first; ++i) h(k + i, k - 1) = i == 0 ? p.beta : T{};
  // A vector loop rounds differently from its remainder. So the unreduced block has loops of its own, and its values
  // do not depend on whether the rest of H is kept.
  const Index top = std::max(chase.top, chase.first);
  const Index right = std::min(chase.right, chase.end);
  p.mix_rows(h, k, k, right);
  p.mix_rows(h, k, right, chase.right);
  p.mix_columns(h, k, top, std::min(k + 4, chase.end));
  p.mix_columns(h, k, chase.top, top);
  p.mix_columns(z, k - chase.z_shift, chase.z_first, std::min(z.order, k + chase.z_reach));
}

}  // namespace

// As a kernel it is compiled for wider vectors too.
template <class T>
void chase_bulge(Queue& host, Square<T> h, Square<T> z, const Chase& chase) {
  launch_on_cpu(host, 1, [&](HostGroup /*group*/) {
    for (Index k = chase.from; k < std::min(chase.to, chase.end - 2); ++k) {
      step<3>(h, z, chase, k,
              k == chase.first ? first_column(h, k, chase.shifts)
                               : std::array<T, 3>{h(k, k - 1), h(k + 1, k - 1), h(k + 2, k - 1)});
    }
    const Index last = chase.end - 2;
    if (chase.from <= last && last < chase.to) step<2>(h, z, chase, last, {h(last, last - 1), h(last + 1, last - 1)});
  });
}

template void chase_bulge(Queue&, Square<double>, Square<double>, const Chase&);
template void chase_bulge(Queue&, Square<Wide>, Square<Wide>, const Chase&);

}  // namespace gabbro::impl::dense::schur
