#include "blas/batch.hpp"
#include "blas/half/half.hpp"
#include "blas/level1.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(half_vectors);

namespace half {
namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(half_vectors, float, i32);
#include "blas/half/vectors.cl"
};

static_assert(static_cast<int>(Reduction::dot) == Kernels::sum_of_products &&
              static_cast<int>(Reduction::asum) == Kernels::sum_of_magnitudes &&
              static_cast<int>(Reduction::nrm2) == Kernels::root_of_squares);

}  // namespace

void axpby(Queue& queue, Factor<float> alpha, const gabbro_vector_view& x, Factor<float> beta,
           const gabbro_vector_view& y) {
  if (y.size == 0) return;
  launch(queue, {.groups = groups_for_batches<Kernels, Kernels::axpby>(queue, y.size)},
         Kernels::axpby{.n = y.size,
                        .bfloat = bfloat_flag(y.type),
                        .alpha_value = alpha.value,
                        .alpha_on_device = alpha.on_device,
                        .x = Pointer<const u16>(x.data),
                        .x_stride = x.stride,
                        .beta_value = beta.value,
                        .beta_on_device = beta.on_device,
                        .y = Pointer<u16>(y.data),
                        .y_stride = y.stride});
}

// The same reduction in single precision joins the groups' results.
void reduce(Queue& queue, Reduction kind, const gabbro_vector_view& x, const gabbro_vector_view& y,
            Pointer<float> result) {
  if (x.size == 0) return asum<float>(queue, {}, result);
  const Index groups = groups_for_batches<Kernels, Kernels::partial_results>(queue, x.size);
  const Array<float> room(queue, groups + 1);
  launch(queue, {.groups = groups},
         Kernels::partial_results{.kind = static_cast<i32>(kind),
                                  .n = x.size,
                                  .bfloat = bfloat_flag(x.type),
                                  .x = Pointer<const u16>(x.data),
                                  .x_stride = x.stride,
                                  .y = Pointer<const u16>(y.data),
                                  .y_stride = y.stride,
                                  .partials = room.data()});
  const VectorView<const float> partials(room.data(), groups);
  if (kind == Reduction::nrm2) return nrm2(queue, partials, result);
  dot<float>(queue, partials, {room.data() + groups, groups, 0}, result);
}

}  // namespace half
}  // namespace gabbro::impl
