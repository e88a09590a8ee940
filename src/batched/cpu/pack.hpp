// A vector of scalars, with the real parts in one SIMD vector and any imaginary parts in another.
#pragma once

#include "batched/cpu/routines.hpp"
#include "core/vector.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

template <class T>
inline constexpr i64 parts = has_imaginary<T> ? 2 : 1;

template <class T>
struct Pack {
  Vec<T> re;
};

template <class R>
struct Pack<Complex<R>> {
  Vec<R> re;
  Vec<R> im;
};

// The imaginary parts lie `gap` reals after the real ones.
template <class T>
GABBRO_VECTOR_INLINE Pack<T> load_pack(const RealOf<T>* from, i64 gap) {
  if constexpr (has_imaginary<T>) {
    return {load(from), load(from + gap)};
  } else {
    return {load(from)};
  }
}

template <class T>
GABBRO_VECTOR_INLINE Pack<T> splat_pack(const RealOf<T>* from, i64 gap) {
  if constexpr (has_imaginary<T>) {
    return {splat(from[0]), splat(from[gap])};
  } else {
    return {splat(from[0])};
  }
}

template <class T>
GABBRO_VECTOR_INLINE void store_pack(RealOf<T>* to, i64 gap, Pack<T> a) {
  store(to, a.re);
  if constexpr (has_imaginary<T>) store(to + gap, a.im);
}

template <class T>
GABBRO_VECTOR_INLINE Pack<T> real_pack(Vec<T> re) {
  Pack<T> a{};
  a.re = re;
  return a;
}

template <class Mask, class T>
GABBRO_VECTOR_INLINE Pack<T> choose_pack(Mask mask, Pack<T> chosen, Pack<T> otherwise) {
  chosen.re = choose(mask, chosen.re, otherwise.re);
  if constexpr (has_imaginary<T>) chosen.im = choose(mask, chosen.im, otherwise.im);
  return chosen;
}

template <class T>
GABBRO_VECTOR_INLINE Pack<T> scaled(Pack<T> a, Vec<T> factor) {
  a.re = a.re * factor;
  if constexpr (has_imaginary<T>) a.im = a.im * factor;
  return a;
}

template <class T>
GABBRO_VECTOR_INLINE Pack<T> times(Pack<T> a, Pack<T> b) {
  if constexpr (has_imaginary<T>) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  } else {
    return {a.re * b.re};
  }
}

template <class T>
GABBRO_VECTOR_INLINE Pack<T> conjugated(Pack<T> a) {
  if constexpr (has_imaginary<T>) a.im = -a.im;
  return a;
}

// Scaled, so that |b|^2 neither overflows nor underflows.
template <class T>
GABBRO_VECTOR_INLINE Pack<T> quotient(Pack<T> a, Pack<T> b) {
  if constexpr (has_imaginary<T>) {
    const Vec<T> scale = maximum(absolute(b.re), absolute(b.im));
    const Pack<T> unit{b.re / scale, -b.im / scale};
    const Vec<T> square = unit.re * unit.re + unit.im * unit.im;
    a = times(a, unit);
    return {a.re / square / scale, a.im / square / scale};
  } else {
    return {a.re / b.re};
  }
}

// c - a b, or c - conj(a) b.
template <bool Conjugate = false, class T>
GABBRO_VECTOR_INLINE Pack<T> minus_product(Pack<T> c, Pack<T> a, Pack<T> b) {
  if constexpr (!has_imaginary<T>) {
    return {c.re - a.re * b.re};
  } else if constexpr (Conjugate) {
    return {(c.re - a.re * b.re) - a.im * b.im, (c.im - a.re * b.im) + a.im * b.re};
  } else {
    return {(c.re - a.re * b.re) + a.im * b.im, (c.im - a.re * b.im) - a.im * b.re};
  }
}

// |re| + |im|
template <class T>
GABBRO_VECTOR_INLINE Vec<T> size_of(Pack<T> a) {
  if constexpr (has_imaginary<T>) {
    return absolute(a.re) + absolute(a.im);
  } else {
    return absolute(a.re);
  }
}

// Divides many by one. A power of two first brings a divisor whose inverse would overflow or underflow into range.
// Dividing by zero changes nothing.
template <class T>
struct Divider {
  Vec<T> boost;
  Pack<T> inverse;
};

template <class T>
GABBRO_VECTOR_INLINE Divider<T> divider_for(Pack<T> divisor) {
  using R = RealOf<T>;
  const Vec<T> one = splat(R{1});
  divisor = choose_pack(size_of(divisor) == Vec<T>{}, real_pack<T>(one), divisor);
  const Vec<T> size = size_of(divisor);
  Vec<T> boost = choose(splat(least_normal_of<T>) > size, splat(4 / epsilon_of<T>), one);
  boost = choose(size > splat(R{0.25F} / least_normal_of<T>), splat(R{0x1p-6F}), boost);
  divisor = scaled(divisor, boost);
  if constexpr (has_imaginary<T>) {
    const Vec<T> scale = maximum(absolute(divisor.re), absolute(divisor.im));
    const Pack<T> unit{divisor.re / scale, -divisor.im / scale};
    return {boost, scaled(unit, one / ((unit.re * unit.re + unit.im * unit.im) * scale))};
  } else {
    return {boost, {one / divisor.re}};
  }
}

template <class T>
GABBRO_VECTOR_INLINE Pack<T> divided(Pack<T> a, const Divider<T>& by) {
  return times(scaled(a, by.boost), by.inverse);
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
