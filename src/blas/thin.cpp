#include "blas/products.hpp"
#include "blas/strands.hpp"
#include "blas/thin_cpu.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(thin);

namespace {

template <class T>
struct ThinKernels {
  GABBRO_PORTABLE_KERNELS(thin, T, i32);
#include "blas/thin.cl"
};

static_assert(ThinKernels<float>::columns_at_once == thin_columns);
static_assert(ThinKernels<float>::diagonal_of_reals == static_cast<int>(DiagonalUse::real) &&
              ThinKernels<float>::diagonal_of_ones == static_cast<int>(DiagonalUse::ones));

}  // namespace

template <class T>
void multiply_thin(Queue& queue, const Input<T>& a, const Input<T>& b, const ProductResult<T>& result, Mask mask) {
  using OnCpu = ThinOnCpu<ThinKernels<T>>;
  const bool on_cpu = queue.tuned_for(Backend::cpu);
  const Index rows_on_cpu = by_columns(a.view) ? OnCpu::most_rows : 32;
  constexpr Index most_partials = Index{1} << 21;
  const RowPlan plan = RowPlan::of(queue, a.view, on_cpu ? rows_on_cpu : 1, most_partials / (a.rows() * b.cols()));
  const SlicedResult<T> sliced(queue, result, plan.slices);

  const Region region = Region::of(a.view, mask.part).without_diagonal();
  typename ThinKernels<T>::multiply_rows kernel{
      .terms = a.cols(),
      .slice = sliced.slices() == 1 ? a.cols() : plan.slice,
      .along_rows = plan.along_rows ? 1 : 0,
      .strands = plan.strands,
      .a = a.view.data(),
      .a_down = a.view.row_stride(),
      .a_across = a.view.col_stride(),
      .a_least = region.least,
      .a_most = region.most,
      .adds_diagonal = mask.part != Part::all && mask.diagonal != DiagonalUse::zeros ? 1 : 0,
      .diagonal = static_cast<i32>(mask.diagonal),
      .conjugates_sums = a.conjugated ? 1 : 0,
      .b = b.view.data(),
      .b_down = b.view.row_stride(),
      .b_across = b.view.col_stride(),
      .conjugates_b = a.conjugated != b.conjugated ? 1 : 0};
  sliced.target().give_to(kernel);

  const Index groups = plan.blocks * sliced.slices() * divide_up(b.cols(), thin_columns);
  if (on_cpu) {
    // Small products stay on the calling thread.
    const OnCpu body(kernel, plan.height);
    const Index parts = std::min(groups, cpu_groups_for(queue, a.rows() * a.cols() * b.cols()));
    launch_on_cpu(queue, parts, [&](HostGroup part) {
      for (Index id = part.id; id < groups; id += parts) body({id, groups, nullptr});
    });
  } else {
    launch(queue, {.groups = groups, .shared_bytes = queue.traits().group_size * Index{sizeof(T)}}, kernel);
  }
  sliced.finish(queue);
}

#define GABBRO_INSTANTIATE(T) \
  template void multiply_thin<T>(Queue&, const Input<T>&, const Input<T>&, const ProductResult<T>&, Mask);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
