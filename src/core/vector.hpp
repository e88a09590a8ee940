// A SIMD vector of reals: GCC's and clang's own, or a plain twin. simd.hpp says how it is compiled.
#pragma once

#include "core/simd.hpp"

#if defined(__GNUC__) && !defined(GABBRO_PLAIN_VECTORS)
#define GABBRO_VECTOR_EXTENSIONS
#define GABBRO_VECTOR_INLINE [[gnu::always_inline]] inline
#define GABBRO_UNROLLED _Pragma("GCC unroll 16")
#else
#define GABBRO_VECTOR_INLINE inline
#define GABBRO_UNROLLED
#endif

namespace gabbro::impl::cpu::GABBRO_VECTORS {

template <class T>
inline constexpr i32 lanes = GABBRO_VECTOR_BYTES / sizeof(RealOf<T>);

#ifdef GABBRO_VECTOR_EXTENSIONS

template <class R>
struct VectorType;
template <>
struct VectorType<float> {
  using Reals = float __attribute__((vector_size(GABBRO_VECTOR_BYTES)));
  using Bits = i32 __attribute__((vector_size(GABBRO_VECTOR_BYTES)));
};
template <>
struct VectorType<double> {
  using Reals = double __attribute__((vector_size(GABBRO_VECTOR_BYTES)));
  using Bits = i64 __attribute__((vector_size(GABBRO_VECTOR_BYTES)));
};

template <class T>
using Vec = typename VectorType<RealOf<T>>::Reals;

template <class V>
using LaneOf = std::remove_cvref_t<decltype(V{}[0])>;

template <class Mask, class V>
GABBRO_VECTOR_INLINE V choose(Mask mask, V chosen, V otherwise) {
  return mask ? chosen : otherwise;
}

template <class V>
GABBRO_VECTOR_INLINE V absolute(V a) {
  using Bits = typename VectorType<LaneOf<V>>::Bits;
  return reinterpret_cast<V>(reinterpret_cast<Bits>(a) & ~reinterpret_cast<Bits>(-V{}));
}

// Lane k of the result is lane Lane[k] of a, and beyond that of b.
template <int... Lane, class V>
GABBRO_VECTOR_INLINE V shuffle(V a, V b) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Lane...);
#else
  return __builtin_shuffle(a, b, typename VectorType<LaneOf<V>>::Bits{Lane...});
#endif
}

// It never faults, so the address may be a guess.
GABBRO_VECTOR_INLINE void prefetch(std::uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
}

#else

template <class R>
struct Plain {
  R values[lanes<R>];

  R& operator[](int lane) { return values[lane]; }
  R operator[](int lane) const { return values[lane]; }
};

template <class T>
using Vec = Plain<RealOf<T>>;

template <class V>
using LaneOf = std::remove_cvref_t<decltype(V{}[0])>;

// A comparison gives 1 or 0.
#define GABBRO_LANEWISE(op)                                                                   \
  template <class R>                                                                          \
  Plain<R> operator op(Plain<R> a, Plain<R> b) {                                              \
    for (int lane = 0; lane < lanes<R>; ++lane) a[lane] = static_cast<R>(a[lane] op b[lane]); \
    return a;                                                                                 \
  }
GABBRO_LANEWISE(+)
GABBRO_LANEWISE(-)
GABBRO_LANEWISE(*)
GABBRO_LANEWISE(/)
GABBRO_LANEWISE(>)
GABBRO_LANEWISE(==)
#undef GABBRO_LANEWISE

template <class R>
Plain<R> operator-(Plain<R> a) {
  for (R& value : a.values) value = -value;
  return a;
}

template <class R>
Plain<R> choose(Plain<R> mask, Plain<R> chosen, Plain<R> otherwise) {
  for (int lane = 0; lane < lanes<R>; ++lane) chosen[lane] = mask[lane] != 0 ? chosen[lane] : otherwise[lane];
  return chosen;
}

template <class R>
Plain<R> absolute(Plain<R> a) {
  for (R& value : a.values) value = fabs(value);
  return a;
}

template <int... Lane, class R>
Plain<R> shuffle(Plain<R> a, Plain<R> b) {
  return {{(Lane < lanes<R> ? a : b)[Lane % lanes<R>]...}};
}

inline void prefetch(std::uintptr_t /*address*/) {}

#endif

template <class R>
using EachLane = std::make_integer_sequence<int, lanes<R>>;

template <class R, int... Lane>
GABBRO_VECTOR_INLINE Vec<R> splat(R value, std::integer_sequence<int, Lane...> /*each*/) {
  return Vec<R>{(static_cast<void>(Lane), value)...};
}

template <class R>
GABBRO_VECTOR_INLINE Vec<R> splat(R value) {
  return splat(value, EachLane<R>{});
}

template <class R>
GABBRO_VECTOR_INLINE Vec<R> load(const R* from) {
  Vec<R> loaded;
  std::memcpy(&loaded, from, sizeof(loaded));
  return loaded;
}

template <class R>
GABBRO_VECTOR_INLINE void store(R* to, Vec<R> value) {
  std::memcpy(to, &value, sizeof(value));
}

// 0, 1, 2 and so on.
template <class R>
GABBRO_VECTOR_INLINE Vec<R> lane_numbers() {
  static constexpr R numbers[most_lanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(numbers);
}

template <class V>
GABBRO_VECTOR_INLINE V square_root(V a) {
  for (int lane = 0; lane < lanes<LaneOf<V>>; ++lane) a[lane] = sqrt(a[lane]);
  return a;
}

// With a NaN it is b.
template <class V>
GABBRO_VECTOR_INLINE V maximum(V a, V b) {
  return choose(a > b, a, b);
}

// The largest lane, in every lane.
template <int Step = 1, class V, int... Lane>
GABBRO_VECTOR_INLINE V largest_lane(V a, std::integer_sequence<int, Lane...> each) {
  if constexpr (Step < sizeof...(Lane)) {
    return largest_lane<2 * Step>(maximum(a, shuffle<(Lane ^ Step)...>(a, a)), each);
  } else {
    return a;
  }
}

// As many vectors as lanes. Each round exchanges blocks of Step lanes.
template <int Step = 1, class V, int... Lane>
GABBRO_VECTOR_INLINE void transpose(V* rows, std::integer_sequence<int, Lane...> each) {
  constexpr int count = sizeof...(Lane);
  if constexpr (Step < count) {
    GABBRO_UNROLLED
    for (int row = 0; row < count; ++row) {
      if ((row & Step) != 0) continue;
      const V a = rows[row];
      const V b = rows[row + Step];
      rows[row] = shuffle<((Lane & Step) != 0 ? count + Lane - Step : Lane)...>(a, b);
      rows[row + Step] = shuffle<((Lane & Step) != 0 ? count + Lane : Lane + Step)...>(a, b);
    }
    transpose<2 * Step>(rows, each);
  }
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
