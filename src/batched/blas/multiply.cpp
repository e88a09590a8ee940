#include "batched/blas/blas.hpp"
#include "batched/cpu/tuned.hpp"
#include "batched/teams.hpp"
#include "batched/tuned/tuned.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_multiply);

namespace batched {
namespace {

template <class T>
struct MultiplyKernels {
  GABBRO_PORTABLE_KERNELS(batched_multiply, T, i32);
#include "batched/blas/multiply.cl"
};

i32 mode_of(Product product) {
  using Bits = MultiplyKernels<float>;
  const auto when = [](bool condition, i32 bits) { return condition ? bits : 0; };
  return when(product.conjugate_a, Bits::conjugates_a) | when(product.conjugate_b, Bits::conjugates_b) |
         when(product.part == Part::lower, Bits::only_lower) | when(product.part == Part::upper, Bits::only_upper) |
         when(product.real_diagonal, Bits::real_diagonal);
}

// On a GPU a thread for each block, up to a limit that keeps a loose bound cheap. The CPU splits only a short batch.
Index slots_for(const Queue& queue, Index count, Index rows, Index cols, Index block_cols) {
  constexpr Index gpu_block_rows = 4;
  constexpr Index interleaved = 8;
  const Index down = (rows + gpu_block_rows - 1) / gpu_block_rows;
  const Index padded = down <= interleaved ? down : (down + interleaved - 1) / interleaved * interleaved;
  const Index blocks = padded * ((cols + block_cols - 1) / block_cols);
  const Index most = queue.traits().backend == Backend::cpu ? 256 / count : std::max<Index>(1024, (1 << 20) / count);
  return std::max<Index>(1, std::min(blocks, most));
}

}  // namespace

template <class T>
void multiply(Queue& queue, const Problems& problems, Product product, Factor<T> alpha, BatchView<const T> a,
              BatchView<const T> b, Factor<T> beta, BatchView<T> c) {
  if (problems.count == 0 || tuned::multiply(queue, problems, product, alpha, a, b, beta, c)) return;
  if (multiply_on_cpu(queue, problems, product, alpha, a, b, beta, c)) return;
  const Index rows = std::min(a.rows(), c.rows());
  const Index cols = std::min(b.cols(), c.cols());
  const Index slots = slots_for(queue, problems.count, rows, cols, MultiplyKernels<T>::block_cols);
  const Index items = problems.count * slots;
  launch_over(queue, items,
              typename MultiplyKernels<T>::multiply_blocks{.count = problems.count,
                                                           .slots = slots,
                                                           .mode = mode_of(product),
                                                           .alpha = alpha.value,
                                                           .alpha_on_device = alpha.on_device,
                                                           PASS_BATCH(a, a),
                                                           PASS_BATCH(b, b),
                                                           .beta = beta.value,
                                                           .beta_on_device = beta.on_device,
                                                           PASS_BATCH(c, c),
                                                           .active = problems.active,
                                                           .info = problems.info},
              work_of(problems.count, rows, cols, std::min(a.cols(), b.rows())) / items + 1);
}

#define GABBRO_INSTANTIATE(T)                                                                                 \
  template void multiply(Queue&, const Problems&, Product, Factor<T>, BatchView<const T>, BatchView<const T>, \
                         Factor<T>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
