// Where a product's kernel leaves its sums.
#pragma once

#include "blas/level3.hpp"
#include "blas/region.hpp"

namespace gabbro::impl {

// C = alpha sum + beta C
template <class T>
struct ProductResult {
  Factor<T> alpha;
  Factor<T> beta;
  MatrixView<T> c;
  GemmMode mode{};

  [[nodiscard]] ProductResult transposed() const {
    return {alpha, beta, c.transposed(), {impl::transposed(mode.part), mode.real_diagonal, mode.arithmetic}};
  }

  // Sets a kernel's RESULT of blas/result.cl.
  template <class Kernel>
  void give_to(Kernel& kernel) const {
    const Region region = Region::of(c, mode.part);
    kernel.rows = region.rows;
    kernel.cols = region.cols;
    kernel.least = region.least;
    kernel.most = region.most;
    kernel.real_diagonal = mode.real_diagonal ? 1 : 0;
    kernel.alpha_value = alpha.value;
    kernel.alpha_on_device = alpha.on_device;
    kernel.beta_value = beta.value;
    kernel.beta_on_device = beta.on_device;
    kernel.c = c.data();
    kernel.c_down = c.row_stride();
    kernel.c_across = c.col_stride();
  }
};

// A product whose sums are split into slices, to fill the device. They are then added in a fixed order.
template <class T>
class SlicedResult {
 public:
  // There is only one slice if memory has run out.
  SlicedResult(Queue& queue, const ProductResult<T>& result, Index slices);

  [[nodiscard]] Index slices() const { return slices_; }
  // For the first slice. Each next one lies rows x cols elements further.
  [[nodiscard]] ProductResult<T> target() const;
  void finish(Queue& queue) const;

 private:
  ProductResult<T> result_;
  Array<T> partials_;
  Index slices_;
};

}  // namespace gabbro::impl
