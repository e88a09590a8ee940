// The coarse matrix. R (A P) has short rows throughout, and is much the faster. Where A P is too large to keep, it is
// (R A) P, some rows at a time.
#pragma once

#include <optional>
#include <vector>

#include "sparse/spgemm/spgemm.hpp"

namespace gabbro::impl::multigrid {

struct GalerkinPlan {
  struct Part {
    Index first = 0;
    Index rows = 0;
    ProductShape of_left;  // R A
    Index longest_row = 0;
  };
  std::vector<Part> parts;  // None for R (A P).
  ProductShape of_right;    // A P
  Index longest_row = 0;
};

template <class T>
struct Triple {
  const NarrowCsr<T>& r;
  const NarrowCsr<T>& a;
  const NarrowCsr<T>& p;
};

// A product that takes more costs as much as one with more entries.
inline constexpr Index most_terms_per_entry = 64;

struct GalerkinLimits {
  Index left_room;     // For entries of R A.
  Index right_room;    // For those of A P.
  Index most_entries;  // Of the result.
};

// Nothing, if the result would have too many entries, or would cost as much as one that has.
template <class T>
std::optional<NarrowCsr<T>> galerkin_product(Queue& queue, const Triple<T>& factors, GalerkinLimits limits,
                                             GalerkinPlan& plan);

template <class T>
void refill_galerkin_product(Queue& queue, const Triple<T>& factors, const GalerkinPlan& plan,
                             const NarrowCsr<T>& result);

}  // namespace gabbro::impl::multigrid
