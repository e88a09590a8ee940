#include "sparse/residual.hpp"

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(residual);

namespace {

template <class T, class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(residual, T, I);
#include "sparse/residual.cl"
};

template <class T, class I>
void residual_of(Queue& queue, const Csr<T, I>& a, const Tiles* tiles, Pointer<const T> x, Pointer<const T> b,
                 Pointer<T> r, bool cautious) {
  using K = Kernels<T, I>;
  if (a.rows == 0) return;
  const Index longest = tiles != nullptr ? tiles->items : a.cols;
  launch_over(queue, a.rows,
              typename K::short_rows{.rows = a.rows,
                                     .longest = longest,
                                     .offsets = a.offsets.data(),
                                     .columns = a.columns.data(),
                                     .values = a.values.data(),
                                     .x = x,
                                     .b = b,
                                     .cautious = cautious ? 1 : 0,
                                     .r = r},
              a.nnz() / a.rows + 1);
  if (tiles == nullptr || std::min(a.cols, a.nnz()) <= longest) return;
  launch(queue,
         {.groups = std::min(tiles->count(), groups_for<typename K::long_rows>(queue, a.nnz())),
          .shared_bytes = queue.traits().group_size * Index{sizeof(typename K::Accumulator)}},
         typename K::long_rows{.tiles = tiles->count(),
                               .longest = longest,
                               .tile_rows = tiles->rows.data(),
                               .offsets = a.offsets.data(),
                               .columns = a.columns.data(),
                               .values = a.values.data(),
                               .x = x,
                               .b = b,
                               .cautious = cautious ? 1 : 0,
                               .r = r});
}

}  // namespace

template <class T>
void accurate_residual(Queue& queue, const AnyCsr<T>& a, const Tiles* tiles, Pointer<const T> x, Pointer<const T> b,
                       Pointer<T> r, bool cautious) {
  std::visit([&](const auto& csr) { residual_of(queue, csr, tiles, x, b, r, cautious); }, a);
}

#define INSTANTIATE(T)                                                                                        \
  template void accurate_residual(Queue&, const AnyCsr<T>&, const Tiles*, Pointer<const T>, Pointer<const T>, \
                                  Pointer<T>, bool);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
