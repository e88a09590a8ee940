// cuBLAS's product of 16-bit matrices, with sums in float.
#pragma once

#include <gabbro/batch_view.h>

#include <functional>
#include <gabbro/queue.hpp>

namespace gabbro::bench {

// Returns the call that queues C = A B, for square matrices that are stored by columns without gaps.
std::function<void()> cuda_half_product(const Queue& queue, const gabbro_batch_view& a, const gabbro_batch_view& b,
                                        const gabbro_batch_view& c);

}  // namespace gabbro::bench
