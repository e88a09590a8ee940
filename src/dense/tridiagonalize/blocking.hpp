// How the reduction to tridiagonal form cuts up its work, for each kind of device.
#pragma once

#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

struct ReductionBlocking {
  Index deferred_columns;  // Are reduced to the band before the rest of the matrix is updated.
  Index applied_columns;   // Of the first stage's reflectors, which are applied together.
  Index one_group_order;   // One group chases the bulges of a band of up to this order, in few launches.
};

inline constexpr ReductionBlocking gpu_reduction_blocking{256, 512, 96};
inline constexpr ReductionBlocking processor_reduction_blocking{64, 128, 512};

inline const ReductionBlocking& reduction_blocking(const Queue& queue) {
  return queue.traits().is_processor ? processor_reduction_blocking : gpu_reduction_blocking;
}

}  // namespace gabbro::impl::dense
