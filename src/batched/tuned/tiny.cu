// The smallest factorizations, for batches without tables: a thread for each matrix. Starting the groups is what bounds
// so little work, so there are few of them. The arithmetic is that of small_lu.cu and small_qr.cu.
#include "batched/tuned/pivot.cuh"
#include "batched/tuned/problem.cuh"
#include "batched/tuned/reflector.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T, class Body>
__device__ __forceinline__ void with_own_matrix(const TinyArguments<T>& x, const Body& body) {
  const i64 problem = GROUP_ID * tiny_threads + THREAD_ID;
  if (problem < x.count && is_active(x.active, problem)) x.info[problem] = body(x.a + problem * x.stride, problem);
}

template <class T>
__device__ __forceinline__ void lu_of_order_1(const TinyArguments<T>& x) {
  with_own_matrix(x, [&](const T* a, i64 problem) {
    static_cast<i32*>(x.values)[problem * x.values_stride] = 1;
    return is_zero(*a) ? 1 : 0;
  });
}

// Each matrix is an aligned pair of columns, and its pivots an aligned pair too.
template <class T>
__device__ __forceinline__ void lu_of_order_2(const TinyArguments<T>& x) {
  with_own_matrix(x, [&](T* first, i64 problem) {
    using Column = Pack<T, 2>;
    auto* const a = reinterpret_cast<Column*>(first);
    const Column left = a[0];
    const Column right = a[1];
    const bool swaps = beats(claim_of(left.at[1], 1, true), claim_of(left.at[0], 0, true));
    const T u11 = swaps ? left.at[1] : left.at[0];
    const T u12 = swaps ? right.at[1] : right.at[0];
    T pivot = u11;
    T l21 = swaps ? left.at[0] : left.at[1];
    if (!can_invert(pivot)) l21 = l21 * moderate(pivot);
    l21 = mul(l21, invert(pivot));
    const T u22 = minus_product(swaps ? right.at[0] : right.at[1], l21, u12);
    a[0] = {{u11, l21}};
    a[1] = {{u12, u22}};
    *reinterpret_cast<Pack<i32, 2>*>(static_cast<i32*>(x.values) + problem * x.values_stride) = {{swaps ? 2 : 1, 2}};
    if (is_zero(u11)) return 1;
    return is_zero(u22) ? 2 : 0;
  });
}

template <class T>
__device__ __forceinline__ void qr_of_order_1(const TinyArguments<T>& x) {
  with_own_matrix(x, [&](T* a, i64 problem) {
    const Scale<RealOf<T>> scale(leading_bits(*a));
    const Reflector<T> h(*a * scale.down, 0);
    *a = make<T>(h.beta) * scale.back;
    static_cast<T*>(x.values)[problem * x.values_stride] = h.tau;
    return 0;
  });
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_tiny, lu_1, TinyArguments, tiny_threads, 1, lu_of_order_1(arguments))
GABBRO_TUNED_KERNEL(tuned_tiny, lu_2, TinyArguments, tiny_threads, 1, lu_of_order_2(arguments))
GABBRO_TUNED_KERNEL(tuned_tiny, qr_1, TinyArguments, tiny_threads, 1, qr_of_order_1(arguments))

}  // namespace gabbro::impl::cuda
