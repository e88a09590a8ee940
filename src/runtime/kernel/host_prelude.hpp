// The portable kernel language as host C++. It gives host code each kernel's argument struct, and is the CPU back
// end's way to run it: a group is one thread, and FOR_EACH a contiguous loop that vectorises.
//
//   GABBRO_DECLARE_FAMILY(level1);
//   template <class T>
//   struct Level1 {
//     GABBRO_PORTABLE_KERNELS(level1, T, i32);
//   #include "blas/level1.cl"
//   };
//
//   launch_over(queue, n, typename Level1<T>::axpy{.n = n, .alpha = alpha, .x = x, .y = y});
#pragma once

#include <atomic>
#include <bit>
#include <gabbro/view.hpp>

#include "runtime/kernel.hpp"
#include "runtime/kernel/number.hpp"
#include "runtime/kernel/parameters.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_DECLARE_FAMILY(name) extern const ::gabbro::impl::KernelFamily name##_family

#define GABBRO_PORTABLE_KERNELS(name, T, I) \
  GABBRO_KERNEL_TYPES(T, I);                \
  using Group = ::gabbro::impl::HostGroup;  \
  using Sum = ::gabbro::impl::LaneSum<T>;   \
  static constexpr const ::gabbro::impl::KernelFamily* family = &name##_family

#define GLOBAL
#define LOCAL
#define FUNCTION static inline
#define UNROLL

#define GROUP_ID (group.id)
#define GROUP_COUNT (group.count)
#define GROUP_SIZE 1
#define THREAD_ID 0
#define BARRIER() static_cast<void>(0)
#define SHARED(type) (reinterpret_cast<type*>(group.shared))

#if defined(__clang__)
#define GABBRO_INDEPENDENT_ITERATIONS
#elif defined(__GNUC__)
#define GABBRO_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#elif defined(_MSC_VER)
#define GABBRO_INDEPENDENT_ITERATIONS __pragma(loop(ivdep))
#endif

#define FOR_EACH_IN_PART(i, n, part, parts)                                                                  \
  for (i64 run_start = ::gabbro::impl::share_begin(n, part, parts),                                          \
           share_end = ::gabbro::impl::share_begin(n, (part) + 1, parts);                                    \
       run_start < share_end; run_start += ::gabbro::impl::sum_lanes)                                        \
  GABBRO_INDEPENDENT_ITERATIONS for (i64 i = run_start, sum_lane = 0,                                        \
                                     run_length = smaller(share_end - run_start, ::gabbro::impl::sum_lanes); \
                                     sum_lane < run_length; ++i, ++sum_lane)
#define FOR_EACH(i, n) FOR_EACH_IN_PART (i, n, GROUP_ID, GROUP_COUNT)

#define EMPTY_SUM (Sum{})
#define ADD_TO(sum, term) ((sum).lanes[sum_lane] += (term))
#define THREAD_TOTAL(sum) ((sum).total())

#define VALUE_RECEIVE(type, name) type name{};
#define POINTER_RECEIVE(type, name) ::gabbro::Pointer<type> name{};
#define POINTER_PASS(type, name) name.raw()
#define KERNEL_VISIT_A(kind, type, name) \
  visitor(name);                         \
  KERNEL_VISIT_B
#define KERNEL_VISIT_B(kind, type, name) \
  visitor(name);                         \
  KERNEL_VISIT_A
#define KERNEL_VISIT_A_END
#define KERNEL_VISIT_B_END
#define KERNEL_COUNT_A(kind, type, name) +1 KERNEL_COUNT_B
#define KERNEL_COUNT_B(kind, type, name) +1 KERNEL_COUNT_A
#define KERNEL_COUNT_A_END
#define KERNEL_COUNT_B_END

#define KERNEL(name, list)                                                                 \
  struct name {                                                                            \
    KERNEL_WALK(KERNEL_RECEIVE, list)                                                      \
    static constexpr const char* kernel_name = #name;                                      \
    static constexpr auto family_of_kernel = family;                                       \
    static constexpr auto variant_of_kernel = ::gabbro::impl::variant_of<scalar, index_t>; \
    static constexpr std::size_t argument_count = 0 KERNEL_WALK(KERNEL_COUNT, list);       \
    template <class Visitor>                                                               \
    void visit(Visitor visitor) const {                                                    \
      KERNEL_WALK(KERNEL_VISIT, list)                                                      \
    }                                                                                      \
    void run(Group group) const { name##_body(group KERNEL_WALK(KERNEL_PASS, list)); }     \
  };                                                                                       \
  static void name##_body([[maybe_unused]] const Group group KERNEL_WALK(KERNEL_DECLARE, list))
// NOLINTEND(bugprone-macro-parentheses)

namespace gabbro::impl {

// A sum is kept in this many lanes, so that its loop vectorises without reordering any addition.
inline constexpr i64 sum_lanes = 64;

template <class T>
struct LaneSum {
  T lanes[sum_lanes];

  [[nodiscard]] T total() const {
    LaneSum folded = *this;
    for (i64 half = sum_lanes / 2; half > 0; half /= 2) {
      for (i64 lane = 0; lane < half; ++lane) folded.lanes[lane] += folded.lanes[lane + half];
    }
    return folded.lanes[0];
  }
};

// Where share `part` of n items begins, when they are dealt into `parts` contiguous shares.
inline i64 share_begin(i64 n, i64 part, i64 parts) { return n / parts * part + smaller(n % parts, part); }

template <class T>
void group_sums(HostGroup /*group*/, T* /*values*/, int /*count*/) {}

inline i32 count_bits(u32 bits) { return std::popcount(bits); }

#ifdef __GNUC__
// libc++ has std::atomic_ref only from version 19. The linter does not see that these write.
// NOLINTBEGIN(readability-non-const-parameter)
inline void raise_flag(i32* flag) { __atomic_store_n(flag, 1, __ATOMIC_RELAXED); }
inline i32 atomic_add_i32(i32* to, i32 value) { return __atomic_fetch_add(to, value, __ATOMIC_RELAXED); }
// NOLINTEND(readability-non-const-parameter)
#else
inline void raise_flag(i32* flag) { std::atomic_ref(*flag).store(1, std::memory_order_relaxed); }

inline i32 atomic_add_i32(i32* to, i32 value) {
  return std::atomic_ref(*to).fetch_add(value, std::memory_order_relaxed);
}
#endif

}  // namespace gabbro::impl
