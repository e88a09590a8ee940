#include <gabbro/batched_failures.h>

#include "api/aliasing.hpp"
#include "api/boundary.hpp"
#include "batched/failures.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_batched_failures(gabbro_queue* queue, gabbro_vector_view info, gabbro_scalar_view count,
                                      gabbro_scalar_view first) {
  return guarded("batched_failures", [&] {
    Queue& on = not_null(queue, "queue");
    const auto statuses = vector_operand<const i32>(on, info, "info");
    const auto how_many = scalar_operand<i64>(on, count, "count");
    const auto position = scalar_operand<i64>(on, first, "first");
    require(!overlap(as_vector(count), as_vector(first)), "count and first overlap, and the call writes both");
    batched::count_failures(on, statuses, how_many, position);
  });
}
