#include "krylov/judge.hpp"

#include "blas/level1.hpp"
#include "core/partition.hpp"
#include "krylov/margins.hpp"

namespace gabbro::impl {

template <class T>
double Judge<T>::norm(VectorView<const T> vector) {
  RealOf<T> result = 0;
  nrm2<T>(queue_, vector, Pointer(&result));
  return whole_norm(partition_, result);
}

// Scales a vector to a norm near 1, and returns that norm.
template <class T>
double Judge<T>::normalize(VectorView<const T> from, VectorView<T> to) {
  const double size = norm(from);
  const auto scale = scale_for<RealOf<T>>(size);
  axpby<T>(queue_, {make<T>(scale)}, from, {}, to);
  return size * scale;
}

// Steps of the power method from b. No |A v| / |v| exceeds the Euclidean norm, nor that the Frobenius norm.
template <class T>
double Judge<T>::underestimate_of_a() {
  const Array<T> u(queue_, a_.rows());
  const Array<T> v(queue_, a_.cols());
  normalize({b_, a_.rows()}, u.view());
  double estimate = 0;
  for (int step = 0; step < 3; ++step) {
    a_.apply_adjoint(queue_, u.data(), v.data(), {});
    const double v_norm = normalize(v.view(), v.view());
    if (!(v_norm > 0)) break;
    a_.apply(queue_, v.data(), u.data(), {});
    estimate = std::max(estimate, norm(u.view()) / v_norm);
    normalize(u.view(), u.view());
  }
  return estimate;
}

template <class T>
void Judge<T>::begin(Pointer<const T> b, double tolerance, double absolute_tolerance, double a_norm) {
  b_ = b;
  b_norm_ = norm({b, a_.rows()});
  // The margin covers the rounding of the two norms themselves.
  constexpr double margin = 1 - 16 * double{epsilon_of<T>};
  goal_ = std::max(tolerance * b_norm_, absolute_tolerance) * margin;
  if (!rectangular()) return;
  // Rounding r to the working precision moves |A^H r| / (|A| |r|) by up to half an epsilon.
  normal_limit_ = tolerance * margin - double{epsilon_of<T>} / 2;
  normal_goal_ = normal_limit_ * (a_norm > 0 ? share_of_normal_tolerance(a_.rows(), a_.cols()) : 1);
  a_norm_ = a_norm > 0 ? a_norm : underestimate_of_a();
}

template <class T>
Measures Judge<T>::of_residual(Pointer<const T> r, double size) {
  if (!rectangular() || !std::isfinite(size)) return {size};
  if (size == 0) return {0, 0};
  const Array<T> scaled(queue_, a_.rows());
  const Array<T> zeros(queue_, a_.cols());
  const Array<T> image(queue_, a_.cols());
  const double scaled_size = normalize({r, a_.rows()}, scaled.view());
  queue_.zero(zeros.data(), zeros.size());
  // As a residual, the product is as accurate as the operator can make it.
  a_.adjoint_residual(queue_, scaled.data(), zeros.data(), image.data());
  const double image_size = norm(image.view());
  if (image_size == 0) return {size, 0};
  return std::isfinite(a_norm_) ? Measures{size, image_size / scaled_size / a_norm_} : Measures{size};
}

// The residual as b - A (c x) / c, for a c whose rounding has nothing in common with the first product's.
template <class T>
Measures Judge<T>::second_opinion(Pointer<const T> iterate, Pointer<T> r) {
  const auto c = static_cast<RealOf<T>>(0.7853981633974483);
  const Array<T> scaled(queue_, a_.cols());
  axpby<T>(queue_, {make<T>(c)}, {iterate, a_.cols()}, {}, scaled.view());
  a_.apply(queue_, scaled.data(), r, {});
  axpby<T>(queue_, {make<T>(1)}, {b_, a_.rows()}, {make<T>(-1 / c)}, {r, a_.rows()});
  return of_residual(r, norm({r, a_.rows()}));
}

template <class T>
Measures Judge<T>::measure(Pointer<const T> iterate, Pointer<T> r) {
  if (!iterate) return of_residual(b_, b_norm_);
  a_.residual(queue_, iterate, b_, r);
  Measures first = of_residual(r, norm({r, a_.rows()}));
  if (solved(first) && !a_.residual_is_certain()) {
    const Measures second = second_opinion(iterate, r);
    if (!(second.norm <= first.norm)) first.norm = second.norm;
    if (!(second.normal <= first.normal)) first.normal = second.normal;
    add_underflow(b_norm_, partition_ ? partition_->order() : a_.rows(), std::numeric_limits<RealOf<T>>::denorm_min(),
                  first.norm, first.normal);
  }
  return first;
}

template <class T>
bool Judge<T>::solved(const Measures& now) const {
  return now.norm <= goal_ || now.normal <= normal_goal_;
}

// Near a least-squares solution the residual's norm changes by less than its rounding.
template <class T>
bool Judge<T>::improves(const Measures& now, const Measures& best) const {
  if (solved(now)) return true;
  const bool level = rectangular() && std::abs(now.norm - best.norm) <= 16 * double{epsilon_of<T>} * best.norm;
  return level ? now.normal < best.normal : now.norm < best.norm;
}

#define INSTANTIATE(T) template class Judge<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
