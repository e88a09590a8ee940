// Products of 16-bit matrices, with sums in float. One product is a batch of one, whose sizes and strides may be any.
#pragma once

#include "batched/batch.hpp"
#include "core/factor.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::half {

// C = alpha A B + beta C. The views' own tags give the types: C has that of A and B, or holds floats.
struct Product {
  Problems problems;
  Factor<float> alpha;
  BatchView<const u16> a;
  BatchView<const u16> b;
  Factor<float> beta;
  BatchView<u16> c;
};

void multiply(Queue& queue, const Product& product);

// For multiply to call, on a CPU's queue.
void multiply_on_cpu(Queue& queue, const Product& p);

}  // namespace gabbro::impl::half
